package dev.merlon.api.admin.reporting;

import dev.merlon.testing.Client;
import dev.merlon.testing.Route;
import dev.merlon.testing.Sample;
import dev.merlon.testing.TenantFixture;
import java.util.Map;

class ReportingSample implements Sample {
    @Override
    public void fill(Client admin, Map<String, String> ids) {
        // The reporting routes only read data that other samples create.
    }

    @Override
    public Map<String, Object> body(Route route, TenantFixture holdings) {
        return route.pattern().matches("/admin/(findings.*|metrics/overview)") ? Map.of("query", Map.of()) : null;
    }

    @Override
    public String upload(Route route) {
        return switch (route.pattern()) {
            case "/operator/intel/epss" -> "cve,epss,percentile\nCVE-2098-0001,0.5,0.9\n";
            case "/operator/intel/kev" -> "{\"vulnerabilities\": [{\"cveID\": \"CVE-2098-0001\"}]}";
            default -> null;
        };
    }
}
