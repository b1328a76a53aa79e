package dev.merlon.peers;

import static java.util.Objects.requireNonNull;

import dev.merlon.domain.PeerNames;
import dev.merlon.domain.Severity;
import dev.merlon.findings.metrics.StreamCount;
import dev.merlon.findings.metrics.StreamCountRepository;
import dev.merlon.findings.streams.ScanStream;
import dev.merlon.findings.streams.ScanStreamRepository;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.imports.history.ImportReceipt;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.packages.MinimumSeveritySink;
import dev.merlon.peers.PeerImporter.Destination;
import dev.merlon.peers.PeerImporter.Options;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Imports the reports that are sent to DefectDojo's routes. A test is a category of its product's repository. */
@Service
public class ScanUploadService {
    /** Stands for the engagement in the category of a test that closes findings in the whole product. */
    private static final String ANY_ENGAGEMENT = "*";

    /** The ids of an upload, and counts of the findings that its test has or had on the scanned branch. */
    public record Imported(
            int productId, int engagementId, int testId, List<StreamCount> counts, ImportReceipt receipt) {}

    /** The test of an upload, which may not exist yet. */
    private record NamedTest(Destination destination, String product, String engagement, String title, String branch) {}

    private final PeerContextRepository contexts;
    private final PeerImporter importer;
    private final ScanStreamRepository streams;
    private final StreamCountRepository counts;
    private final Clock clock;

    ScanUploadService(
            PeerContextRepository contexts,
            PeerImporter importer,
            ScanStreamRepository streams,
            StreamCountRepository counts,
            Clock clock) {
        this.contexts = contexts;
        this.importer = importer;
        this.streams = streams;
        this.counts = counts;
        this.clock = clock;
    }

    public Imported importScan(Path file, ScanUpload upload, Caller caller) {
        NamedTest test = findTest(upload, importer.accessOf(caller));
        String branchToKeep = upload.isBranchBlank() ? lastBranchOf(test, upload) : test.branch();
        if (upload.isBranchBlank() && !branchToKeep.isEmpty() && upload.closesOldFindings()) {
            throw MerlonException.badField(
                    "branch_tag",
                    "is blank, but the test's last upload named the branch " + Validate.quoted(branchToKeep)
                            + ", so this one could close another branch's findings. Name the scanned branch, or send"
                            + " close_old_findings=false");
        }
        boolean isProductWide = isProductWide(test, upload);
        String category = categoryOf(isProductWide ? ANY_ENGAGEMENT : test.engagement(), test, upload);
        Options options = new Options(
                test.branch(),
                upload.commit(),
                category,
                CleanReportFormat.of(file, upload.scanType()).orElse(null),
                !upload.closesOldFindings(),
                timeOf(upload.scanDate()));
        UnaryOperator<ReportSink> filter = upload.minimumSeverity() == Severity.INFORMATIONAL
                ? UnaryOperator.identity()
                : sink -> new MinimumSeveritySink(sink, upload.minimumSeverity());
        ImportReceipt receipt = importer.importFile(file, test.destination(), options, filter, caller);

        UUID repositoryId = requireNonNull(receipt.repositoryId());
        int productId =
                contexts.findOrCreate(repositoryId, test.product(), "", "", "").id();
        int engagementId = contexts.findOrCreate(repositoryId, test.product(), test.engagement(), "", "")
                .id();
        int testId = contexts.findOrCreate(
                        repositoryId, test.product(), test.engagement(), upload.scanType(), test.title())
                .id();
        contexts.recordUpload(testId, branchToKeep, isProductWide);
        return new Imported(productId, engagementId, testId, count(receipt, category), receipt);
    }

    private NamedTest findTest(ScanUpload upload, AccessScope access) {
        if (upload.testId() != null) {
            PeerContext test = getById("test", upload.testId(), upload, access);
            if (!test.scanType().equals(upload.scanType())) {
                throw MerlonException.badValue(
                        "scan_type", upload.scanType(), "differs from the test's, " + Validate.quoted(test.scanType()));
            }
            if (upload.engagementId() != null) {
                PeerContext engagement = getById("engagement", upload.engagementId(), upload, access);
                if (!engagement.repositoryId().equals(test.repositoryId())
                        || !engagement.engagement().equals(test.engagement())) {
                    throw MerlonException.badField("test", "does not belong to the given engagement");
                }
            }
            return within(test, test.title(), upload.branch().isEmpty() ? test.branch() : upload.branch(), access);
        }
        if (upload.engagementId() != null) {
            PeerContext engagement = getById("engagement", upload.engagementId(), upload, access);
            return within(engagement, upload.title(), upload.branch(), access);
        }
        if (upload.product().isEmpty() || upload.engagement().isEmpty()) {
            throw MerlonException.badField(
                    upload.product().isEmpty() ? "product_name" : "engagement_name",
                    "is required, unless the upload has the id of an engagement or a test");
        }
        Destination destination = importer.destinationOf("product_name", upload.product(), access);
        if (destination.id() == null && !upload.mayCreate()) {
            throw MerlonException.badValue(
                    "product_name",
                    upload.product(),
                    "does not exist or this request may not access it; send auto_create_context=true, or register it"
                            + " as a repository first");
        }
        return new NamedTest(destination, upload.product(), upload.engagement(), upload.title(), upload.branch());
    }

