package dev.merlon.notices;

import static dev.merlon.notices.NoticeTextBuilder.count;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.owners.Team;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.findings.query.FindingCriteria;
import dev.merlon.findings.state.FindingIdSet;
import dev.merlon.identity.AccessScope;
import dev.merlon.notices.NoticeFactRepository.SilentStream;
import dev.merlon.notices.messages.NoticeMessage;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** Announces a scan stream that has been silent for the rule's days, and again if it reports and stops once more. */
@Component
class StoppedScanSource implements NoticeSource {
    private final AnnouncementRepository announcements;
    private final NoticeFactRepository facts;
    private final AccessScopeResolver scopes;
    private final TeamService teams;
    private final NoticeTextBuilder text;

    StoppedScanSource(
            AnnouncementRepository announcements,
            NoticeFactRepository facts,
            AccessScopeResolver scopes,
            TeamService teams,
            NoticeTextBuilder text) {
        this.announcements = announcements;
        this.facts = facts;
        this.scopes = scopes;
        this.teams = teams;
        this.text = text;
    }

    @Override
    public Set<RuleType> types() {
        return Set.of(RuleType.SCAN_STOPPED);
    }

    @Override
    public void collect(NoticeRule rule, Instant now, Consumer<Topic> topics) {
        List<SilentStream> silent = find(rule, AccessScope.EVERYTHING, now);
        Set<UUID> fresh = announcements.announce(
                rule.id(), silent.stream().collect(Collectors.toMap(SilentStream::id, SilentStream::scannedAt)));
        if (fresh.isEmpty()) {
            return;
        }
        SetMultimap<UUID, UUID> teamsByRepository = HashMultimap.create();
        for (Team team : teams.findAll()) {
            teams.repositoriesOf(team).forEach(repository -> teamsByRepository.put(repository, team.id()));
        }
        for (SilentStream stream : silent) {
            if (fresh.contains(stream.id())) {
                UUID repositoryId = stream.repositoryId();
                Set<UUID> owners = repositoryId == null ? Set.of() : teamsByRepository.get(repositoryId);
                topics.accept(new Topic(List.of(stream.id()), owners, null, null));
            }
        }
    }

    @Override
    public Optional<NoticeMessage> compose(NoticeRule rule, FindingIdSet itemIds, Audience audience, Instant now) {
        List<SilentStream> streams = find(rule, audience.access(), now).stream()
                .filter(stream -> itemIds.contains(stream.id()))
                .toList();
        if (streams.isEmpty()) {
            return Optional.empty();
        }
        List<NoticeMessage.Item> items = streams.stream()
                .limit(NoticeMessage.MAX_ITEMS)
                .map(stream -> toItem(rule, stream))
                .toList();
        String title = count(streams.size(), "scan has", "scans have") + " stopped";
        String summary =
                "No report has arrived for " + count(rule.definition().period().toDays(), "day", "days") + ".";
        return Optional.of(text.message(rule, title, List.of(summary), items, streams.size()));
    }

    private List<SilentStream> find(NoticeRule rule, AccessScope access, Instant now) {
        FindingCriteria filter = rule.definition().filter();
        AccessScope scope = scopes.narrowToTeams(
                scopes.narrowToRepositories(access, filter.repositoryIds(), filter.repository()), filter.teamIds());
        return facts.findSilentStreams(now.minus(rule.definition().period())).stream()
                .filter(stream -> scope.covers(stream.repositoryId()))
                .filter(stream ->
                        filter.tool().isEmpty() || filter.tool().stream().anyMatch(stream.tool()::equalsIgnoreCase))
                .toList();
    }

    private NoticeMessage.Item toItem(NoticeRule rule, SilentStream stream) {
        return new NoticeMessage.Item(
                text.mask(NoticeTextBuilder.join(stream.tool(), stream.subject())),
                text.mask(NoticeTextBuilder.join(
                        "last report " + NoticeTextBuilder.date(stream.scannedAt()), stream.part())),
                rule.serverUrl() + "/app/repositories/"
                        + (stream.repositoryId() == null ? "scans" : stream.repositoryId()));
    }
}
