package dev.merlon.peers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.TestResponse;
import java.io.ByteArrayOutputStream;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Calls the peers' routes as their own clients do, with the token in the peer's header. */
record PeerClient(Client client) {
    TestResponse get(String path) {
        return send("GET", path, new byte[0], "application/json");
    }

    TestResponse json(String method, String path, Object body) {
        byte[] bytes = body instanceof String text
                ? text.getBytes(UTF_8)
                : JsonMapper.shared().writeValueAsBytes(body);
        return send(method, path, bytes, "application/json");
    }

    /** Sends the file first, and then the fields, each written as {@code name=value}. */
    TestResponse form(String path, String fileName, byte[] file, String... fields) {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        String part = "--edge\r\nContent-Disposition: form-data; name=\"%s\"\r\n\r\n";
        body.writeBytes(part.formatted(fileName).getBytes(UTF_8));
        body.writeBytes(file);
        for (String field : fields) {
            String[] pair = field.split("=", 2);
            body.writeBytes(("\r\n" + part.formatted(pair[0]) + pair[1]).getBytes(UTF_8));
        }
        body.writeBytes("\r\n--edge--\r\n".getBytes(UTF_8));
        return send("POST", path, body.toByteArray(), "multipart/form-data; boundary=edge");
    }

    /** Uploads a BOM, and returns its project's UUID. */
    String uploadBom(String name, String version, byte[] bom, String... more) {
        String[] fields = {"projectName=" + name, "projectVersion=" + version, "autoCreate=true"};
        return bodyOf(200, form("/api/v1/bom", "bom", bom, ArrayUtils.addAll(fields, more)))
                .get("projectUuid")
                .asString();
    }

    JsonNode read(String path) {
        return bodyOf(200, get(path));
    }

    TestResponse send(String method, String path, byte[] body, String type) {
        String[] header = path.startsWith("/api/v2/")
                ? new String[] {"Authorization", "Token " + client.token()}
                : new String[] {"X-Api-Key", client.token()};
        return client.withToken(null).send(method, path, body, header[0], header[1], "Content-Type", type);
    }

    static JsonNode bodyOf(int status, TestResponse response) {
        assertThat(response.status()).as(response.text()).isEqualTo(status);
        return response.json();
    }

    /** A BOM whose package cart has advisories of these severities, numbered from CVE-2099-1. */
    static byte[] bom(String cartVersion, String... severities) {
        String advisories = IntStream.range(0, severities.length)
                .mapToObj(n -> """
                        {"id": "CVE-2099-%d", "description": "A flaw.", "cwes": [79], "affects": [{"ref": "cart"}],
                         "ratings": [{"severity": "%s"}]}""".formatted(n + 1, severities[n]))
                .collect(Collectors.joining(","));
        return """
                {"bomFormat": "CycloneDX", "specVersion": "1.5", "version": 1,
                 "metadata": {"tools": [{"name": "maker"}], "component": {"type": "application", "name": "shop"}},
                 "components": [{"type": "library", "bom-ref": "cart", "group": "com.acme", "name": "cart", "version": "%1$s",
                                 "purl": "pkg:maven/com.acme/cart@%1$s", "licenses": [{"license": {"id": "GPL-3.0-only"}}]}],
                 "vulnerabilities": [%2$s]}""".formatted(cartVersion, advisories).getBytes(UTF_8);
    }
}
