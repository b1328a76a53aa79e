package dev.merlon.peers;

import dev.merlon.domain.Severity;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * What an upload to DefectDojo's routes asks for. Text that it does not give is empty.
 *
 * @param testId null, like the engagement's id, if the upload uses names
 * @param isBranchBlank whether {@code branch_tag} was sent without a value, and not just left out
 * @param isProductWide whether it closes the findings of other engagements too. Null leaves the test as it is
 */
public record ScanUpload(
        @Nullable Integer testId,
        @Nullable Integer engagementId,
        String product,
        String engagement,
        String scanType,
        String title,
        String service,
        String branch,
        boolean isBranchBlank,
        String commit,
        @Nullable LocalDate scanDate,
        Severity minimumSeverity,
        boolean closesOldFindings,
        @Nullable Boolean isProductWide,
        boolean mayCreate) {
    public static final int MAX_PRODUCT_LENGTH = 255;
    public static final int MAX_ENGAGEMENT_LENGTH = 300;
    public static final int MAX_SCAN_TYPE_LENGTH = 200;
    public static final int MAX_TITLE_LENGTH = 255;
}
