package dev.merlon.imports.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.Dojo;
import dev.merlon.testing.Hit;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.Server;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Gives each test a tenant, and short ways to migrate into acme/shop, scan it and read its findings. */
abstract class MigrationFixture {
    static final Instant EXPIRY = Instant.parse("2099-01-01T00:00:00Z");

    final Client tenant = Server.newTenant();

    /** Returns the receipt's {@code migration}. */
    JsonNode migrate(Dojo... findings) {
        return migrate(Dojo.page(findings));
    }

    JsonNode migrate(byte[] export) {
        return tenant.upload("", export).ok().at("/import/migration");
    }

    /** Returns the receipt's {@code counts}. */
    JsonNode scan(byte[] report) {
        return scan("", report);
    }

    JsonNode scan(String query, byte[] report) {
        return tenant.upload("repository=acme/shop" + query, report).ok().at("/import/counts");
    }

    JsonNode scan(Hit... hits) {
        return scan(Sarif.of(hits).bytes());
    }

    /** Returns the findings of all branches and in any state, oldest first. */
    List<JsonNode> all() {
        return tenant.all("/findings?status=open&status=resolved&branchScope=all&sortBy=time&sort=asc", "findings");
    }

    JsonNode only() {
        assertThat(all()).hasSize(1);
        return read(all().get(0));
    }

    JsonNode read(JsonNode listed) {
        return tenant.get("/findings/" + id(listed)).ok().get("finding");
    }

    /** Describes each finding by these fields and its status, as in "app.py 3 open". */
    List<String> states(String... fields) {
        return all().stream()
                .map(finding -> Stream.concat(Stream.of(fields), Stream.of("status", "closedReason"))
                        .map(field -> finding.at("/" + field).asString(""))
                        .map(MigrationFixture::asAllowlisted)
                        .filter(value -> !value.isEmpty())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    List<String> history(JsonNode finding, String type) {
        return tenant.all("/findings/" + id(finding) + "/history", "entries").stream()
                .filter(entry -> entry.get("type").asString().equals(type))
                .map(entry -> entry.path("text").asString(""))
                .toList();
    }

    /** Describes a finding's advisories, as in "CVE-2099-1 open 2024-03-01". */
    List<String> advisories(JsonNode finding) {
        return read(finding)
                .get("advisories")
                .valueStream()
                .map(each -> each.get("id").asString() + " "
                        + asAllowlisted(each.get("status").asString()) + " "
                        + each.get("firstSeenAt").asString().substring(0, 10))
                .toList();
    }

    /** A false positive has a status of its own, which these tests need not tell from the other allowlists. */
    static String asAllowlisted(String status) {
        return status.equals("false_positive") ? "allowlisted" : status;
    }

    static List<String> causes(JsonNode migration) {
        return migration
                .get("notCarried")
                .valueStream()
                .map(each -> each.get("cause").asString())
                .toList();
    }

    static String id(JsonNode finding) {
        return finding.get("id").asString();
    }
}
