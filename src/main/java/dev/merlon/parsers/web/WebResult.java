package dev.merlon.parsers.web;

import dev.merlon.domain.Evidence;
import dev.merlon.domain.FindingIdentity;
import dev.merlon.domain.Kind;
import dev.merlon.domain.Location;
import dev.merlon.domain.WebDetails;
import dev.merlon.domain.scan.Observation;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.redaction.Excerpts;
import dev.merlon.redaction.HttpRedactor;
import dev.merlon.redaction.Redactor;
import dev.merlon.redaction.SecretNames;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Builds the observation for one flaw at one URL. Parsers pass in raw text, and this class masks it. */
public final class WebResult {
    private static final int MAX_SUMMARY_TEXT = 1_000;
    private static final int MAX_EVIDENCE_TEXT = 8_000;
    private static final int MAX_PARAMETERS = 50;

    private final WebRule rule;
    private final String target;
    private final String url;
    private final WebAddress address;
    private final HttpRedactor redactor;
    private final Map<String, String> notes = new TreeMap<>();
    private RawHttpMessage request = RawHttpMessage.of("", "");
    private RawHttpMessage response = request;
    private String protocol;
    private String method = "";
    private String parameter = "";
    private String attack = "";
    private String proof = "";

    public WebResult(WebRule rule, String target, String url, WebAddress address) {
        this.rule = rule;
        this.target = target;
        this.url = url;
        this.address = address;
        this.redactor = new HttpRedactor(address.host());
        this.protocol = address.scheme();
    }

    void protocol(String name) {
        protocol = name;
    }

    public void exchange(RawHttpMessage sent, RawHttpMessage received) {
        request = sent.map(text -> Excerpts.window(text.strip(), MAX_EVIDENCE_TEXT));
        response = received.map(text -> Excerpts.window(text.strip(), MAX_EVIDENCE_TEXT));
    }

    public void probe(String rawMethod, String rawParameter, String rawAttack) {
        method = rawMethod.strip().toUpperCase(Locale.ROOT);
        parameter = rawParameter.strip();
        // A payload is often appended to the parameter's real value, which may be a credential.
        attack = !rawAttack.isBlank() && isParameterCredential() ? Redactor.MASK : rawAttack;
    }

    /** Masks the parameter's value wherever it appears in this result. */
    public void maskParameter() {
        redactor.treatAsCredential(Text.cut(parameter, TextLimits.NAME));
    }

    public boolean isParameterCredential() {
        return SecretNames.isHttpCredential(Text.cut(parameter, TextLimits.NAME));
    }

    public void proof(String text) {
        proof = Excerpts.window(text.strip(), MAX_EVIDENCE_TEXT);
    }

    /** Masks a value wherever it appears in this result, and returns its masked form. */
    public String maskValue(String value) {
        redactor.add(Text.cut(value.strip(), MAX_EVIDENCE_TEXT));
        return value.isBlank() ? "" : Redactor.MASK;
    }

    /** Adds a text that appears only in the evidence. */
    public void note(String name, String text) {
        notes.put(name, Excerpts.window(text.strip(), MAX_EVIDENCE_TEXT));
    }

    public Observation toObservation(Kind kind, @Nullable UUID application) {
        List.of(Excerpts.window(url, TextLimits.NAME), request.head(), response.head(), request.body(), proof)
                .forEach(redactor::learn);
        notes.values().forEach(redactor::learn);
        redactor.learn(response.body());
        RawHttpMessage sent = request.map(redactor::mask);
        RawHttpMessage received = response.map(redactor::mask);
        return new Observation(
                kind,
                identity(),
                Text.cutWithHash(Redactor.IDENTIFIER.mask(rule.id()), TextLimits.NAME),
                rule.severity(),
                Location.NONE,
                details(sent, received, application),
                evidence(sent, received),
                rule.suppression(),
                List.of(),
                null);
    }

    /** A report that omits the request has no method. GET is assumed, as the most likely one. */
    private FindingIdentity identity() {
        String verb = method.isEmpty() && address.isHttp() ? "GET" : method;
        return FindingIdentity.of(
                rule.id() + "\n" + rule.discriminator(),
                String.join("\n", address.host() + ":" + address.port(), verb, address.stablePath(), parameter));
    }

    private WebDetails details(RawHttpMessage sent, RawHttpMessage received, @Nullable UUID application) {
        return new WebDetails(
                rule.wording().title(),
                Text.cut(rule.wording().description(), MAX_SUMMARY_TEXT),
                Text.cut(rule.wording().solution(), MAX_SUMMARY_TEXT),
                WebRule.redact(rule.variant(), TextLimits.LABEL),
                rule.cwes().isEmpty() ? 0 : rule.cwes().get(0),
                Redactor.HTTP.mask(target, TextLimits.NAME),
                WebRule.redact(protocol, TextLimits.LABEL),
                WebRule.redact(address.host(), TextLimits.NAME),
                address.port(),
                WebRule.redact(method, TextLimits.LABEL),
                redactor.mask(address.stablePath(), TextLimits.NAME),
                redactor.mask(url, TextLimits.NAME),
                Redactor.HTTP.mask(parameter, TextLimits.LABEL),
                redactor.mask(attack, MAX_SUMMARY_TEXT),
                redactor.mask(proof, MAX_SUMMARY_TEXT),
                new WebDetails.Exchange(
                        request.version(),
                        queryParameters(),
                        sent.headers(),
                        Text.cut(sent.body(), MAX_SUMMARY_TEXT),
                        received.headers(),
                        Text.cut(received.body(), MAX_SUMMARY_TEXT)),
                application,
                null);
    }

    private Map<String, String> queryParameters() {
        Map<String, String> parameters = new TreeMap<>();
        Arrays.stream(redactor.mask(address.query(), MAX_EVIDENCE_TEXT).split("&"))
                .filter(pair -> !pair.isEmpty())
                .limit(MAX_PARAMETERS)
                .map(pair -> redactor.mask(Text.urlDecoded(pair)).split("=", 2))
                .forEach(pair -> parameters.putIfAbsent(
                        Text.cut(pair[0], TextLimits.LABEL),
                        pair.length > 1 ? Text.cut(pair[1], TextLimits.LABEL) : ""));
        return parameters;
    }

    private Evidence evidence(RawHttpMessage sent, RawHttpMessage received) {
        Map<String, Object> facts = new TreeMap<>(rule.facts());
        facts.put("cwes", rule.cwes());
        facts.put("solution", rule.wording().solution());
        facts.put("proof", redactor.mask(proof, MAX_EVIDENCE_TEXT));
        facts.put("request", Text.cut(sent.dump(), MAX_EVIDENCE_TEXT));
        facts.put("response", Text.cut(received.dump(), MAX_EVIDENCE_TEXT));
        notes.forEach((name, text) -> facts.put(name, redactor.mask(text, MAX_EVIDENCE_TEXT)));
        facts.values().removeIf(fact -> fact.equals("") || fact.equals(List.of()));
        return new Evidence(rule.wording().description(), facts);
    }
}
