package dev.merlon.console.program;

import dev.merlon.program.investigations.ExposurePeriod;
import dev.merlon.program.investigations.Investigation;
import dev.merlon.program.investigations.InvestigationRecord;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Puts an investigation's result into words. */
public record InvestigationView(InvestigationRecord investigation) {
    public static final int MAX_PERIODS = 200;

    static final String PATH = "/app/investigations";

    public static String placeOf(ExposurePeriod period) {
        return StringUtils.firstNonEmpty(period.repositoryName(), period.image(), "A site");
    }

    public String url() {
        return PATH + "/" + investigation.id();
    }

    public String title() {
        return investigation.generalInfo().title();
    }

    /** The advisories and packages that it looks for. */
    public String terms() {
        Investigation.GeneralInfo info = investigation.generalInfo();
        return Stream.concat(
                        info.cveIds().stream(),
                        info.affectedPackages().stream()
                                .map(each -> (each.name() + " " + Objects.toString(each.affectedRange(), "")).strip()))
                .collect(Collectors.joining("; "));
    }

    public String tone() {
        return switch (investigation.status()) {
            case AFFECTED -> "danger";
            case INCONCLUSIVE -> "warning";
            case REMEDIATED, NOT_AFFECTED -> "success";
        };
    }
}
