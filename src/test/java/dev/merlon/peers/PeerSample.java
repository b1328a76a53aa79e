package dev.merlon.peers;

import dev.merlon.domain.Ids;
import dev.merlon.testing.Client;
import dev.merlon.testing.Route;
import dev.merlon.testing.Sample;
import dev.merlon.testing.SampleReports;
import dev.merlon.testing.TenantFixture;
import java.util.List;
import java.util.Map;
import java.util.UUID;

class PeerSample implements Sample {
    @Override
    public void fill(Client admin, Map<String, String> ids) {
        admin.post("/imports/aliases", aliases()).ok();
        admin.upload(
                        "repository=" + TenantFixture.REPOSITORY + "&path=lib",
                        SampleReports.sbom(TenantFixture.MARK, List.of("npm/" + TenantFixture.MARK + "@1.0.0"), ""))
                .ok();
        ids.put("folderId", Ids.ofProject(ids.get("repositoryId"), "lib").toString());
    }

    @Override
    public String idName(String variable, Route route) {
        return variable.equals("projectId") && route.pattern().startsWith("/context/sboms/") ? "folderId" : null;
    }

    @Override
    public Map<String, Object> body(Route route, TenantFixture holdings) {
        return route.pattern().equals("/imports/aliases") ? aliases() : null;
    }

    private static Map<String, Object> aliases() {
        return Map.of(
                "projects",
                List.of(Map.of("uuid", new UUID(1, 1).toString(), "name", TenantFixture.REPOSITORY)),
                "engagements",
                List.of(Map.of("id", 1, "productName", TenantFixture.REPOSITORY, "name", "ci")));
    }
}
