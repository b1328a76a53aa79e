package dev.merlon.parsers.trivy;

import com.google.common.collect.Sets;
import dev.merlon.domain.cloud.CloudResource;
import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.parsers.ReportException;
import dev.merlon.parsers.cloud.AuditedResources;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.JsonCursor;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.packages.ImageNames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The first pass over a Kubernetes report. It collects resources and targets, whose names may follow the findings. */
final class TrivyClusterReport {
    private static final long MAX_BYTES = 192L << 20;
    private static final int TARGET_BYTES = 200;
    /** The fields that list resources. {@code --report summary} uses the second, and early releases the last two. */
    private static final Set<String> LISTS = Set.of("Resources", "Findings", "Vulnerabilities", "Misconfigurations");

    private static final Set<String> TOP_LEVEL = Sets.union(LISTS, Set.of("SchemaVersion", "ClusterName"));
    private static final Set<String> RESOURCE_FIELDS = Set.of("Namespace", "Kind", "Name", "Error");
    private static final Set<String> TARGET_FIELDS = Set.of("Target", "Class", "Type", "MisconfSummary");
    private static final Set<String> IMAGE_FIELDS = Set.of("RepoTags", "RepoDigests");
    private static final Set<String> IMAGE_LISTS = Set.of("Vulnerabilities", "Secrets");

    private final List<ResourceTarget> targets = new ArrayList<>();
    private final Set<CloudResource> resources = new LinkedHashSet<>();
    private final Set<CloudResource> unchecked = new HashSet<>();
    private final Set<CloudResource> checked = new HashSet<>();
    private final String name;
    private boolean hasErrors;
    private long entries;

    /**
     * One element of a resource's {@code Results}.
     *
     * @param image null if the target is the resource's own manifest
     * @param listsPackages whether the target is an operating system or a list of libraries, not a file with secrets
     * @param passes the number of checks that Trivy says passed
     */
    record ResourceTarget(
            CloudResource resource,
            TrivyTarget target,
            @Nullable ContainerImage image,
            boolean listsPackages,
            int passes) {}

    private record TargetHeader(Json fields, boolean isInImage, boolean listsPackages) {}

    TrivyClusterReport(ReportFile file) {
        Json fields = forEachResource(file, this::readResource);
        if (!Set.of(0, 2).contains(fields.has("SchemaVersion") ? fields.index("SchemaVersion") : 0)) {
            throw ReportException.malformed("the Trivy report's SchemaVersion is not 2, the only one known");
        }
        name = fields.text("ClusterName");
    }

    static boolean recognises(FileSignature signature) {
        boolean hasResource = LISTS.stream().anyMatch(list -> signature.hasAll(list + "[].Kind", list + "[].Name"));
        boolean isEmpty = LISTS.stream().allMatch(list -> !signature.has(list + "[]") || signature.isEmpty(list));
        return signature.has("ClusterName") && (hasResource || (isEmpty && signature.hasOnly(TOP_LEVEL)));
    }

    /** Enters each resource, which the action must read to its end, and returns the other top-level fields. */
    static Json forEachResource(ReportFile file, BiConsumer<JsonCursor, String> inResourceOfList) {
        return file.fields((field, cursor) -> {
            if (LISTS.contains(TrivyFieldNames.checkedName(cursor))) {
                forEachObject(cursor, () -> inResourceOfList.accept(cursor, field));
                return false;
            }
            return TOP_LEVEL.contains(field);
        });
    }

    static void forEachObject(JsonCursor cursor, Runnable inObject) {
        cursor.forEachResult(() -> {
            cursor.requireObject("each of Trivy's resources and results must be a JSON object");
            inObject.run();
        });
    }

    String name() {
        return name;
    }

    /** Returns the targets in the file's order. */
    List<ResourceTarget> targets() {
        return targets;
    }

    Set<CloudResource> resources() {
        return resources;
    }

    boolean hasErrors() {
        return hasErrors;
    }

    /** Returns the kinds whose manifests were checked. A scan for only vulnerabilities or secrets has none. */
    Set<String> checkedKinds() {
        return checked.stream().map(CloudResource::type).collect(Collectors.toSet());
    }

