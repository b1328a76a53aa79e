package dev.merlon.api.sast;

import dev.merlon.actions.TriageBodies.AllowlistBody;
import dev.merlon.api.findings.ApprovalNotice;
import dev.merlon.api.findings.FindingController;
import dev.merlon.api.findings.KindFilter;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.domain.Kind;
import dev.merlon.identity.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/sast/findings")
@Tag(name = "Code review")
class CodeFindingController extends FindingController<CodeFinding, CodeFindingDetail, KindFilter.None> {
    CodeFindingController() {
        super(Kind.CODE, CodeFinding::new, CodeFindingDetail::new);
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
