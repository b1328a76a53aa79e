package dev.merlon.imports.migration;

import java.util.Set;
import java.util.regex.Pattern;

/**
 * The part of a finding's identity that survives in a peer. A peer drops fingerprints and columns, changes the letter
 * case of titles, and often loses the rule's id, the manifest or the image. It is stored as JSON, so the components must
 * keep their names. What is not known is empty.
 *
 * @param key what the two must have in common to be compared at all, such as the file's name
 * @param rule its letters and digits in lower case. So is the title.
 * @param message its letters in lower case, since it may mention lines. Of a web finding, it is the title.
 * @param code without layout, quotes, commas and parentheses. Of a web or cloud finding, it is what tells two failures of
 *     one check apart.
 * @param path the file, or a package's manifest
 * @param isAtLastLine whether {@code line} is the last of the flagged lines, and not the first
 * @param name a package's name, with a slash after its group or scope. Of a cloud resource that is known only by its
 *     short id, it is the account and the region.
 */
record LooseIdentity(
        Type type,
        long key,
        String tool,
        String rule,
        String title,
        String message,
        String code,
        String path,
        int line,
        int lastLine,
        boolean isAtLastLine,
        String name,
        String version,
        Set<String> advisories,
        boolean isInImage) {
    /** Any other path may be one inside an image, or only Trivy's name for an ecosystem. */
    private static final Pattern SOURCE_MANIFEST =
            Pattern.compile("(?i)(?:lock|lock\\.json|\\.(?:txt|mod|xml|ya?ml|toml|lockfile))$");

    enum Type {
        CODE,
        /** A secret without its value. */
        SECRET,
        WEB,
        CLOUD,
        PACKAGE,
        /** An image or a secret's value. Its key alone identifies it. */
        UNIQUE
    }

    LooseIdentity atLastLine() {
        return new LooseIdentity(
                type,
                key,
                tool,
                rule,
                title,
                message,
                code,
                path,
                lastLine,
                lastLine,
                true,
                name,
                version,
                advisories,
                isInImage);
    }

    /** Whether it is a migrated finding that lacks its manifest or its URL, and so may stand for several findings. */
    boolean lacksLocation() {
        return (type == Type.PACKAGE && !SOURCE_MANIFEST.matcher(path).find())
                || (type == Type.WEB && key == LooseIdentities.NO_LOCATION);
    }
}
