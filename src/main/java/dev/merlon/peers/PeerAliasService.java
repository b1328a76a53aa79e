package dev.merlon.peers;

import dev.merlon.catalog.GitNames;
import dev.merlon.domain.Ids;
import dev.merlon.domain.PeerNames;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.peers.PeerAliases.EngagementAlias;
import dev.merlon.peers.PeerAliases.ProjectAlias;
import dev.merlon.peers.PeerAliases.TestAlias;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Lets CI jobs go on using the ids of the server that Merlon replaces. */
@Service
public class PeerAliasService {
    private static final int MAX_ENTRIES = 1000;

    private final PeerImporter importer;
    private final PeerProjectService projects;
    private final PeerProjectRepository projectStore;
    private final PeerContextRepository contexts;

    PeerAliasService(
            PeerImporter importer,
            PeerProjectService projects,
            PeerProjectRepository projectStore,
            PeerContextRepository contexts) {
        this.importer = importer;
        this.projects = projects;
        this.projectStore = projectStore;
        this.contexts = contexts;
    }

    /**
     * Validates all entries, and then stores each, along with its repository. It is safe to repeat. Call it outside a
     * transaction. Returns the number of entries.
     */
    public int register(PeerAliases aliases, Caller caller) {
        // A limited token could claim another project's id, and so receive its uploads.
        caller.requireWholeTenant("register another server's ids");
        List<Runnable> writes = new ArrayList<>();
        Validate.list("projects", aliases.projects(), MAX_ENTRIES).forEach(each -> writes.add(prepare(each, caller)));
        Validate.list("engagements", aliases.engagements(), MAX_ENTRIES)
                .forEach(each -> writes.add(prepare(each, caller)));
        Validate.list("tests", aliases.tests(), MAX_ENTRIES).forEach(each -> writes.add(prepare(each, caller)));
        writes.forEach(Runnable::run);
        return writes.size();
    }

    private Runnable prepare(ProjectAlias alias, Caller caller) {
        String uuid = Validate.name("projects.uuid", alias.uuid(), 100);
        UUID formerId =
                Ids.parse(uuid).orElseThrow(() -> MerlonException.badValue("projects.uuid", uuid, "is no UUID"));
        String name = repositoryName("projects.name", alias.name());
        String version = Validate.optionalName("projects.version", alias.version(), PeerProjectService.MAX_NAME_LENGTH);
        GitNames.branch("projects.version", version);
        boolean isLatest = Boolean.TRUE.equals(alias.isLatest());
        return () -> {
            UUID repositoryId = register("projects.name", name, caller);
            PeerProject project = projects.findOrCreate(
                    repositoryId, name, version, projects.branchOf(repositoryId, version), isLatest, caller);
            projectStore.setFormerId(project.id(), formerId);
        };
    }

    private Runnable prepare(EngagementAlias alias, Caller caller) {
        int formerId = formerId("engagements.id", alias.id());
        String product = repositoryName("engagements.productName", alias.productName());
        String name = Validate.name("engagements.name", alias.name(), ScanUpload.MAX_ENGAGEMENT_LENGTH);
        return () -> {
            UUID repositoryId = register("engagements.productName", product, caller);
            contexts.setFormerId(contexts.findOrCreate(repositoryId, product, name, "", ""), formerId);
        };
    }

    private Runnable prepare(TestAlias alias, Caller caller) {
        int formerId = formerId("tests.id", alias.id());
        String product = repositoryName("tests.productName", alias.productName());
        String engagement =
                Validate.name("tests.engagementName", alias.engagementName(), ScanUpload.MAX_ENGAGEMENT_LENGTH);
        String scanType = Validate.name("tests.scanType", alias.scanType(), ScanUpload.MAX_SCAN_TYPE_LENGTH);
        String title = Validate.optionalName("tests.title", alias.title(), ScanUpload.MAX_TITLE_LENGTH);
        String branch = GitNames.branch("tests.branch", alias.branch());
        return () -> {
            UUID repositoryId = register("tests.productName", product, caller);
            PeerContext test = contexts.findOrCreate(repositoryId, product, engagement, scanType, title);
            contexts.setFormerId(test, formerId);
            if (test.branch().isEmpty()) {
                contexts.recordUpload(test.id(), branch, test.isProductWide());
            }
        };
    }

    private UUID register(String field, String name, Caller caller) {
        return importer.register(importer.destinationOf(field, name, AccessScope.EVERYTHING), caller);
    }

    private static String repositoryName(String field, @Nullable String given) {
        String name = Validate.name(field, given, PeerProjectService.MAX_NAME_LENGTH);
        GitNames.repository(field, PeerNames.repository(name));
        return name;
    }

    private static int formerId(String field, @Nullable Long given) {
        long id = Validate.required(field, given);
        if (id < 1 || id >= PeerContextRepository.FIRST_ID) {
            throw MerlonException.badValue(
                    field, Long.toString(id), "must be from 1 to " + (PeerContextRepository.FIRST_ID - 1));
        }
        return (int) id;
    }
}
