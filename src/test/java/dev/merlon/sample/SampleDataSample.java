package dev.merlon.sample;

import dev.merlon.testing.Client;
import dev.merlon.testing.Sample;
import dev.merlon.testing.Server;
import java.util.Map;

/** Stores only the row that says that the sample is loaded, since loading it takes seconds. */
class SampleDataSample implements Sample {
    @Override
    public void fill(Client admin, Map<String, String> ids) {
        Server.shared()
                .sql("insert into sample_data (tenant_id, steps_done) values ('%s', 1000)"
                        .formatted(ids.get("tenantId")));
    }
}
