package dev.merlon.findings.vex;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.vex.VexProduct;
import dev.merlon.domain.vex.VexStatement;
import dev.merlon.inventory.PackageListService;
import dev.merlon.parsers.packages.DistroPackages;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Service;

/** Finds the packages that CycloneDX statements name only by their {@code bom-ref} in an SBOM that was imported. */
@Service
class SbomRefResolver {
    private final VexFindingRepository streams;
    private final PackageListService packageLists;

    SbomRefResolver(VexFindingRepository streams, PackageListService packageLists) {
        this.streams = streams;
        this.packageLists = packageLists;
    }

    /** Returns the statements with their packages, without those whose ref means no package or several. */
    List<VexStatement> resolve(List<VexStatement> statements, List<UUID> subjects) {
        Set<String> wanted = statements.stream()
                .flatMap(statement -> Stream.ofNullable(statement.product().component()))
                .filter(VexProduct.Component::needsSbom)
                .map(VexProduct.Component::name)
                .collect(Collectors.toSet());
        if (wanted.isEmpty()) {
            return statements;
        }
        SetMultimap<String, VexProduct.Component> byRef = HashMultimap.create();
        for (UUID stream : streams.findMainStreams(subjects)) {
            packageLists.forEachPackage(stream, listed -> {
                PackageVersion version = listed.version();
                if (wanted.contains(listed.bomRef())) {
                    byRef.put(
                            listed.bomRef(),
                            new VexProduct.Component(
                                    version.ecosystem(),
                                    version.name(),
                                    version.version(),
                                    DistroPackages.distributionOf(version)));
                }
            });
        }
        return statements.stream()
                .flatMap(statement -> resolve(statement, byRef).stream())
                .toList();
    }

    private static Optional<VexStatement> resolve(
            VexStatement statement, SetMultimap<String, VexProduct.Component> byRef) {
        VexProduct product = statement.product();
        VexProduct.Component ref = product.component();
        if (ref == null || !ref.needsSbom()) {
            return Optional.of(statement);
        }
        Set<VexProduct.Component> found = byRef.get(ref.name());
        if (found.size() != 1) {
            return Optional.empty();
        }
        VexProduct.Component listed = found.iterator().next();
        VexProduct.Component component = ref.versions().isEmpty() ? listed : listed.withVersions(ref.versions());
        return Optional.of(new VexStatement(
                statement.ids(),
                new VexProduct(product.image(), component, false, product.excludesImages()),
                statement.status(),
                statement.justification(),
                statement.detail(),
                statement.times()));
    }
}
