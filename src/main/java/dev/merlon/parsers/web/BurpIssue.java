package dev.merlon.parsers.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.merlon.domain.Severity;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.CweCollector;
import dev.merlon.parsers.mapping.Severities;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.redaction.Excerpts;
import dev.merlon.redaction.HttpRedactor;
import dev.merlon.redaction.SecretHeuristics;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.binary.Base64;
import org.apache.commons.lang3.StringUtils;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;

/** One of Burp's issues. Where a field has two names, the first is that of the XML and the second that of the JSON. */
record BurpIssue(Json issue) {
    /** More than is stored of a request or response, and a multiple of four, so that it is whole Base64. */
    private static final int MAX_MESSAGE_LENGTH = 100_000;

    /** Issues whose detail and response show the secret itself, with nothing by which it could be recognised. */
    private static final Pattern DISCLOSURE = Pattern.compile(
            "(?i)credit card|social security|private key|connection string|password (?:returned|value)|base64-encoded");

    /** The end of a location, as in {@code /search [q parameter]}. */
    private static final Pattern INSERTION_POINT = Pattern.compile(" \\[(.{1,500}?)(?: parameter)?\\]\\z");

    String origin() {
        return issue.firstText("host", "origin").strip();
    }

    String type() {
        return issue.firstText("type", "type_index", "name").strip();
    }

    WebResult toResult() {
        String url = origin() + issue.text("path").strip();
        WebResult result = new WebResult(rule(), origin(), url, WebAddress.of(url));
        boolean isDisclosure = DISCLOSURE.matcher(issue.text("name")).find();
        RawHttpMessage request = message("request");
        RawHttpMessage response = message("response");
        if (!isDisclosure) {
            result.exchange(request, response);
            String detail = plainText(issue.firstText("issueDetail", "description"));
            result.proof(SecretHeuristics.maskTokens(HttpRedactor.maskCookies(detail)));
        }
        Matcher point = INSERTION_POINT.matcher(Text.cut(issue.firstText("location", "caption"), TextLimits.MESSAGE));
        String method = Text.firstNonBlank(exchange().get("request").text("method"), request.method());
        result.probe(method, point.find() ? point.group(1) : "", "");
        return result;
    }

    /** All issues that extensions raise share one type, so the name is part of the identity. */
    private WebRule rule() {
        String name = issue.text("name").strip();
        // A page can have several backup files, each of which is an issue with a location of its own.
        String location = issue.firstText("location", "caption").strip();
        boolean isAtPath = (location + " ").startsWith(issue.text("path").strip() + " ");
        CweCollector cwes = new CweCollector();
        cwes.addLabelled(issue.text("vulnerabilityClassifications"));
        List<String> references = html(issue.text("references")).select("a").eachAttr("href");
        boolean isFalsePositive = issue.keyword("severity").startsWith("false");
        return new WebRule(
                type(),
                "",
                (location.isEmpty() || isAtPath) ? name : name + "\n" + location,
                Severities.ofWord(issue.text("severity"))
                        .orElse(isFalsePositive ? Severity.INFORMATIONAL : Severity.UNKNOWN),
                new WebRule.Wording(
                        Text.firstNonBlank(name, type()),
                        plainText(issue.firstText("issueBackground", "issue_background")),
                        plainText(issue.firstText("remediationDetail", "remediation") + "<p>"
                                + issue.firstText("remediationBackground", "remediation_background"))),
                cwes.numbers(),
                Map.of(
                        "references", WebRule.redact(references),
                        "confidence", WebRule.redact(issue.keyword("confidence"), TextLimits.LABEL)),
                isFalsePositive ? "Marked as a false positive in Burp" : null);
    }

    /** Returns the first of the issue's requests, with its response. */
    private Json exchange() {
        Stream<Json> ofJson = issue.list("evidence").stream()
                .map(evidence -> evidence.first("first_evidence").or(evidence).get("request_response"));
        return Stream.concat(issue.all("requestresponse").stream(), ofJson)
                .filter(Json::isObject)
                .findFirst()
                .orElse(Json.ABSENT);
    }

    /** The XML has one text, which may be Base64. The JSON has segments of Base64. */
    private RawHttpMessage message(String side) {
        StringBuilder dump = new StringBuilder();
        for (Json segment : exchange().list(side)) {
            if (dump.length() < MAX_MESSAGE_LENGTH) {
                String text = StringUtils.left(segment.textOrOwn("data"), MAX_MESSAGE_LENGTH);
                boolean isEncoded = segment.has("data") || segment.is("base64", "true");
                dump.append(isEncoded ? new String(Base64.decodeBase64(text), UTF_8) : text);
            }
        }
        return RawHttpMessage.ofDump(Text.clean(dump.toString()));
    }

    private static String plainText(String markup) {
        Element body = html(markup);
        body.select("p, li").forEach(block -> block.prependText("\n").appendText("\n"));
        return Text.clean(body.wholeText())
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .collect(Collectors.joining("\n"));
    }

    private static Element html(String markup) {
        return Jsoup.parseBodyFragment(Excerpts.window(markup, TextLimits.DESCRIPTION))
                .body();
    }
}
