package dev.merlon.api.scpm;

import dev.merlon.actions.TriageBodies.AllowlistBody;
import dev.merlon.api.findings.ApprovalNotice;
import dev.merlon.api.findings.FindingController;
import dev.merlon.api.findings.KindFilter;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.domain.Kind;
import dev.merlon.domain.SupplyChainDetails;
import dev.merlon.identity.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/scpm/findings")
@Tag(name = "Supply chain")
class SupplyChainController
        extends FindingController<SupplyChainFinding, SupplyChainFindingDetail, SupplyChainController.CategoryFilter> {
    record CategoryFilter(List<SupplyChainDetails.Category> category) implements KindFilter {
        @Override
        public List<List<String>> terms() {
            return List.of(category.stream().map(Object::toString).toList());
        }
    }

    SupplyChainController() {
        super(Kind.SUPPLY_CHAIN, SupplyChainFinding::new, SupplyChainFindingDetail::new);
    }

    @Override
    @Operation(
            summary = "Allowlist a finding, on every branch",
            responses = {
                @ApiResponse(responseCode = "200", description = "OK"),
                @ApiResponse(responseCode = "202", description = ApprovalNotice.DESCRIPTION)
            })
    protected ResponseEntity<AllowlistReply> allowlistFinding(
            String findingId, AllowlistBody body, ScopeParameters scope, Caller caller) {
        return allowlist(findingId, body, scope, caller);
    }
}
