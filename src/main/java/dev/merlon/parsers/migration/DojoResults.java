package dev.merlon.parsers.migration;

import static java.util.Objects.requireNonNull;

import dev.merlon.domain.Kind;
import dev.merlon.domain.migration.Omissions;
import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.domain.scan.Observation;
import dev.merlon.domain.scan.Scan;
import dev.merlon.domain.scan.ScanSubject;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.cloud.CloudCheck;
import dev.merlon.parsers.cloud.FailedCheck;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.CodeResult;
import dev.merlon.parsers.mapping.CodeRule;
import dev.merlon.parsers.mapping.FilePath;
import dev.merlon.parsers.mapping.RepositoryPaths;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.parsers.packages.AdvisoryIds;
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
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Turns DefectDojo's findings, which all have one shape, into observations of the kind that their scanners give. */
final class DojoResults {
    /** How many URLs, lines, versions or advisories are read from one finding. */
    static final int MAX_RESULTS = 1_000;

    private static final Pattern CLOUD_TOOLS =
            Pattern.compile("prowler|asff|security ?hub|kubescape|scout ?suite|cloudsploit");
    private static final Pattern WEB_TOOLS = Pattern.compile("zap|nuclei|burp|nikto|acunetix|wapiti|arachni");

    /** The scanners of secrets that DefectDojo reads, besides those that {@link CodeResult#isSecretScanner} knows. */
    private static final Pattern SECRET_TOOLS = Pattern.compile("\\bhog\\b|talisman|whispers|n0s1");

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
        Map<String, Observation> vulnerable = DojoPackages.toObservations(finding, image, path);
        if (!vulnerable.isEmpty()) {
            ScanSubject subject = new PackageTarget(image).subject();
            return vulnerable.entrySet().stream()
                    .map(each -> new Result(
                            each.getKey().isEmpty() ? "" : " " + each.getKey(),
                            subject,
                            PackageFindings.groupKey(each.getValue()),
                            each.getValue()))
                    .toList();
        }
        if (isSecret(finding)) {
            return List.of(secret(finding, path));
        }
        boolean isClusterCheck =
                finding.isOfTrivyCluster() && !finding.described("Target").isEmpty();
        if (isClusterCheck || (path.isEmpty() && CLOUD_TOOLS.matcher(tool).find())) {
            return List.of(cloud(finding));
        }
        if (path.isEmpty()
                && (!finding.urls().isEmpty() || WEB_TOOLS.matcher(tool).find())) {
            List<String> urls = finding.urls().isEmpty() ? List.of("") : finding.urls();
            return urls.stream()
                    .limit(MAX_RESULTS)
                    .map(url -> web(finding, url))
                    .toList();
        }
        return DojoCode.allOf(finding).stream()
                .map(code -> code(finding, code, path))
                .toList();
    }

    private static boolean isSecret(DojoFinding finding) {
        String scanner = finding.tool() + " " + finding.scanType().toLowerCase(Locale.ROOT);
        return CodeResult.isSecretScanner(scanner)
                || SECRET_TOOLS.matcher(scanner).find()
                || DojoCode.isTrivySecret(finding);
    }

    private @Nullable ContainerImage imageOf(DojoFinding finding) {
        ContainerImage own = DojoPackages.imageOf(finding);
        return own != null || finding.testId().isEmpty() ? own : imagesByTest.get(finding.scannedUnit());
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

    private Result code(DojoFinding finding, DojoCode code, String path) {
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
                .snippet(code.snippet())
                .advisory(advisoryIdsOf(finding));
        Scan scan = new Scan(finding.tool(), "", "", ScanSubject.REPOSITORY, Misconfigurations.KINDS, null);
        Observation observation =
                Misconfigurations.toObservation(result, scan, finding.tool().endsWith("grep") ? Kind.CODE : null);
        // A finding that is entered by hand has nothing but its title and description to tell it from the next one.
        String text = hasMessage ? code.message() : finding.title() + finding.text("component_name");
        String rest = code.line() == 0 ? finding.text("description") : code.snippet();
        boolean isListedLine = code.line() > 0 && finding.json().intOrZero("line") == 0 && !hasMessage;
        return new Result(
                isListedLine ? " line " + code.line() : "",
                ScanSubject.REPOSITORY,
                groupKey(finding, observation, text, rest),
                observation);
    }

    /** A generic finding in a file may name an advisory, and is then allowlisted only if that advisory is. */
    private static List<String> advisoryIdsOf(DojoFinding finding) {
        if (!finding.scanType().equals("Generic Findings Import")) {
            return List.of();
        }
        return finding.vulnerabilityIds().stream()
                .map(AdvisoryIds::canonical)
                .filter(id -> !id.isEmpty())
                .limit(TextLimits.ENTRIES)
                .toList();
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
        DojoCloud cloud = DojoCloud.of(finding);
        boolean isAboutCredentials = hasCredentialCwe(finding);
        Observation observation = new FailedCheck(
                        new CloudCheck(cloud.rule(), cloud.resource(), ""), finding.severity())
                .title(cloud.title())
                .message(isAboutCredentials ? "" : cloud.message())
                .description(unlessSecret(isAboutCredentials, cloud.description(), finding))
                .advice(finding.text("mitigation"))
                .toObservation(cloud.account());
        String account = cloud.account().id();
        String reference = cloud.resource().reference();
        String failure = String.join("\n", cloud.resource().region(), cloud.title(), cloud.message());
        return new Result(
                "",
                new ScanSubject(ScanSubject.Type.CLOUD_ACCOUNT, account),
                groupKey(finding, observation, account + reference, reference.isEmpty() ? finding.id() : failure),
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
