package dev.merlon.advisories;

import dev.merlon.testing.Client;
import dev.merlon.testing.Osv;
import dev.merlon.testing.Route;
import dev.merlon.testing.Sample;
import dev.merlon.testing.SampleReports;
import dev.merlon.testing.SampleReports.Flaw;
import dev.merlon.testing.TenantFixture;
import java.util.Map;

class AdvisorySample implements Sample {
    private static final String ID = "CVE-2096-0001";

    @Override
    public void fill(Client admin, Map<String, String> ids) {
        admin.upload(
                        "repository=" + TenantFixture.REPOSITORY + "&category=advisory",
                        SampleReports.trivyImage("acme/sampled:1", Flaw.of(TenantFixture.MARK, "1.0.0", ID, "Low")))
                .ok();
    }

    @Override
    public String parameter(String name, Route route) {
        return name.equals("advisoryId") ? ID : null;
    }

    @Override
    public Map<String, Object> body(Route route, TenantFixture holdings) {
        return route.toString().equals("PATCH /operator/intel") ? Map.of("downloadsDaily", false) : null;
    }

    /** The record names no package, so that other tests' packages stay unmatched. */
    @Override
    public byte[] binaryUpload(Route route) {
        return route.pattern().equals("/operator/intel/osv") ? Osv.zip(Osv.of("TEST-2096-1")) : null;
    }
}
