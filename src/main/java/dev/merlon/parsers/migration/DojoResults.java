package dev.merlon.parsers.migration;

import static java.util.Objects.requireNonNull;

import dev.merlon.domain.Kind;
import dev.merlon.domain.cloud.CloudAccount;
import dev.merlon.domain.cloud.CloudProvider;
import dev.merlon.domain.cloud.CloudResource;
import dev.merlon.domain.migration.Omissions;
import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.domain.scan.Observation;
import dev.merlon.domain.scan.Scan;
import dev.merlon.domain.scan.ScanSubject;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.cloud.AuditedResources;
import dev.merlon.parsers.cloud.CloudCheck;
import dev.merlon.parsers.cloud.FailedCheck;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.CodeResult;
import dev.merlon.parsers.mapping.CodeRule;
import dev.merlon.parsers.mapping.FilePath;
import dev.merlon.parsers.mapping.RepositoryPaths;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.parsers.packages.PackageTarget;
import dev.merlon.parsers.secrets.SecretResult;
import dev.merlon.parsers.supplychain.Misconfigurations;
import dev.merlon.parsers.web.WebAddress;
import dev.merlon.parsers.web.WebResult;
import dev.merlon.parsers.web.WebRule;
import dev.merlon.redaction.CodeRedactor;
import dev.merlon.redaction.Redactor;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Turns DefectDojo's findings, which all have one shape, into observations of the kind that their scanners give. */
final class DojoResults {
    private static final int MAX_URLS = 1_000;
    private static final Pattern CLOUD_TOOLS =
            Pattern.compile("prowler|asff|security ?hub|kubescape|scout ?suite|cloudsploit");
    private static final Pattern WEB_TOOLS = Pattern.compile("zap|nuclei|burp|nikto|acunetix|wapiti|arachni");

    /** The scanners of secrets that DefectDojo reads, besides those that {@link CodeResult#isSecretScanner} knows. */
    private static final Pattern SECRET_TOOLS = Pattern.compile("\\bhog\\b|talisman|whispers|n0s1");

    private static final Pattern ARN =
            Pattern.compile("arn:aws[\\w-]*+:[\\w-]++:(?<region>[\\w-]*+):(?<account>\\d*+):[^\\s,'\"`]++");
    private static final Pattern ACCOUNT = Pattern.compile("(?i)account(?: ?id)?\\W{1,8}(\\d{12})\\b");

    /**
     * One finding in Merlon, or one advisory of it.
     *
     * @param idSuffix tells apart the results of one of DefectDojo's findings
     */
    record Result(String idSuffix, ScanSubject subject, String groupKey, Observation observation) {}

    private final RepositoryPaths paths;
    private final Map<String, ContainerImage> imagesByTest;
    private final Omissions omissions;

    DojoResults(ReadOptions options, ReportSink sink, Map<String, ContainerImage> imagesByTest, Omissions omissions) {
        this.omissions = omissions;
        this.paths = new RepositoryPaths(options, sink);
        this.imagesByTest = imagesByTest;
    }

    List<Result> of(DojoFinding finding) {
        String tool = finding.tool();
        String path = pathOf(finding);
        ContainerImage image = tool.equals("trivy") ? imageOf(finding) : null;
        Observation vulnerable = DojoPackages.toObservation(finding, image, path);
        if (vulnerable != null) {
            ScanSubject subject = new PackageTarget(image).subject();
            return List.of(new Result("", subject, PackageFindings.groupKey(vulnerable), vulnerable));
        }
        if (isSecret(finding)) {
            return List.of(secret(finding, path));
        }
        if (path.isEmpty() && CLOUD_TOOLS.matcher(tool).find()) {
            return List.of(cloud(finding));
        }
        if (path.isEmpty()
                && (!finding.urls().isEmpty() || WEB_TOOLS.matcher(tool).find())) {
            List<String> urls = finding.urls().isEmpty() ? List.of("") : finding.urls();
            return urls.stream().limit(MAX_URLS).map(url -> web(finding, url)).toList();
        }
        return List.of(code(finding, path));
    }

    private static boolean isSecret(DojoFinding finding) {
        String scanner = finding.tool() + " " + finding.scanType().toLowerCase(Locale.ROOT);
        return CodeResult.isSecretScanner(scanner)
                || SECRET_TOOLS.matcher(scanner).find()
                || DojoCode.isTrivySecret(finding);
    }

