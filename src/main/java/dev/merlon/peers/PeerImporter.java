package dev.merlon.peers;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.GitNames;
import dev.merlon.catalog.Platform;
import dev.merlon.catalog.ReportedRepository;
import dev.merlon.catalog.Repository;
import dev.merlon.catalog.RepositoryRegistrar;
import dev.merlon.catalog.RepositoryService;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.domain.PeerNames;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.imports.ImportService;
import dev.merlon.imports.history.ImportReceipt;
import dev.merlon.imports.request.ImportParameters;
import dev.merlon.imports.request.ImportRequest;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.web.ServerUrl;
import dev.merlon.parsers.ReportSink;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** What both peers' uploads share: finding the repository, and calling the ordinary import. */
@Service
class PeerImporter {
    /** The repository of an upload. Without an id, it is still to be registered under this path. */
    record Destination(
            @Nullable UUID id, String path, @Nullable Platform platform) {
        ReportedRepository toReported() {
            return new ReportedRepository(platform, path, null, null, null, null);
        }
    }

    /** The import's parameters that a peer's upload can set. Text that it does not give is empty. */
    record Options(
            String branch,
            String commit,
            String category,
            @Nullable String format,
            boolean isPartial,
            @Nullable Instant scannedAt) {}

    private final PeerNameRepository names;
    private final RepositoryService repositories;
    private final RepositoryRegistrar registrar;
    private final AccessScopeResolver scopes;
    private final ImportService imports;
    private final TransactionTemplate transactions;

    PeerImporter(
            PeerNameRepository names,
            RepositoryService repositories,
            RepositoryRegistrar registrar,
            AccessScopeResolver scopes,
            ImportService imports,
            TransactionTemplate transactions) {
        this.names = names;
        this.repositories = repositories;
        this.registrar = registrar;
        this.scopes = scopes;
        this.imports = imports;
        this.transactions = transactions;
    }

    AccessScope accessOf(Caller caller) {
        return scopes.resolve(caller, ScopeParameters.NONE);
    }

    /** Finds the repository of a project's or a product's name. The field is the one that an error names. */
    Destination destinationOf(String field, String name, AccessScope access) {
        List<UUID> found = names.findRepositories(name, access);
        if (found.size() > 1) {
            throw MerlonException.badValue(
                    field, name, "is a repository on several platforms; use a token that is limited to one of them");
        }
        return found.isEmpty()
                ? new Destination(null, GitNames.repository(field, PeerNames.repository(name)), null)
                : destinationOf(found.get(0), access);
    }

    Destination destinationOf(UUID repositoryId, AccessScope access) {
        Repository repository = repositories.get(repositoryId.toString(), access);
        return new Destination(repository.id(), repository.name(), repository.platform());
    }

    /** Returns the id of the repository, which it registers if need be. The caller must be one who may import there. */
    UUID register(Destination destination, Caller caller) {
        return transactions.execute(status -> {
            Repository repository = registrar.findOrRegister(destination.toReported(), caller);
            registrar.assignNamespace(repository, null);
            return repository.id();
        });
    }

    ImportReceipt importFile(
            Path file, Destination destination, Options options, UnaryOperator<ReportSink> filter, Caller caller) {
        ImportParameters parameters = ImportParameters.ofBranch(
                destination.path(),
                destination.platform(),
                options.branch(),
                options.commit(),
                options.category(),
                options.format(),
                options.isPartial(),
                options.scannedAt());
        ImportRequest request =
                imports.validate(parameters, ScopeParameters.NONE, caller, ServerUrl.ofCurrentRequest());
        return imports.importFiltered(request, file, filter);
    }

    /** Returns the ref that an import scanned. */
    static String refOf(ImportReceipt receipt) {
        return "b:" + requireNonNullElse(receipt.request().branch(), "");
    }
}
