package dev.merlon.domain;

import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Translates the names that Dependency-Track and DefectDojo use into those of Merlon's repositories and streams. The
 * results are stored, so a change here would start new repositories and streams.
 */
public final class PeerNames {
    /** The category of the streams that hold a Dependency-Track project's BOM. */
    public static final String BOM_CATEGORY = "dependency-track";

    /** Starts the category of a stream that holds migrated findings. */
    public static final String MIGRATED_PREFIX = "migrated: ";

    public static final String MIGRATED_BOM_CATEGORY = MIGRATED_PREFIX + BOM_CATEGORY;

    private static final int MAX_CATEGORY_LENGTH = 200;
    private static final Pattern SLASH = Pattern.compile("/");

    private PeerNames() {}

    /**
     * Returns the repository of a project or a product: {@code acme/shop} for {@code @acme/shop}, and {@code
     * com.acme-shop} for {@code com.acme:shop}. It is empty if the name has only slashes and dots.
     */
    public static String repository(String projectName) {
        return SLASH.splitAsStream(projectName.strip().replaceFirst("^@", "").replaceAll("[:@,]", "-"))
                .map(String::strip)
                .filter(segment -> !segment.matches("\\.{0,2}"))
                .collect(Collectors.joining("/"));
    }

    /** Returns the category of a DefectDojo test, as in {@code ci / SARIF / backend [api]}. The last two may be empty. */
    public static String category(String engagement, String scanType, String title, String service) {
        String category = engagement + " / " + scanType + (title.isEmpty() ? "" : " / " + title)
                + (service.isEmpty() ? "" : " [" + service + "]");
        if (category.length() <= MAX_CATEGORY_LENGTH) {
            return category;
        }
        String hash = " " + Ids.fromName(category);
        int end = MAX_CATEGORY_LENGTH - hash.length();
        return category.substring(0, Character.isLowSurrogate(category.charAt(end)) ? end - 1 : end) + hash;
    }
}