    private @Nullable ContainerImage imageOf(DojoFinding finding) {
        ContainerImage own = DojoPackages.imageOf(finding);
        return own != null || finding.testId().isEmpty() ? own : imagesByTest.get(finding.testId());
    }

    /** DefectDojo stores each path as the scanner wrote it. */
    private String pathOf(DojoFinding finding) {
        String path = finding.text("file_path");
        FilePath file = switch (finding.scanType()) {
            case "SARIF" -> FilePath.ofUri(path);
            case "Checkov Scan", "Anchore Grype detailed" -> FilePath.of(path).asRelative();
            // SonarQube puts its project's key before the path.
            case "SonarQube Scan", "SonarQube Scan detailed" -> FilePath.of(path.substring(path.lastIndexOf(':') + 1));
            default -> FilePath.of(path);
        };
        return paths.evidencePath(file);
    }

    private Result code(DojoFinding finding, String path) {
        DojoCode code = DojoCode.of(finding);
        // Where the message is known, the title and the description only repeat it, along with any secret in it.
        boolean hasMessage = !code.message().isEmpty();
        boolean isAboutCredentials = hasCredentialCwe(finding)
                || CodeRule.suggestsCredentials(Text.firstNonBlank(code.rule(), finding.title()), finding.title());
        String title = isAboutCredentials
                ? CodeRedactor.of(CodeRedactor.Exposure.IN_CODE, "", TextLimits.SNIPPET)
                        .maskProse(finding.title(), TextLimits.TITLE)
                : finding.title();
        CodeRule rule = CodeRule.of(
                Text.firstNonBlank(code.rule(), Redactor.TEXT.mask(title)),
                hasMessage ? "" : title,
                hasMessage ? "" : unlessSecret(isAboutCredentials, descriptionOf(finding), finding),
                "",
                finding.cwes(),
                Stream.of(finding.described("Check Type"))
                        .filter(type -> !type.isEmpty())
                        .toList(),
                finding.text("references").lines().map(String::strip).toList());
        CodeResult result = new CodeResult(
                        rule, finding.severity(), CodeResult.location(path, code.line(), 0, 0), code.message())
                .snippet(code.snippet());
        Scan scan = new Scan(finding.tool(), "", "", ScanSubject.REPOSITORY, Misconfigurations.KINDS, null);
        Observation observation =
                Misconfigurations.toObservation(result, scan, finding.tool().endsWith("grep") ? Kind.CODE : null);
        // A finding that is entered by hand has nothing but its title and description to tell it from the next one.
        String text = hasMessage ? code.message() : finding.title() + finding.text("component_name");
        String rest = code.line() == 0 ? finding.text("description") : code.snippet();
        return new Result("", ScanSubject.REPOSITORY, groupKey(finding, observation, text, rest), observation);
    }

    /** A description may quote the secret, so none of it is kept. Gitleaks' has the value itself. */
    private static Result secret(DojoFinding finding, String path) {
        DojoCode code = DojoCode.of(finding);
        String value = !finding.tool().contains("leaks")
                ? ""
                : Text.firstNonBlank(finding.described("Secret"), code.snippet());
        Observation observation = new SecretResult(
                        Text.firstNonBlank(code.rule(), Redactor.TEXT.mask(finding.title())),
                        CodeResult.location(path, code.line(), 0, 0))
                .value(value)
                .commit(finding.described("Commit hash"), "", finding.described("Commit date"))
                .severity(finding.severity())
                .toObservation(null);
        String key = requireNonNull(observation.secret()).value() == null
                ? groupKey(finding, observation, finding.described("Commit hash"), textOfSecret(finding, code))
                : "secret\n" + observation.identity().ruleKey();
        return new Result("", ScanSubject.REPOSITORY, key, observation);
    }

    /** Without a line, only the description tells two secrets of a file apart. It goes into a hash. */
    private static String textOfSecret(DojoFinding finding, DojoCode code) {
        return code.line() == 0 ? finding.text("description") : finding.described("Contents");
    }

