package dev.merlon.parsers.migration;

import dev.merlon.domain.cloud.CloudAccount;
import dev.merlon.domain.cloud.CloudProvider;
import dev.merlon.domain.cloud.CloudResource;
import dev.merlon.parsers.cloud.AuditedResources;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.trivy.KubernetesChecks;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * What DefectDojo has kept of a failed check of a cloud or Kubernetes resource.
 *
 * @param message the scanner's own words about this resource, or empty
 * @param description empty if it may quote the resource's contents
 */
record DojoCloud(
        String rule, String title, String message, String description, CloudResource resource, CloudAccount account) {
    private static final Pattern ARN =
            Pattern.compile("arn:aws[\\w-]*+:[\\w-]++:(?<region>[\\w-]*+):(?<account>\\d*+):[^\\s,'\"`]++");
    private static final Pattern ACCOUNT = Pattern.compile("(?i)account(?: ?id)?\\W{1,8}(\\d{12})\\b");

    /** The parsers for Security Hub add the end of the resource's ARN to the title. */
    private static final Pattern RESOURCE_IN_TITLE = Pattern.compile("(?i) - (?:Resource|Image): ");

    private static final Pattern AWS_PRODUCT = Pattern.compile("This is an? (GuardDuty|Inspector) Finding\\n");

    /** An endpoint's host: the resource's type and its ARN, with an underscore for each colon and slash. */
    private static final Pattern ARN_IN_HOST =
            Pattern.compile("[^_]++_arn_(aws[^_]*+)_([^_]++)_([^_]*+)_([^_]*+)_(.++)");

    static DojoCloud of(DojoFinding finding) {
        if (finding.isOfTrivyCluster()) {
            return ofTrivy(finding);
        }
        Matcher product = AWS_PRODUCT.matcher(finding.text("description"));
        return product.lookingAt() ? ofAwsProduct(finding, product.group(1).equals("GuardDuty")) : ofAudit(finding);
    }

    private static DojoCloud ofAudit(DojoFinding finding) {
        // Kubescape starts the id of a resource in a file with a hash of that file's path.
        String component = finding.text("component_name").replaceFirst("^path=\\d++/api=", "");
        String text = String.join("\n", component, finding.described("Resource IDs"), finding.text("description"));
        Matcher arn = ARN.matcher(text);
        boolean isAws = arn.find();
        Matcher labelled = ACCOUNT.matcher(text);
        String account =
                Text.firstNonBlank(isAws ? arn.group("account") : "", labelled.find() ? labelled.group(1) : "");
        String title = finding.tool().equals("kubescape")
                ? StringUtils.substringBefore(finding.title(), " - ")
                : RESOURCE_IN_TITLE.split(finding.title(), 2)[0];
        return new DojoCloud(
                Text.firstNonBlank(finding.text("vuln_id_from_tool"), firstVulnerabilityId(finding), title),
                title,
                "",
                finding.text("description"),
                resource(isAws ? arn.group() : component, isAws ? arn.group("region") : ""),
                new CloudAccount(isAws ? CloudProvider.AWS : null, account, ""));
    }

    /** The only ARN in the description of GuardDuty's and Inspector's findings is that of the finding itself. */
    private static DojoCloud ofAwsProduct(DojoFinding finding, boolean isGuardDuty) {
        String[] titleAndResource = RESOURCE_IN_TITLE.split(finding.title(), 2);
        String title = titleAndResource[0];
        String reference = finding.urls().stream()
                .map(ARN_IN_HOST::matcher)
                .filter(Matcher::matches)
                .map(host -> host.replaceFirst("arn:$1:$2:$3:$4:$5"))
                .findFirst()
                .orElse(titleAndResource.length == 1 ? "" : AuditedResources.shortId(titleAndResource[1]));
        String description = finding.text("description");
        // GuardDuty's type of finding is the first line of the mitigation.
        String rule = isGuardDuty
                ? StringUtils.substringBefore(finding.text("mitigation"), '\n')
                : firstVulnerabilityId(finding);
        String ownWords = StringUtils.substringBefore(StringUtils.substringAfter(description, '\n'), "\n**");
        return new DojoCloud(
                Text.firstNonBlank(rule, title),
                title,
                isGuardDuty ? ownWords : "",
                description,
                resource(reference, finding.described("Region")),
                new CloudAccount(CloudProvider.AWS, finding.described("AwsAccountId"), ""));
    }

    /** The description ends with the message and then the manifest's lines, which contain environment variables. */
    private static DojoCloud ofTrivy(DojoFinding finding) {
        // DefectDojo puts the previous resource's name before that of one without a namespace.
        String service = finding.text("service");
        boolean hasNamespace = finding.hasNamespacedService();
        String reference = hasNamespace ? service.replace(" / ", "/") : finding.described("Target");
        List<String> lines = KubernetesChecks.maskContents(
                        StringUtils.substringBefore(finding.text("description"), "\nNumber\tContent"))
                .strip()
                .lines()
                .toList();
        return new DojoCloud(
                StringUtils.substringBefore(finding.title(), " - ").toUpperCase(Locale.ROOT),
                StringUtils.substringAfter(finding.title(), " - "),
                lines.isEmpty() ? "" : lines.get(lines.size() - 1),
                "",
                resource(reference, hasNamespace ? StringUtils.substringBefore(service, ' ') : ""),
                new CloudAccount(CloudProvider.K8S, "", ""));
    }

    private static CloudResource resource(String reference, String region) {
        String id = AuditedResources.shortId(reference);
        return AuditedResources.of(reference, id, id, "", region, AuditedResources.isGlobal(reference, ""));
    }

    private static String firstVulnerabilityId(DojoFinding finding) {
        return finding.vulnerabilityIds().stream().findFirst().orElse("");
    }
}
