package dev.merlon.reports.trivy;

import dev.merlon.model.Image;
import dev.merlon.reports.ReportException;
import dev.merlon.reports.input.Headroom;
import dev.merlon.reports.input.Json;
import dev.merlon.reports.input.JsonCursor;
import dev.merlon.reports.input.ReportFile;
import dev.merlon.reports.packages.Images;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What was scanned, and its targets. It takes a pass of its own, since any of this may follow the findings. */
final class Artifact {
    private static final long MAX_BYTES = 96L << 20;
    private static final Pattern SCHEMA = Pattern.compile("2(?:\\.0)?");
    private static final Set<String> TOP_LEVEL = Set.of("SchemaVersion", "ArtifactName", "ArtifactType", "Trivy");
    private static final Set<String> METADATA = Set.of("OS", "ImageID", "Reference", "RepoTags", "RepoDigests");
    private static final Set<String> SBOMS = Set.of("cyclonedx", "spdx");

    /** Installed packages are gathered under their language's name, each with a path of its own. */
    private static final Set<String> LANGUAGES = Set.of("Python", "Node.js", "Java", "Ruby", "Conda");

    static final Pattern OPERATING_SYSTEM = Pattern.compile("(\\S{1,1000}) \\(([\\w.-]{1,40}) (.{0,80})\\)");

    private final Map<String, Json> facts = new HashMap<>();
    private final List<Target> targets = new ArrayList<>();
    private @Nullable Image imageOfTarget;
    private boolean isBareList = true;
    private boolean listsPackages;

    private Artifact() {}

    static Artifact read(ReportFile file) {
        Artifact artifact = new Artifact();
        try (JsonCursor cursor = file.json()) {
            walk(cursor, () -> artifact.readMember(cursor), () -> artifact.readTarget(cursor));
        }
        if (!artifact.isBareList
                && !SCHEMA.matcher(artifact.fact("SchemaVersion").text()).matches()) {
            throw ReportException.malformed("the Trivy report's SchemaVersion is not 2, the only one known");
        }
        if (artifact.type().equals("aws_account")) {
            throw ReportException.malformed("Trivy's reports on cloud accounts cannot be read");
        }
        return artifact;
    }

    /** Stops at each top-level member other than the results, and inside each result, which must be walked to its end. */
    static void walk(JsonCursor cursor, Runnable atMember, Runnable inResult) {
        Runnable atResult = () -> {
            if (!cursor.enterObject()) {
                throw cursor.malformed("each of Trivy's results must be a JSON object");
            }
            inResult.run();
        };
        if (!cursor.next()) {
            return;
        }
        if (cursor.enterObject()) {
            while (cursor.next()) {
                if (Members.name(cursor).equals("Results")) {
                    cursor.forEachOfList(atResult);
                } else {
                    atMember.run();
                }
            }
        } else {
            cursor.forEachOfList(atResult);
        }
        cursor.expectEnd();
    }

    String toolVersion() {
        return fact("Trivy").text("Version");
    }

    boolean listsPackages() {
        return listsPackages;
    }

    /** In the file's order. An image's configuration goes by the image's name, whose tag must not reach an identity. */
    List<Target> targets() {
        String imageName = image() == null ? "" : fact("ArtifactName").text();
        return targets.stream()
                .map(target -> target.file().equals(imageName) ? new Target("", target.type()) : target)
                .toList();
    }

    @Nullable
    Image image() {
        if (isBareList) {
            return imageOfTarget;
        }
        List<String> references = new ArrayList<>();
        if (!SBOMS.contains(type())) {
            references.add(fact("ArtifactName").text());
        }
        List<String> stated = new ArrayList<>();
        for (String name : List.of("Reference", "RepoTags", "RepoDigests", "ImageID")) {
            stated.addAll(fact(name).texts().stream().sorted().toList());
        }
        references.addAll(stated);
        Json system = fact("OS");
        return type().equals("container_image") || !stated.isEmpty()
                ? Images.of(references, system.text("Family"), system.text("Name"))
                : null;
    }

    private String type() {
        return fact("ArtifactType").text();
    }

    private Json fact(String name) {
        return facts.getOrDefault(name, Json.ABSENT);
    }

    private void readMember(JsonCursor cursor) {
        isBareList = false;
        if (TOP_LEVEL.contains(cursor.name())) {
            facts.put(cursor.name(), cursor.value());
        } else if (cursor.name().equals("Metadata") && cursor.enterObject()) {
            while (cursor.next()) {
                if (METADATA.contains(cursor.name())) {
                    facts.put(cursor.name(), cursor.value());
                }
            }
        }
    }

    private void readTarget(JsonCursor cursor) {
        String name = "";
        String type = "";
        String group = "";
        while (cursor.next()) {
            switch (Members.name(cursor)) {
                case "Target" -> name = cursor.value().text();
                case "Type" -> type = cursor.value().text();
                case "Class" -> group = cursor.text();
                case "Packages" -> listsPackages |= cursor.isArray();
                default -> {}
            }
        }
        if (Headroom.exceeds(cursor.bytesTaken() + 32L * targets.size(), MAX_BYTES)) {
            throw cursor.tooLarge("the report has too many targets");
        }
        Matcher system = OPERATING_SYSTEM.matcher(name);
        if ((group.isEmpty() || group.equals("os-pkgs")) && system.matches()) {
            imageOfTarget = Images.of(List.of(system.group(1)), system.group(2), system.group(3));
            targets.add(new Target("", system.group(2)));
        } else {
            boolean isFile = !group.equals("os-pkgs") && !(group.equals("lang-pkgs") && LANGUAGES.contains(name));
            targets.add(new Target(isFile ? name : "", type));
        }
    }
}
