package dev.merlon.peers;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.merlon.domain.PeerNames;
import dev.merlon.domain.scan.Scan;
import dev.merlon.domain.vex.VexStatement;
import dev.merlon.findings.streams.ScanStream;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.imports.AdvisoryAvailability;
import dev.merlon.imports.ScanStreamService;
import dev.merlon.imports.history.ImportReceipt;
import dev.merlon.imports.request.ImportRequest;
import dev.merlon.infra.errors.ErrorKind;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.inventory.PackageListService;
import dev.merlon.parsers.ForwardingReportSink;
import dev.merlon.parsers.ReportSink;
import dev.merlon.peers.PeerImporter.Destination;
import dev.merlon.peers.PeerImporter.Options;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Service;

/** Imports the BOMs and VEX documents that are sent to Dependency-Track's routes. */
@Service
public class BomUploadService {
    private static final String FORMAT = "cyclonedx";

    /** How an upload names its project: by its UUID, or else by name and version. Text that is not given is empty. */
    public record NamedProject(String uuid, String name, String version) {
        public NamedProject {
            if (uuid.isEmpty() && name.isEmpty()) {
                throw MerlonException.badField("projectName", "or project is required");
            }
        }
    }

    public record Uploaded(PeerProject project, ImportReceipt receipt) {}

    private final PeerProjectService projects;
    private final PeerProjectRepository store;
    private final PeerImporter importer;
    private final PackageListService packageLists;
    private final AdvisoryAvailability availability;
    private final ScanStreamService streams;

    BomUploadService(
            PeerProjectService projects,
            PeerProjectRepository store,
            PeerImporter importer,
            PackageListService packageLists,
            AdvisoryAvailability availability,
            ScanStreamService streams) {
        this.projects = projects;
        this.store = store;
        this.importer = importer;
        this.packageLists = packageLists;
        this.availability = availability;
        this.streams = streams;
    }

    /** The project is created only once its BOM has been imported, so a rejected upload leaves nothing behind. */
    public Uploaded importBom(Path file, NamedProject named, boolean mayCreate, boolean isLatest, Caller caller) {
        AccessScope access = importer.accessOf(caller);
        PeerProject known = named.uuid().isEmpty() ? null : getByUuid(named.uuid(), access);
        Destination destination = known == null
                ? importer.destinationOf("projectName", named.name(), access)
                : importer.destinationOf(known.repositoryId(), access);
        if (destination.id() == null && !mayCreate) {
            throw MerlonException.of(
                    ErrorKind.NOT_FOUND,
                    MerlonException.notFound("project", named.name()).getMessage()
                            + "; send autoCreate=true, or register it as a repository first");
        }
        String branch = known == null ? projects.branchOf(destination.id(), named.version()) : known.branch();
        ImportReceipt receipt = importer.importFile(file, destination, optionsFor(branch), BomSink::new, caller);
        PeerProject project = known != null
                ? known
                : projects.findOrCreate(
                        requireNonNull(receipt.repositoryId()),
                        named.name(),
                        named.version(),
                        branch,
                        isLatest,
                        caller);
        replaceEarlierBoms(project, receipt, access, caller);
        return new Uploaded(project, receipt);
    }

    public Uploaded importVex(Path file, NamedProject named, Caller caller) {
        AccessScope access = importer.accessOf(caller);
        PeerProject project = named.uuid().isEmpty()
                ? projects.lookUp(named.name(), named.version(), access)
                : getByUuid(named.uuid(), access);
        if (!ImportRequest.mayStateVex(caller)) {
            throw MerlonException.forbidden(ImportRequest.VEX_NEEDS_MORE);
        }
        Destination destination = importer.destinationOf(project.repositoryId(), access);
        return new Uploaded(
                project, importer.importFile(file, destination, optionsFor(project.branch()), VexSink::new, caller));
    }

    private PeerProject getByUuid(String uuid, AccessScope access) {
        try {
            return projects.get(uuid, access);
        } catch (MerlonException unknown) {
            throw MerlonException.of(
                    unknown.kind(),
                    unknown.getMessage() + ". A UUID from Dependency-Track works once its server has been migrated;"
                            + " or send projectName and projectVersion");
        }
    }

    private static Options optionsFor(String branch) {
        return new Options(branch, "", PeerNames.BOM_CATEGORY, FORMAT, false, null);
    }

    /**
     * A project has one BOM. If another generator wrote the new one, or it names another application, it has started a
     * new stream, and the earlier stream would keep its findings open. A late or empty BOM replaces nothing.
     */
    private void replaceEarlierBoms(PeerProject project, ImportReceipt receipt, AccessScope access, Caller caller) {
        UUID importId = requireNonNull(receipt.id());
        int packages = requireNonNullElse(receipt.counts().packages(), 0);
        List<ScanStream> live = projects.liveStreamsOf(project);
        if (packages == 0 || live.stream().noneMatch(stream -> stream.importId().equals(importId))) {
            return;
        }
        // A BOM with vulnerabilities of its own has been checked by the tool that wrote it.
        boolean isUnchecked = requireNonNullElse(receipt.counts().unchecked(), 0) > 0
                && receipt.counts().results() == 0
                && live.stream()
                        .filter(stream -> stream.importId().equals(importId))
                        .noneMatch(stream -> availability.canCheckAny(stream.id()));
        store.recordImport(
                project.id(), packages, isUnchecked, receipt.request().createdAt());
        live.stream()
                .filter(stream -> stream.importId().compareTo(importId) < 0)
                .filter(stream -> packageLists.findStreamsOf(stream.subjectId()).contains(stream.id()))
                .forEach(stream -> streams.retire(stream.id().toString(), access, caller));
    }

    /** Rejects a VEX document, which would otherwise pass for a BOM that was uploaded. */
    private static final class BomSink extends ForwardingReportSink {
        BomSink(ReportSink sink) {
            super(sink);
        }

        @Override
        public void addStatements(List<VexStatement> statements) {
            throw MerlonException.badField(
                    "bom", "has vulnerabilities and no components, so it is a VEX document; send it to /api/v1/vex");
        }
    }

    /** Lets a document make decisions, and nothing else. */
    private static final class VexSink extends ForwardingReportSink {
        VexSink(ReportSink sink) {
            super(sink);
        }

        @Override
        public List<VexStatement> findStatementsWithoutFinding() {
            return List.of();
        }

        @Override
        public Results startScan(Scan scan) {
            throw MerlonException.badField(
                    "vex",
                    "must have vulnerabilities and no components. Send a BOM with its analyses to /api/v1/bom, where"
                            + " they suppress its findings");
        }
    }
}