    /** DefectDojo has one finding for an alert at all of its URLs, and Merlon one for each. The URL may be unknown. */
    private Result web(DojoFinding finding, String url) {
        WebAddress address = WebAddress.of(url);
        boolean isNuclei = finding.tool().equals("nuclei");
        WebRule rule = new WebRule(
                Text.firstNonBlank(finding.text("vuln_id_from_tool"), finding.title()),
                isNuclei ? finding.text("component_name") : "",
                "",
                finding.severity(),
                new WebRule.Wording(
                        finding.title(),
                        // Nuclei's extracted values follow the description, and are often credentials.
                        unlessSecret(
                                hasCredentialCwe(finding),
                                StringUtils.substringBefore(finding.text("description"), "**Results:**"),
                                finding),
                        finding.text("mitigation")),
                finding.cwes(),
                Map.of(),
                null);
        String target = address.scheme().isEmpty() ? address.site() : address.scheme() + "://" + address.site();
        Observation observation =
                new WebResult(rule, target, url, address).toObservation(isNuclei ? Kind.BUG_HUNT : Kind.PENTEST, null);
        String place = address.site() + address.stablePath();
        return new Result(
                " " + place,
                new ScanSubject(ScanSubject.Type.SITE, Text.cutWithHash(address.site(), TextLimits.NAME)),
                groupKey(finding, observation, finding.title() + rule.variant(), place),
                observation);
    }

    private Result cloud(DojoFinding finding) {
        // Kubescape starts the id of a resource in a file with a hash of that file's path.
        String component = finding.text("component_name").replaceFirst("^path=\\d++/api=", "");
        String text = String.join("\n", component, finding.described("Resource IDs"), finding.text("description"));
        Matcher arn = ARN.matcher(text);
        boolean isAws = arn.find();
        String reference = isAws ? arn.group() : component;
        Matcher labelled = ACCOUNT.matcher(text);
        String account =
                Text.firstNonBlank(isAws ? arn.group("account") : "", labelled.find() ? labelled.group(1) : "");
        String shortId = AuditedResources.shortId(reference);
        CloudResource resource = AuditedResources.of(
                reference,
                shortId,
                shortId,
                "",
                isAws ? arn.group("region") : "",
                AuditedResources.isGlobal(reference, ""));
        // The parsers for Security Hub and Kubescape add the resource to the title.
        String title = finding.tool().equals("kubescape")
                ? StringUtils.substringBefore(finding.title(), " - ")
                : StringUtils.substringBefore(finding.title(), " - Resource: ");
        String rule = Text.firstNonBlank(
                finding.text("vuln_id_from_tool"),
                finding.vulnerabilityIds().stream().findFirst().orElse(""),
                title);
        Observation observation = new FailedCheck(new CloudCheck(rule, resource, ""), finding.severity())
                .title(title)
                .description(unlessSecret(hasCredentialCwe(finding), finding.text("description"), finding))
                .advice(finding.text("mitigation"))
                .toObservation(new CloudAccount(isAws ? CloudProvider.AWS : null, account, ""));
        return new Result(
                "",
                new ScanSubject(ScanSubject.Type.CLOUD_ACCOUNT, account),
                groupKey(finding, observation, account + reference, reference.isEmpty() ? finding.id() : ""),
                observation);
    }

    /**
     * Without deduplication, DefectDojo has a copy of a finding in each test that reported it. The copies are one
     * finding, unless their tests have different titles, as the scans of two folders do.
     */
    private static String groupKey(DojoFinding finding, Observation observation, String text, String rest) {
        return String.join(
                "\n",
                finding.tool(),
                finding.testTitle(),
                observation.ruleId(),
                observation.location().path(),
                Integer.toString(observation.location().startLine()),
                text,
                rest);
    }

    private static boolean hasCredentialCwe(DojoFinding finding) {
        return CodeRule.of("", "", "", "", finding.cwes(), List.of(), List.of()).isAboutCredentials();
    }

    /** Free text may quote a credential in any way, so no masking is sure to find it. */
    private String unlessSecret(boolean isAboutCredentials, String description, DojoFinding finding) {
        if (!isAboutCredentials || description.isEmpty()) {
            return description;
        }
        omissions.add("The description of a finding about credentials, which may quote them", finding.id());
        return "";
    }

    private static String descriptionOf(DojoFinding finding) {
        String mitigation = finding.text("mitigation");
        return finding.text("description") + (mitigation.isEmpty() ? "" : "\n\nMitigation: " + mitigation);
    }
}
