package dev.merlon.program.campaigns;

import dev.merlon.catalog.ScopeParameters;
import dev.merlon.catalog.owners.Team;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.program.sync.ProjectionRunner;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Creates, changes and reads campaigns. */
@Service
public class CampaignService {
    /** Equals the limit on a ticket's campaign title. */
    public static final int MAX_TITLE_LENGTH = 255;

    /** Limited because every campaign is re-evaluated after every import. */
    private static final int MAX_CAMPAIGNS = 1000;

    /** A campaign's summary in the strategy, counted within an access scope. */
    @Schema(name = "CampaignOutline")
    public record Overview(
            UUID id,
            String title,
            String status,
            Instant startDate,
            @Nullable Instant endDate,
            long findingsCount,
            long findingsResolvedCount,
            int progress) {}

    /** A campaign with one page of its members. */
    public record Detail(CampaignRecord campaign, Page<CampaignMember> members) {}

    private final CampaignRepository repository;
    private final MembershipProjection membership;
    private final MemberRepository members;
    private final TeamService teams;
    private final Clock clock;
    private final ProjectionRunner projections;

    CampaignService(
            CampaignRepository repository,
            MembershipProjection membership,
            MemberRepository members,
            TeamService teams,
            Clock clock,
            ProjectionRunner projections) {
        this.repository = repository;
        this.membership = membership;
        this.members = members;
        this.teams = teams;
        this.clock = clock;
        this.projections = projections;
    }

    public CampaignReply create(CampaignSettings settings, ScopeParameters scope, AccessScope access) {
        settings.rejectEmptySelection();
        return projections.write(() -> createLocked(settings, "", null, scope, access));
    }

    /**
     * Creates a campaign and adds the findings that match. Call it inside {@link ProjectionRunner#write}.
     *
     * @param defaultTitle used if the settings have no title; empty if they must have one
     * @param investigationId if not null, only the findings of that investigation join
     */
    public CampaignReply createLocked(
            CampaignSettings settings,
            String defaultTitle,
            @Nullable UUID investigationId,
            ScopeParameters scope,
            AccessScope access) {
        Instant now = clock.instant();
        Campaign campaign =
                settings.applyTo(Campaign.blank(defaultTitle, investigationId, scope, now), teams.findAll(), now, now);
        if (repository.findAll(AccessScope.EVERYTHING).size() >= MAX_CAMPAIGNS) {
            throw MerlonException.conflict("a tenant may have " + MAX_CAMPAIGNS + " campaigns; delete a finished one");
        }
        repository.save(campaign);
        membership.addMatches(campaign);
        return new CampaignReply(campaign.id(), toRecord(campaign, access, true));
    }

    public Page<CampaignRecord> page(@Nullable Boolean isActive, Caller caller, AccessScope access, PageRequest page) {
        return projections.read(() -> repository
                .page(isActive, access, page)
                .map(campaign -> toRecord(campaign, access, !caller.isLimited())));
    }

    public CampaignRecord get(String id, Caller caller, AccessScope access) {
        return projections.read(() -> toRecord(repository.get(id, access), access, !caller.isLimited()));
    }

    public Detail get(
            String id, List<CampaignMember.Status> statuses, Caller caller, AccessScope access, PageRequest page) {
        return projections.read(() -> {
            Campaign campaign = repository.get(id, access);
            return new Detail(
                    toRecord(campaign, access, !caller.isLimited()),
                    members.page(campaign.id(), null, statuses, access, page));
        });
    }

    public Page<UUID> findingIds(
            String id, List<CampaignMember.Status> statuses, AccessScope access, PageRequest page) {
        return projections.read(() -> members.page(repository.get(id, access).id(), null, statuses, access, page)
                .map(CampaignMember::findingId));
    }

    public CampaignReply update(String id, CampaignSettings settings, AccessScope access) {
        return projections.write(() -> {
            Campaign campaign = applyChanges(repository.get(id, access), settings);
            return new CampaignReply(campaign.id(), toRecord(campaign, access, true));
        });
    }

    private Campaign applyChanges(Campaign before, CampaignSettings settings) {
        List<Team> allTeams = teams.findAll();
        Instant now = clock.instant();
        if (settings.applyTo(before, allTeams, now, before.updatedAt()).equals(before)) {
            return before;
        }

        Campaign after = settings.applyTo(before, allTeams, now, now);
        repository.save(after);
        boolean criteriaChanged = !after.criteria().equals(before.criteria());
        if (criteriaChanged) {
            membership.removeNonMatching(after);
        }
        if (criteriaChanged || (after.acceptsMembers(now) && !before.acceptsMembers(now))) {
            membership.addMatches(after);
        }
        if (after.isActive() && !before.isActive()) {
            membership.addMissingItems(after);
        }
        return after;
    }

    public void delete(String id, AccessScope access) {
        projections.write(() -> {
            repository.delete(repository.get(id, access).id());
            return id;
        });
    }

    /** Lists the campaigns whose start and end dates pass the filter, earliest first. Call it in a transaction. */
    public List<Overview> overviews(BiPredicate<Instant, @Nullable Instant> filter, AccessScope access) {
        return repository.findAll(access).stream()
                .filter(campaign -> filter.test(campaign.startDate(), campaign.endDate()))
                .sorted(Comparator.comparing(Campaign::startDate).thenComparing(Campaign::id))
                .map(campaign -> toRecord(campaign, access, false))
                .map(campaign -> new Overview(
                        campaign.id(),
                        campaign.title(),
                        campaign.status().name(),
                        campaign.startDate(),
                        campaign.endDate(),
                        campaign.metrics().findingsAnalysis().findingsCount(),
                        campaign.metrics().findingsAnalysis().findingsResolvedCount(),
                        campaign.progress()))
                .toList();
    }

    /** Lists the campaigns that were started from an investigation. Call it in a transaction. */
    public List<Campaign> findByInvestigation(UUID investigationId, AccessScope access) {
        return repository.findAll(access).stream()
                .filter(campaign -> investigationId.equals(campaign.criteria().threatInvestigationId()))
                .toList();
    }

    /** Pass false for a token that is limited to repositories: the criteria may name others. */
    private CampaignRecord toRecord(Campaign campaign, AccessScope access, boolean withNames) {
        CampaignMetrics metrics = members.metrics(campaign.id(), access);
        CampaignMetrics.Counts counts = metrics.findingsAnalysis();
        return new CampaignRecord(
                campaign.id(),
                campaign.title(),
                campaign.summary(),
                campaign.description(),
                campaign.generatedReasoning(),
                campaign.owner(),
                campaign.isActive(),
                campaign.status(counts.findingsCount(), counts.findingsResolvedCount(), clock.instant()),
                counts.progress(),
                campaign.startDate(),
                campaign.endDate(),
                withNames ? campaign.criteria() : campaign.criteria().withoutNames(),
                metrics,
                campaign.createdAt(),
                campaign.updatedAt());
    }
}
