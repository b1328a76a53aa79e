package dev.merlon.findings.vex;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.merlon.domain.Kind;
import dev.merlon.domain.packages.Advisory;
import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.domain.packages.Distribution;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.vex.VexProduct;
import dev.merlon.findings.advisories.AdvisoryOccurrence;
import dev.merlon.parsers.packages.DistroPackages;
import dev.merlon.parsers.packages.Ecosystems;
import dev.merlon.parsers.packages.PackageNames;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Finds the statements that are about an advisory in a package. */
final class StatementIndex {
    private final ListMultimap<String, StoredStatement> byAdvisory = ArrayListMultimap.create();

    StatementIndex(Collection<StoredStatement> statements) {
        statements.forEach(statement -> statement.ids().forEach(id -> byAdvisory.put(id, statement)));
    }

    boolean mentions(List<String> ids) {
        return ids.stream().anyMatch(byAdvisory::containsKey);
    }

    /** Returns the matching statements, starting with the one that counts. */
    List<StoredStatement> find(FindingPlace place, AdvisoryOccurrence occurrence) {
        List<String> ids =
                occurrence.vulnerability().ids().map(Advisory::normalize).toList();
        return ids.stream()
                .flatMap(id -> byAdvisory.get(id).stream())
                .distinct()
                .filter(statement -> !Advisory.areDifferentCves(statement.ids(), ids)
                        && statement.scope().covers(place)
                        && matches(statement.product(), place, occurrence))
                .sorted(StoredStatement.PRECEDENCE.reversed())
                .toList();
    }

    /** Whether the statement's name is that of this image, which is given without its tag. */
    static boolean hasName(VexProduct.Image image, String name) {
        return name.equals(image.name()) || (image.isShortName() && name.endsWith("/" + image.name()));
    }

    private static boolean matches(VexProduct product, FindingPlace place, AdvisoryOccurrence occurrence) {
        boolean isImage = place.kind() == Kind.CONTAINER;
        VexProduct.Image image = product.image();
        if ((isImage && product.excludesImages())
                || (image != null
                        && !(isImage
                                && hasName(image, place.subjectName())
                                && isSameBuild(image, occurrence.images())))) {
            return false;
        }
        VexProduct.Component component = product.component();
        PackageVersion reported = occurrence.version();
        if (component == null || !isSamePackage(component, reported)) {
            return product.coversAllPackages();
        }
        if (isOfOtherDistribution(component, occurrence)) {
            return false;
        }
        // A package URL often leaves out the epoch.
        String withoutEpoch = reported.version().substring(reported.version().indexOf(':') + 1);
        return component.includes(reported.ecosystem(), reported.version())
                || component.versions().equals(withoutEpoch);
    }

    /** Distributions patch and configure a package differently, also from one release to the next. */
    private static boolean isOfOtherDistribution(VexProduct.Component component, AdvisoryOccurrence occurrence) {
        Distribution named = component.distribution();
        if (named == null) {
            return false;
        }
        Distribution own = DistroPackages.distributionOf(occurrence.version());
        if (own != null && (named.contradicts(own) || !own.release().isEmpty())) {
            return named.contradicts(own);
        }
        // The package's URL does not tell, so the image's operating system does.
        return occurrence.images().stream()
                .map(image -> Distribution.of(
                        image.distribution().toLowerCase(Locale.ROOT),
                        image.distributionVersion().toLowerCase(Locale.ROOT)))
                .anyMatch(named::contradicts);
    }

    private static boolean isSamePackage(VexProduct.Component component, PackageVersion reported) {
        PackageVersion named = new PackageVersion(component.ecosystem(), component.name(), "", "");
        boolean lacksEcosystem =
                Ecosystems.GENERIC.equals(named.ecosystem()) || Ecosystems.GENERIC.equals(reported.ecosystem());
        return lacksEcosystem
                ? PackageNames.bareName(named).equals(PackageNames.bareName(reported))
                : named.packageKey().equals(reported.packageKey());
    }

    /** Each report that can be compared with the statement must agree with it, and there must be such a report. */
    private static boolean isSameBuild(VexProduct.Image named, List<ContainerImage> reported) {
        if (named.digest().isEmpty() && named.tag().isEmpty()) {
            return true;
        }
        Set<Boolean> agreements = new HashSet<>();
        for (ContainerImage image : reported) {
            if (!named.digest().isEmpty() && !image.digest().isEmpty()) {
                agreements.add(named.digest().equalsIgnoreCase(image.digest()));
            } else if (!named.tag().isEmpty() && !image.tag().isEmpty()) {
                agreements.add(named.tag().equals(image.tag()));
            }
        }
        return agreements.equals(Set.of(true));
    }
}
