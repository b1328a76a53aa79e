package dev.merlon.imports.migration;

import dev.merlon.testing.Client;
import dev.merlon.testing.Dojo;
import dev.merlon.testing.Sample;
import dev.merlon.testing.TenantFixture;
import java.util.Map;

class MigrationSample implements Sample {
    @Override
    public void fill(Client admin, Map<String, String> ids) {
        Dojo finding = Dojo.of(1, "Pen Test", "Migrated " + TenantFixture.MARK).closedAt("2024-04-01T00:00:00Z");
        admin.upload("repository=" + TenantFixture.REPOSITORY, Dojo.page(finding))
                .ok();
    }
}
