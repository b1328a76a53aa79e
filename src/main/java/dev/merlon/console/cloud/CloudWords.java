package dev.merlon.console.cloud;

import dev.merlon.cloud.CloudScan;
import dev.merlon.console.Display;
import dev.merlon.console.Link;
import dev.merlon.console.Option;
import dev.merlon.domain.cloud.CloudAccount;
import dev.merlon.domain.cloud.CloudAuditSummary;
import dev.merlon.domain.cloud.CloudProvider;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The names and addresses of accounts and audits. */
public final class CloudWords {
    static final String PATH = "/app/cloud";

    private CloudWords() {}

    public static String urlOf(CloudScan audit) {
        return PATH + "/audits/" + audit.id();
    }

    public static String urlOf(CloudAccount account) {
        return Link.to(PATH + "/account").with("accountId", account.id()).url();
    }

    public static String nameOf(CloudAccount account) {
        return StringUtils.firstNonBlank(account.name(), account.id(), "Unnamed account");
    }

    public static String nameOf(@Nullable CloudProvider provider) {
        return provider == null
                ? ""
                : switch (provider) {
                    case AWS -> "AWS";
                    case AZURE -> "Azure";
                    case GCP -> "Google Cloud";
                    case K8S -> "Kubernetes";
                };
    }

    public static List<Option> providers() {
        return Stream.of(CloudProvider.values())
                .map(provider -> new Option(provider.name(), nameOf(provider)))
                .toList();
    }

    public static boolean isRunning(CloudScan audit) {
        return audit.endedAt() == null;
    }

    /** For example, "12 of 340 checks failed". */
    public static String resultOf(CloudScan audit) {
        CloudScan.Summary summary = audit.summary();
        return Display.number(summary.failedChecks()) + " of "
                + Display.count((long) summary.failedChecks() + summary.passedChecks(), "check") + " failed";
    }

    /** Returns the types of resource, those with the most failed checks first. */
    public static List<Map.Entry<String, CloudAuditSummary.Checks>> worstTypesOf(CloudScan audit) {
        return audit.coverage().entrySet().stream()
                .sorted(Comparator.<Map.Entry<String, CloudAuditSummary.Checks>>comparingInt(
                                type -> -type.getValue().failedChecks())
                        .thenComparing(Map.Entry::getKey))
                .limit(100)
                .toList();
    }
}
