package dev.merlon.parsers.trivy;

import dev.merlon.domain.cloud.CloudResource;
import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.parsers.cloud.AuditedResources;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.packages.ImageNames;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One of Trivy Operator's resources.
 *
 * @param isListed whether it came in a list, and not on its own
 */
record TrivyOperatorReport(Json resource, boolean isListed) {
    /** The suffix that a Deployment gives its ReplicaSet, which changes with every rollout. */
    private static final Pattern TEMPLATE_HASH = Pattern.compile("-[bcdfghjklmnpqrstvwxz2456789]{6,10}\\z");

    String kind() {
        return resource.text("kind").strip();
    }

    Json body() {
        return resource.get("report");
    }

    boolean listsPackages() {
        return kind().endsWith("VulnerabilityReport");
    }

    boolean isOfImage() {
        return listsPackages() || kind().equals("ExposedSecretReport");
    }

    ContainerImage image() {
        Json artifact = body().get("artifact");
        String server = body().get("registry").text("server");
        String name = (server.isBlank() ? "" : server + "/") + artifact.text("repository");
        List<String> references =
                List.of(name + ":" + artifact.text("tag"), name + "@" + artifact.text("digest"), name);
        Json system = body().get("os");
        return ImageNames.of(references, system.text("family"), system.text("name"));
    }

    /** Returns the resource that was scanned. */
    CloudResource workload() {
        Json metadata = resource.get("metadata");
        Json owner = metadata.get("ownerReferences").at(0);
        String kind = Text.firstNonBlank(label("resource.kind"), owner.text("kind"));
        String name = Text.firstNonBlank(label("resource.name"), owner.text("name"), metadata.text("name"));
        String namespace = Text.firstNonBlank(label("resource.namespace"), metadata.text("namespace"));
        String lastingName =
                kind.equals("ReplicaSet") ? TEMPLATE_HASH.matcher(name).replaceFirst("") : name;
        String reference = Stream.of(namespace, kind, lastingName)
                .filter(part -> !part.isBlank())
                .collect(Collectors.joining("/"));
        return AuditedResources.of(reference, name, name, kind, namespace, false);
    }

    /** A value that is too long for a label, or has other characters than a label may, is an annotation. */
    String label(String name) {
        Json metadata = resource.get("metadata");
        String key = "trivy-operator." + name;
        return Text.firstNonBlank(
                metadata.get("labels").text(key), metadata.get("annotations").text(key));
    }
}
