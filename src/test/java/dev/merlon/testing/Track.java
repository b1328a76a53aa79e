package dev.merlon.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** One finding as Dependency-Track's API lists it. */
public record Track(ObjectNode json) {
    public static final Instant FIRST_SEEN = Instant.parse("2024-03-01T10:00:00Z");

    /** The package is given as {@code npm/name@version}. */
    public static Track of(String dependency, String advisory, String severity) {
        ObjectNode json = JsonMapper.shared().createObjectNode();
        json.putObject("component")
                .put("uuid", UUID.nameUUIDFromBytes(dependency.getBytes(UTF_8)).toString())
                .put("name", dependency.substring(dependency.lastIndexOf('/') + 1, dependency.lastIndexOf('@')))
                .put("version", dependency.substring(dependency.lastIndexOf('@') + 1))
                .put("purl", "pkg:" + dependency);
        json.putObject("vulnerability")
                .put("uuid", UUID.nameUUIDFromBytes(advisory.getBytes(UTF_8)).toString())
                .put("vulnId", advisory)
                .put("severity", severity);
        json.putObject("analysis").put("isSuppressed", false);
        json.putObject("attribution").put("attributedOn", FIRST_SEEN.toEpochMilli());
        return new Track(json);
    }

    /** Returns an export of the project acme/shop. The version may be empty. */
    public static byte[] export(String version, Track... findings) {
        return JsonMapper.shared()
                .writeValueAsBytes(Map.of(
                        "project", Map.of("name", "acme/shop", "version", version),
                        "findings", Stream.of(findings).map(Track::json).toList()));
    }

    public Track analysed(String state, boolean isSuppressed) {
        json.withObject("analysis").put("state", state).put("isSuppressed", isSuppressed);
        return this;
    }

    public Track with(String part, String field, Object value) {
        json.withObject(part).set(field, JsonMapper.shared().valueToTree(value));
        return this;
    }
}