    private String lastBranchOf(NamedTest test, ScanUpload upload) {
        return Optional.ofNullable(test.destination().id())
                .flatMap(
                        repositoryId -> contexts.find(repositoryId, test.engagement(), upload.scanType(), test.title()))
                .map(PeerContext::branch)
                .orElse("");
    }

    private NamedTest within(PeerContext context, String title, String branch, AccessScope access) {
        Destination destination = importer.destinationOf(context.repositoryId(), access);
        return new NamedTest(destination, context.nameKey(), context.engagement(), title, branch);
    }

    private PeerContext getById(String field, int id, ScanUpload upload, AccessScope access) {
        PeerContext context = contexts.findById(id, field.equals("test"))
                .filter(found -> access.covers(found.repositoryId()))
                .orElseThrow(() -> MerlonException.badField(
                        field,
                        id + " does not exist or this request may not access it. An id from DefectDojo works once its"
                                + " server has been migrated; or send product_name and engagement_name"));
        if (!upload.product().isEmpty()
                && !context.repositoryId()
                        .equals(importer.destinationOf("product_name", upload.product(), access)
                                .id())) {
            throw MerlonException.badField(
                    field, "does not belong to the product " + Validate.quoted(upload.product()));
        }
        return context;
    }

    private boolean isProductWide(NamedTest test, ScanUpload upload) {
        UUID repositoryId = test.destination().id();
        Boolean asked = upload.isProductWide();
        if (repositoryId == null) {
            return Boolean.TRUE.equals(asked);
        }
        if (asked == null) {
            return contexts.find(repositoryId, test.engagement(), upload.scanType(), test.title())
                    .filter(PeerContext::isProductWide)
                    .isPresent();
        }
        if (asked) {
            rejectSeparateTests(repositoryId, test, upload);
        }
        return asked;
    }

    /** A scan closes only what its own stream has, so it cannot close what earlier uploads kept in theirs. */
    private void rejectSeparateTests(UUID repositoryId, NamedTest test, ScanUpload upload) {
        String[] categories = contexts.findSeparateTests(repositoryId, upload.scanType(), test.title()).stream()
                .map(other -> categoryOf(other.engagement(), test, upload))
                .toArray(String[]::new);
        List<UUID> separate = streams.findLiveIds(repositoryId, categories);
        if (!separate.isEmpty()) {
            throw MerlonException.badField(
                    "close_old_findings_product_scope",
                    "cannot close the findings of %d streams that were uploaded without it, such as %s. Leave it out, or"
                                    .formatted(separate.size(), separate.get(0))
                            + " retire those with DELETE /imports/streams/{id}");
        }
    }

    private static String categoryOf(String engagement, NamedTest test, ScanUpload upload) {
        return PeerNames.category(engagement, upload.scanType(), test.title(), upload.service());
    }

    /**
     * The date is the sender's, whose day may be the one before or after UTC's. The start of such a day could lie
     * before the stream's last scan, which would make a new scan late.
     */
    private @Nullable Instant timeOf(@Nullable LocalDate date) {
        LocalDate today = LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC);
        if (date != null && date.isAfter(today.plusDays(1))) {
            throw MerlonException.badValue("scan_date", date.toString(), "is in the future");
        }
        if (date == null || !date.isBefore(today)) {
            return null;
        }
        return date.equals(today.minusDays(1))
                ? today.atStartOfDay(ZoneOffset.UTC).toInstant().minusMillis(1)
                : date.atStartOfDay(ZoneOffset.UTC).toInstant();
    }

    private List<StreamCount> count(ImportReceipt receipt, String category) {
        String ref = PeerImporter.refOf(receipt);
        UUID[] own = streams.findLive(requireNonNull(receipt.repositoryId()), ref, category).stream()
                .map(ScanStream::id)
                .toArray(UUID[]::new);
        Stream<UUID> derived = streams.findDerivedFrom(own).stream().map(ScanStream::id);
        return counts.count(Stream.concat(Stream.of(own), derived).toList(), ref, requireNonNull(receipt.id()));
    }
}
