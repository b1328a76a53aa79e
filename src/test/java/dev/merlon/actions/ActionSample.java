package dev.merlon.actions;

import dev.merlon.testing.Client;
import dev.merlon.testing.Route;
import dev.merlon.testing.Sample;
import dev.merlon.testing.Server;
import dev.merlon.testing.TenantFixture;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import tools.jackson.databind.JsonNode;

/** Stores a job as rows, since a real one takes more than a thousand findings. Nothing is queued for it. */
class ActionSample implements Sample {
    @Override
    public void fill(Client admin, Map<String, String> ids) {
        String job = UUID.randomUUID().toString();
        Server.shared().sql("""
                insert into action_job (tenant_id, id, created_at, total, actor_id, actor_name, type, action)
                values ('%1$s', '%2$s', now(), 1, gen_random_uuid(), '%4$s', 'COMMENT', '{}');
                insert into action_target (tenant_id, job_id, number, finding_id, subject_id, ref)
                values ('%1$s', '%2$s', 1, '%3$s', '%3$s', 'b:main');
                insert into decision_undo (tenant_id, undo_id, finding_id, actor_id, created_at, replaced)
                values ('%1$s', '%2$s', '%3$s', gen_random_uuid(), now(), '{}')
                """.formatted(ids.get("tenantId"), job, ids.get("findingId"), TenantFixture.MARK));
        ids.put("actionId", job);

        JsonNode account = admin.post(
                        "/admin/service_accounts", Map.of("name", TenantFixture.MARK, "scopes", List.of("triage")))
                .ok()
                .get("serviceAccount");
        Action.comment(TenantFixture.MARK)
                .on(ids.get("findingId"))
                .send(admin.withToken(account.get("token").asString()))
                .ok();
        admin.delete("/admin/service_accounts?serviceAccountId="
                        + account.get("serviceAccountId").asString())
                .ok();
    }

    @Override
    public String idName(String variable, Route route) {
        return route.pattern().equals("/findings/{findingId}/history") ? "findingId" : null;
    }

    @Override
    public Map<String, Object> body(Route route, TenantFixture holdings) {
        return route.pattern().equals(Action.ROUTE)
                ? Action.comment("new-" + UUID.randomUUID())
                        .with("findingIds", List.of(holdings.id("findingId")))
                        .body()
                : null;
    }
}
