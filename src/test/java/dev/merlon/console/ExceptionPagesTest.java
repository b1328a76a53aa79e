package dev.merlon.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.Estate;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.HttpBrowser.Shown;
import dev.merlon.testing.Server;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExceptionPagesTest {
    private final Client admin = Server.newTenant();
    private final Estate estate = new Estate(admin);
    private final HttpBrowser developer = HttpBrowser.as(admin, "developer", estate.pay);
    private final HttpBrowser security = HttpBrowser.as(admin, "security");

    @Test
    void anApprovedRequestAllowlistsItsFindingWhichThenShowsAsExpiring() {
        String path = estate.askForException(
                developer,
                "old-flaw",
                Map.of("expiresAt", Instant.now().plus(Duration.ofDays(20)).toString()));

        assertThat(PageChecks.open(security, "/app/exceptions").text("tbody"))
                .contains("Allowlist until", "acme/shop", "Critical");
        Shown request = PageChecks.open(security, path);
        assertThat(request.text("main"))
                .contains("Behind the <b>VPN</b>", "Accepted risk", "pay/old.py", "old(x)", "1 finding");
        PageChecks.offersNoChange(HttpBrowser.as(admin, "auditor").open(path).isSignedIn());
        developer.postAsScript(path + "/approve", "", HttpBrowser.FORM).refused(403, "approve");

        assertThat(security.submit(request, path + "/approve", "comment", "For now")
                        .text("main"))
                .contains("No request is waiting");
        assertThat(admin.ids("status=open&ruleId=old-flaw")).isEmpty();
        assertThat(developer.open(path).text("main")).contains("Approved by", "For now");
        assertThat(developer.open("/app/exceptions/expiring").text("main")).contains("Nothing expires");
        assertThat(PageChecks.open(developer, "/app/exceptions/expiring?days=30")
                        .text("tbody"))
                .contains("pay/old.py", "in 20 days");
        assertThat(PageChecks.audited(admin, "approve-exception")).hasSize(1);
    }

    @Test
    void aRequestCanBeWithdrawnOrRejectedOnceAndOtherTeamsSeeNone() {
        String first = estate.askForException(developer, "old-flaw", Map.of());
        Shown stale = security.open(first);
        assertThat(developer.submit(developer.open(first), first + "/withdraw").text("tbody"))
                .contains("Withdrawn");
        security.submit(stale, first + "/approve").refused(409, "already withdrawn");

        String second = estate.askForException(developer, "old-flaw", Map.of());
        security.submit(security.load(second + "/reject?comment=Fix+it"), second + "/reject")
                .isSignedIn();
        assertThat(developer.open(second).text("main")).contains("Rejected by", "Fix it");
        assertThat(admin.ids("status=open&ruleId=old-flaw")).hasSize(1);

        HttpBrowser outsider = HttpBrowser.ofNewUser(admin, "outsider@example.com", "developer");
        assertThat(outsider.open("/app/exceptions?show=decided").html().select("tbody tr"))
                .isEmpty();
        outsider.open(second).refused(404, "xception request");
    }
}
