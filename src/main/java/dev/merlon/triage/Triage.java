package dev.merlon.triage;

import dev.merlon.assistant.ModelTriages;
import dev.merlon.autofix.AllowlistReviews;
import dev.merlon.catalog.Reaches;
import dev.merlon.findings.Decisions;
import dev.merlon.findings.EvidenceQueries;
import dev.merlon.findings.FindingQueries;
import dev.merlon.platform.Limits;
import dev.merlon.platform.paging.Pager;
import dev.merlon.platform.web.SignedUrls;
import dev.merlon.tenancy.audit.AuditLog;
import dev.merlon.tickets.Tickets;
import org.springframework.stereotype.Component;

/** What the shared routes need, as one bean, so that a kind's routes depend on this alone. */
@Component
public record Triage(
        FindingQueries findings,
        EvidenceQueries evidence,
        Decisions decisions,
        AllowlistReviews reviews,
        Tickets tickets,
        ModelTriages modelTriages,
        Feeds feeds,
        Reaches reaches,
        Pager pager,
        SignedUrls signedUrls,
        AuditLog audit,
        Limits limits) {}
