package dev.merlon.parsers.trivy;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.domain.cloud.CloudResource;
import dev.merlon.parsers.cloud.CloudCheck;
import dev.merlon.redaction.Redactor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Trivy's checks of Kubernetes resources, which {@code trivy k8s} and Trivy Operator word alike. */
public final class KubernetesChecks {
    private static final Pattern CONTAINER =
            Pattern.compile("\\b[Cc]ontainer (?:['\"]([\\w.-]++)['\"]|([\\w.-]++) (?:of|in) )");
    /** Trivy has written one check as {@code KSV001}, {@code AVD-KSV-0001} and {@code KSV-0001}. */
    private static final Pattern ID_VARIATIONS = Pattern.compile("^AVD-|-|(?<=[A-Z-])0++");
    /** The checks for secrets in a ConfigMap end their message with the text that they matched. */
    private static final Pattern QUOTED_CONTENTS = Pattern.compile("(?s)(key\\(s\\)|value\\(s\\)) ['\"{\\[].*+");

    private KubernetesChecks() {}

    /** A check fails once for each of a workload's containers, and only its message names the container. */
    static CloudCheck of(String id, CloudResource resource, String message) {
        Matcher container = CONTAINER.matcher(message);
        String instance = container.find() ? requireNonNullElse(container.group(1), container.group(2)) : "";
        return new CloudCheck(id, resource, instance, ID_VARIATIONS.matcher(id).replaceAll(""));
    }

    public static String maskContents(String message) {
        return QUOTED_CONTENTS.matcher(message).replaceFirst("$1 " + Redactor.MASK);
    }
}
