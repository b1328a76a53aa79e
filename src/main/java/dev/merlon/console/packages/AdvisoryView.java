package dev.merlon.console.packages;

import dev.merlon.advisories.matching.AdvisoryReport;
import dev.merlon.console.Display;
import dev.merlon.console.Link;
import dev.merlon.domain.Kind;
import dev.merlon.domain.packages.Vulnerability;
import dev.merlon.domain.versions.AffectedVersions;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * One advisory, and where it is.
 *
 * @param ofScanner what a scanner says of it; null if a loaded record describes it
 * @param ids those under which its findings are counted
 */
public record AdvisoryView(
        AdvisoryReport report, @Nullable Vulnerability ofScanner, List<String> ids, long openFindings) {
    private static final int MAX_REFERENCES = 10;

    /** An affected package in a repository or an image. */
    public record Place(@Nullable UUID repositoryId, String name, String detail, AdvisoryReport.AffectedUse use) {}

    public static String urlOf(String id) {
        return Link.to(AdvisoryPageController.PATH).slash(id).url();
    }

    /** The open findings that have an advisory with any of the ids. */
    public static Link findingsOf(List<String> ids) {
        return Link.FINDINGS.withAll("cve", ids).withAll("kind", List.of(Kind.DEPENDENCY, Kind.CONTAINER));
    }

    /** For example, "from 2.0 to before 2.15". */
    public static String versionsOf(AdvisoryReport.PackageRanges affected) {
        String listed = affected.versions().isEmpty() || !affected.ranges().isEmpty()
                ? ""
                : StringUtils.abbreviate(String.join(", ", affected.versions()), 120);
        return listed + affected.ranges().stream().map(AdvisoryView::describe).collect(Collectors.joining("; "));
    }

    public String decideUrl() {
        return Link.to("/app/findings/actions/new")
                .with("action", "allowlist")
                .with("advisory", report.id())
                .withAll("kind", List.of(Kind.DEPENDENCY, Kind.CONTAINER))
                .with("all", true)
                .url();
    }

    public Vulnerability.AdvisoryDetails details() {
        return ofScanner != null && ofScanner.account() != null
                ? ofScanner.account()
                : new Vulnerability.AdvisoryDetails(
                        report.summary(), report.details(), "", report.references(), report.cvss(), null, null, null);
    }

    public List<String> aliases() {
        return Stream.concat(
                        report.aliases().stream(), Stream.ofNullable(ofScanner).flatMap(Vulnerability::ids))
                .filter(id -> !id.equalsIgnoreCase(report.id()))
                .distinct()
                .toList();
    }

    public List<String> references() {
        return details().references().stream()
                .filter(Display::isWebUrl)
                .limit(MAX_REFERENCES)
                .toList();
    }

    public boolean isExploited() {
        return Boolean.TRUE.equals(report.isExploited() == null ? details().knownExploited() : report.isExploited());
    }

    /** The EPSS score as a percentage, or empty text. */
    public String chanceOfExploitation() {
        Double epss = report.epss() == null ? details().epss() : report.epss();
        return epss == null
                ? ""
                : String.format(Locale.ENGLISH, "%.2f%% chance of exploitation in the next 30 days", 100 * epss);
    }

    public List<Place> places() {
        return Stream.concat(
                        report.repositories().stream()
                                .flatMap(repository -> repository.packages().stream()
                                        .map(use ->
                                                new Place(repository.id(), repository.name(), use.manifest(), use))),
                        report.images().stream()
                                .flatMap(image -> image.packages().stream()
                                        .map(use -> new Place(
                                                null,
                                                image.name() + (image.tag().isEmpty() ? "" : ":" + image.tag()),
                                                Display.joined("Image", image.repository()),
                                                use))))
                .toList();
    }

    private static String describe(AffectedVersions.Interval range) {
        String end = range.fixed() != null
                ? "before " + range.fixed()
                : range.lastAffected() != null ? "up to " + range.lastAffected() : "";
        if (range.introduced().equals("0")) {
            return end.isEmpty() ? "all" : end;
        }
        return "from " + range.introduced() + (end.isEmpty() ? "" : ", " + end);
    }
}
