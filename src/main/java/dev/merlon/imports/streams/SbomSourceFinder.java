package dev.merlon.imports.streams;

import dev.merlon.catalog.Repository;
import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.findings.streams.ScanStream;
import dev.merlon.findings.streams.ScanStreamRepository;
import dev.merlon.infra.errors.ErrorKind;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.inventory.ExportSubject;
import dev.merlon.inventory.PackageListService;
import dev.merlon.inventory.sbom.SbomSource;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.packages.ImageNames;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Picks the lists that make up an SBOM. An image's streams may be of different tags, which must not be mixed. */
@Service
@Transactional(readOnly = true)
public class SbomSourceFinder {
    private static final ContainerImage ANY_VERSION = ImageNames.of(List.of(), "", "");

    private record ImageList(ScanStream stream, ContainerImage image) {}

    private final PackageListService lists;
    private final ScanStreamRepository streams;
    private final StreamStateRepository states;

    SbomSourceFinder(PackageListService lists, ScanStreamRepository streams, StreamStateRepository states) {
        this.lists = lists;
        this.streams = streams;
        this.states = states;
    }

    /**
     * Finds the lists of the subject's branch. For an image, those are the lists of the version that was scanned last.
     *
     * @param reference the image as the caller named it. With a tag or digest, only that version is found
     * @param isBranchGiven if not, a tag or digest is looked for on every branch
     */
    public SbomSource find(ExportSubject subject, @Nullable String reference, boolean isBranchGiven) {
        ContainerImage wanted = reference == null ? ANY_VERSION : ImageNames.of(List.of(reference), "", "");
        boolean isOnAnyBranch = !isBranchGiven && !versionOf(wanted).isEmpty();
        List<ScanStream> found = streams.findAllById(lists.findStreamsOf(subject.subjectId())).stream()
                .filter(stream -> isOnAnyBranch
                        ? stream.pullRequest().isEmpty()
                        : stream.ref().equals(subject.ref()))
                .toList();
        if (!subject.isImage() || found.isEmpty()) {
            return new SbomSource(
                    subject, "", found.stream().map(ScanStream::id).toList());
        }
        List<ImageList> images = found.stream()
                .map(stream ->
                        new ImageList(stream, states.findListedImage(stream).orElse(ANY_VERSION)))
                .toList();
        ImageList latest = images.stream()
                .filter(list -> isVersion(list.image, wanted))
                .max(Comparator.comparing((ImageList list) -> list.stream.scannedAt())
                        .thenComparing(list -> list.stream.importId()))
                .orElseThrow(() -> MerlonException.of(
                        ErrorKind.NOT_FOUND,
                        "no current package list of %s is known to be of %s; leave that out to get the latest"
                                .formatted(subject.name(), Validate.quoted(versionOf(wanted)))));
        return new SbomSource(
                subject,
                versionOf(latest.image),
                images.stream()
                        .filter(list ->
                                list.stream.ref().equals(latest.stream.ref()) && isSame(list.image, latest.image))
                        .map(list -> list.stream.id())
                        .toList());
    }

    /** Returns the lists of a repository's default branch whose folder passes the test, newest first. */
    public List<ScanStream> findOnDefaultBranch(Repository repository, Predicate<String> isFolder) {
        return streams.findAllById(lists.findStreamsOf(repository.id())).stream()
                .filter(stream ->
                        stream.ref().equals("b:" + repository.defaultBranch()) && isFolder.test(stream.path()))
                .sorted(Comparator.comparing(ScanStream::scannedAt).reversed())
                .toList();
    }

    private static boolean isVersion(ContainerImage image, ContainerImage wanted) {
        return wanted.digest().isEmpty()
                ? wanted.tag().isEmpty() || wanted.tag().equals(image.tag())
                : wanted.digest().equals(image.digest());
    }

    /** The tag decides, since one tool gives an image's id as its digest and another the registry's digest. */
    private static boolean isSame(ContainerImage one, ContainerImage other) {
        return versionOf(one).equals(versionOf(other))
                || (!one.digest().isEmpty() && one.digest().equals(other.digest()));
    }

    private static String versionOf(ContainerImage image) {
        return Text.firstNonBlank(image.tag(), image.digest());
    }
}
