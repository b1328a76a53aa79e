package dev.merlon.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.SampleReports;
import dev.merlon.testing.SampleReports.Flaw;
import dev.merlon.testing.ServedKind;
import dev.merlon.testing.Server;
import dev.merlon.testing.TestResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Findings whose keys 0.1.0 stored differently keep their ids and decisions at their next scan. */
class ReleasedIdentitiesTest {
    private final Client tenant = Server.newTenant();

    @ParameterizedTest
    @ValueSource(strings = {"", "&branch=feature", "&pullRequest=1"})
    void aPackageWithoutAVersionIsFoundAlthoughItHadAFingerprint(String where) {
        byte[] report = SampleReports.trivy(
                Flaw.of("cart", "", "CVE-2099-1", "HIGH"), Flaw.of("cart", "1.0.0", "CVE-2099-2", "HIGH"));
        upload("", report);
        List<String> ids = ids("");
        ids.forEach(id -> allowlist(ServedKind.DEPENDENCY, id));
        assertThat(Server.shared().sql("""
                        update finding_report set fingerprint = 1234, digest = 5678
                        where tenant_id = '%s' and fingerprint is null returning finding_id""".formatted(tenant.tenantId()))).hasSize(1);

        upload(where, report);

        assertThat(ids("&status=open&status=resolved")).containsExactlyInAnyOrderElementsOf(ids);
        assertThat(ids("&status=open")).isEmpty();
        assertThat(ids("&status=fixed")).isEmpty();
    }

    /** Of the masked secrets at one position, 0.1.0 stored only one. */
    @Test
    void aMaskedSecretKeepsItsFindingWhenAnotherOnItsLineGetsOne() {
        upload("", checkov("bbbb"));
        String id = ids("").get(0);
        allowlist(ServedKind.CREDENTIAL, id);

        upload("", checkov("aaaa", "bbbb", "cccc"));
        assertThat(ids("&status=open")).hasSize(2).doesNotContain(id);
        assertThat(ids("&status=open&status=resolved")).hasSize(3).contains(id);
    }

    private static byte[] checkov(String... hashes) {
        String checks =
                Stream.of(hashes).map(hash -> """
                        {"check_id": "CKV_SECRET_6", "check_name": "High Entropy String", "file_path": "/a.env",
                         "file_line_range": [3, 4], "resource": "%s", "check_result": {"result": "FAILED"}}""".formatted(hash.repeat(10))).collect(Collectors.joining(","));
        return """
                {"check_type": "secrets", "results": {"failed_checks": [%s]},
                 "summary": {"passed": 0, "failed": %d, "checkov_version": "3.2.0"}}""".formatted(checks, hashes.length).getBytes(UTF_8);
    }

    private void allowlist(ServedKind kind, String id) {
        TestResponse answer = tenant.post(
                kind.path + "/" + id + "/allowlist",
                Map.of("allowlistReason", "reviewed", "allowlistType", "UserOther"));
        assertThat(answer.status()).as(answer.text()).isIn(200, 204);
    }

    private void upload(String query, byte[] report) {
        tenant.upload("repository=acme/shop" + query, report).ok();
    }

    private List<String> ids(String filter) {
        return Client.texts(tenant.all("/findings?branchScope=all" + filter, "findings"), "id").stream()
                .distinct()
                .toList();
    }
}
