package dev.merlon.parsers.packages;

import dev.merlon.parsers.mapping.FilePath;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Infers a package's ecosystem from the name of its manifest, for reports that do not state it. */
public final class ManifestFiles {
    /** Each row is a package URL type, followed by a pattern for the names of its manifests. */
    private static final Map<Pattern, String> TYPES = byPattern("""
            cargo     cargo\\.(?:lock|toml)
            cocoapods podfile(?:\\.lock)?
            composer  composer\\.(?:lock|json)|installed\\.json
            conan     conan\\.lock
            cran      renv\\.lock
            gem       gemfile(?:\\.lock)?|gems\\.locked|.*\\.gemspec
            golang    go\\.(?:mod|sum)
            hex       mix\\.lock
            maven     pom\\.xml|.*\\.(?:[jwe]ar|gradle|gradle\\.kts|sbt|sbt\\.lock)
            maven     .*gradle\\.lockfile|verification-metadata\\.xml
            npm       (?:package|package-lock|npm-shrinkwrap)\\.json|yarn\\.lock|pnpm-lock\\.yaml|bun\\.lockb?
            nuget     packages\\.(?:lock\\.json|config)|project\\.assets\\.json
            nuget     .*(?:\\.deps\\.json|\\.[cf]sproj|packages\\.props)
            pub       pubspec\\.(?:lock|yaml)
            pypi      .*requirements.*\\.txt|pipfile(?:\\.lock)?|(?:poetry|uv|pdm)\\.lock|py(?:project|lock)\\.toml
            pypi      setup\\.py|metadata|pkg-info|.*\\.egg(?:-info)?
            swift     package\\.resolved
            """);

    private ManifestFiles() {}

    /** Returns a package URL type, or empty. */
    public static String ecosystemOf(String path) {
        String name = FilePath.nameOf(path).toLowerCase(Locale.ROOT);
        return TYPES.keySet().stream()
                .filter(names -> names.matcher(name).matches())
                .map(TYPES::get)
                .findFirst()
                .orElse("");
    }

    /** Returns the file that most tools name for this one's packages, so that their findings are the same. */
    public static String usualName(String path) {
        return path.replaceFirst("(^|/)go\\.sum$", "$1go.mod");
    }

    private static Map<Pattern, String> byPattern(String table) {
        Map<Pattern, String> types = new LinkedHashMap<>();
        table.lines().map(StringUtils::split).forEach(row -> types.put(Pattern.compile(row[1]), row[0]));
        return types;
    }
}