    /** Whether the manifest was not checked. An error alone is no proof: it may mean that an image was not pulled. */
    boolean failedToScan(CloudResource resource) {
        return unchecked.contains(resource) && !checked.contains(resource);
    }

    private void readResource(JsonCursor cursor, String list) {
        List<TargetHeader> headers = new ArrayList<>();
        List<Json> images = new ArrayList<>();
        Json fields = cursor.remainingFields(field -> {
            switch (TrivyFieldNames.checkedName(cursor)) {
                case "Results" -> forEachObject(cursor, () -> addCounted(cursor, headers, readHeader(cursor)));
                case "Metadata" ->
                    cursor.forEach(() -> addCounted(cursor, images, cursor.fields(IMAGE_FIELDS::contains)));
                default -> {}
            }
            return RESOURCE_FIELDS.contains(field);
        });
        String kind = fields.text("Kind");
        String own = fields.text("Name");
        if (kind.isBlank() && own.isBlank()) {
            throw cursor.malformed("a resource in Trivy's report has neither Kind nor Name");
        }
        String reference = Stream.of(fields.text("Namespace"), kind, own)
                .filter(part -> !part.isBlank())
                .collect(Collectors.joining("/"));
        CloudResource resource = AuditedResources.of(reference, own, own, kind, fields.text("Namespace"), false);
        addCounted(cursor, resources, resource);
        if (!fields.text("Error").isBlank()) {
            hasErrors = true;
            if (!list.equals("Vulnerabilities")) {
                unchecked.add(resource);
            }
        }
        addTargets(resource, headers, images);
    }

    private static TargetHeader readHeader(JsonCursor cursor) {
        Set<String> lists = new HashSet<>();
        Json fields = cursor.remainingFields(field -> {
            if (IMAGE_LISTS.contains(TrivyFieldNames.checkedName(cursor)) && !cursor.isNull()) {
                lists.add(field);
            }
            return TARGET_FIELDS.contains(field);
        });
        String group = fields.text("Class");
        boolean listsPackages = lists.contains("Vulnerabilities") || group.endsWith("-pkgs");
        return new TargetHeader(fields, listsPackages || !lists.isEmpty() || group.equals("secret"), listsPackages);
    }

    /** Only an operating system's target names its image. The targets that follow it belong to the same image. */
    private void addTargets(CloudResource resource, List<TargetHeader> headers, List<Json> metadata) {
        List<Json> images =
                metadata.stream().filter(entry -> !entry.fields().isEmpty()).toList();
        List<String> references = images.size() == 1 ? images.get(0).textsOf("RepoTags", "RepoDigests") : List.of();
        ContainerImage image = withFallbackName(ImageNames.of(references, "", ""), resource);
        for (TargetHeader header : headers) {
            Json fields = header.fields();
            Matcher system = TrivyHeader.OPERATING_SYSTEM.matcher(fields.text("Target"));
            if (header.isInImage() && Set.of("", "os-pkgs").contains(fields.text("Class")) && system.matches()) {
                List<String> all = Stream.concat(Stream.of(system.group(1)), references.stream())
                        .toList();
                image = withFallbackName(ImageNames.of(all, system.group(2), system.group(3)), resource);
            } else if (!header.isInImage()) {
                checked.add(resource);
            }
            targets.add(new ResourceTarget(
                    resource,
                    new TrivyTarget(fields.text("Target"), fields.text("Type")),
                    header.isInImage() ? image : null,
                    header.listsPackages(),
                    fields.get("MisconfSummary").intOrZero("Successes")));
        }
    }

    /** Names an image after its workload if the report gives it no name. */
    static ContainerImage withFallbackName(ContainerImage image, CloudResource workload) {
        return image.path().isEmpty()
                ? new ContainerImage(
                        "", workload.reference(), "", image.digest(), image.distribution(), image.distributionVersion())
                : image;
    }

    private <T> void addCounted(JsonCursor cursor, Collection<T> kept, T value) {
        kept.add(value);
        entries++;
        long bytes = cursor.bytesRead() + entries * TARGET_BYTES;
        cursor.checkMemory(bytes, MAX_BYTES, "the report has too many resources; scan a few namespaces at a time");
    }
}
