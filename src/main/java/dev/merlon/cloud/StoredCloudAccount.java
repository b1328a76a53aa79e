package dev.merlon.cloud;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.merlon.domain.cloud.CloudAccount;
import dev.merlon.domain.cloud.CloudProvider;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A cloud account that has sent its inventory, or that another tool's audit report names. */
@Schema(name = "CloudAccount")
public record StoredCloudAccount(
        String accountId,
        String accountName,
        @Nullable CloudProvider cloudProvider,

        @Schema(description = "The number of resources in the stored inventory")
        int resourceCount,

        @Schema(description = "Absent while the account has sent no inventory") @Nullable
        Instant lastRefreshedAt,

        @Nullable UUID lastScanId,
        CloudScan.@Nullable Status lastScanStatus,
        @JsonIgnore boolean isSample) {

    public CloudAccount account() {
        return new CloudAccount(cloudProvider, accountId, accountName);
    }
}
