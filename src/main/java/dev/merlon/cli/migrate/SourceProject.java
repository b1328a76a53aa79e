package dev.merlon.cli.migrate;

import dev.merlon.cli.support.Texts;

/**
 * A product of DefectDojo, or one version of a project of Dependency-Track.
 *
 * @param key tells it from the source's other projects, in every run
 * @param name empty if a file does not say
 * @param version empty for a product
 */
public record SourceProject(String key, String name, String version) {
    String label() {
        return Texts.firstOf(Texts.join(" ", name, version), key);
    }
}
