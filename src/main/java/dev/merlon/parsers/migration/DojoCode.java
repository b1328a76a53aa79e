package dev.merlon.parsers.migration;

import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.TextLimits;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/**
 * What DefectDojo has kept of a scanner's result in a file. Each of its parsers puts the rule, the message and the code
 * somewhere else. What a parser has dropped or rewritten is empty.
 *
 * @param message the scanner's own words, apart from their letter case
 */
record DojoCode(String rule, String message, String snippet, int line) {
    private static final Pattern RESULT_MESSAGE = Pattern.compile(
            "(?s)\\*\\*Result message:\\*\\* (.*?)(?=\\n\\*\\*(?:Snippet|Rule [a-z ]++|Code flow):\\*\\*|$)");
    private static final Pattern SNIPPET = Pattern.compile("(?s)\\*\\*Snippet:\\*\\*[^`]{0,3}```(.*?)```");
    private static final Pattern GOSEC_TITLE = Pattern.compile("(?is)(.*) - rule (G\\d++)");

    /** Trivy's message, followed by a table of the flagged lines. */
    private static final Pattern TRIVY_CAUSE = Pattern.compile("(?m)^(.++)\\nNumber\\tContent\\n(\\d{1,9})\\t");

    private static final String GITLAB_SAST = "GitLab SAST Report";
    private static final Pattern FIRST_IDENTIFIER = Pattern.compile("(?m)^Value: (.++)");

    /** DefectDojo's own spelling. */
    private static final String OCCURRENCES = "\n-----\nOccurences:\n";

    private static final Pattern OCCURRENCE = Pattern.compile("(?m)^Line: (\\d{1,9})$");

    /** The parser for SonarQube makes one finding of a rule's results in a file, and lists their lines. */
    static List<DojoCode> allOf(DojoFinding finding) {
        DojoCode code = of(finding);
        List<DojoCode> listed = OCCURRENCE
                .matcher(StringUtils.substringAfterLast(finding.text("description"), OCCURRENCES))
                .results()
                .map(line -> new DojoCode(code.rule, code.message, code.snippet, Integer.parseInt(line.group(1))))
                .distinct()
                .limit(DojoResults.MAX_RESULTS)
                .toList();
        return code.line > 0 || listed.isEmpty() ? List.of(code) : listed;
    }

    /** That parser keeps only the last of a result's lines. */
    static boolean isGitLabSast(DojoFinding finding) {
        return finding.scanType().equals(GITLAB_SAST);
    }

    static DojoCode of(DojoFinding finding) {
        String rule = finding.text("vuln_id_from_tool");
        String description = Text.cut(finding.text("description"), TextLimits.DESCRIPTION);
        int line = finding.json().intOrZero("line");
        return switch (finding.scanType()) {
            case "SARIF", "Semgrep JSON Report" ->
                new DojoCode(rule, group(RESULT_MESSAGE, description, 1), group(SNIPPET, description, 1), line);
            case "Bandit Scan" ->
                new DojoCode(
                        rule.substring(rule.lastIndexOf(':') + 1),
                        finding.title(),
                        numbered(description, line, " "),
                        line);
            case "Gosec Scanner" ->
                new DojoCode(
                        group(GOSEC_TITLE, finding.title(), 2).toUpperCase(Locale.ROOT),
                        group(GOSEC_TITLE, finding.title(), 1),
                        numbered(description.replace("```", "\n"), line, ": "),
                        line);
            case "Checkov Scan" -> new DojoCode(finding.described("Check Id"), "", "", line);
            case "Trivy Scan" -> ofTrivy(finding, description, line);
            case GITLAB_SAST -> new DojoCode(group(FIRST_IDENTIFIER, finding.text("references"), 1), "", "", line);
            default ->
                new DojoCode(
                        Text.firstNonBlank(
                                rule,
                                finding.described("Rule Id"),
                                finding.described("rule"),
                                finding.described("ruleKey"),
                                finding.described("Reason")),
                        "",
                        "",
                        line);
        };
    }

    /** A misconfiguration's title starts with its check, and only its description has a line. */
    private static DojoCode ofTrivy(DojoFinding finding, String description, int line) {
        if (isTrivySecret(finding)) {
            return new DojoCode(description.lines().findFirst().orElse(""), "", "", line);
        }
        String check = finding.vulnerabilityIds().isEmpty()
                ? ""
                : StringUtils.substringBefore(finding.title(), " - ").toUpperCase(Locale.ROOT);
        String firstLine = group(TRIVY_CAUSE, description, 2);
        return new DojoCode(
                check,
                group(TRIVY_CAUSE, description, 1),
                "",
                firstLine.isEmpty() ? line : Integer.parseInt(firstLine));
    }

    static boolean isTrivySecret(DojoFinding finding) {
        return finding.scanType().equals("Trivy Scan") && Strings.CI.startsWith(finding.title(), "Secret detected in");
    }

    /** Returns the flagged line from code in which each line starts with its number. */
    private static String numbered(String code, int line, String separator) {
        String start = line + separator;
        return code.lines()
                .filter(each -> each.startsWith(start))
                .map(each -> each.substring(start.length()))
                .findFirst()
                .orElse("");
    }

    private static String group(Pattern pattern, String text, int group) {
        Matcher match = pattern.matcher(text);
        return match.find() ? match.group(group).strip() : "";
    }
}
