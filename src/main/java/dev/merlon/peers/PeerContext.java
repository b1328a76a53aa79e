package dev.merlon.peers;

import java.util.UUID;

/**
 * A product, an engagement or a test of DefectDojo's API. A product has an empty engagement, and an engagement has an
 * empty scan type.
 *
 * @param branch the {@code branch_tag} of a test's last upload, or empty
 * @param isProductWide whether a test shares its streams with the like tests of the product's other engagements
 */
record PeerContext(
        int id,
        UUID repositoryId,
        String nameKey,
        String engagement,
        String scanType,
        String title,
        String branch,
        boolean isProductWide) {}
