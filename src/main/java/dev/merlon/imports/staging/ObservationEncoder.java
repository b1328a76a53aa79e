package dev.merlon.imports.staging;

import dev.merlon.domain.scan.Observation;
import dev.merlon.findings.reports.DescriptionRepository;
import dev.merlon.findings.reports.FindingReport;
import dev.merlon.findings.reports.ReportKeys;
import dev.merlon.findings.streams.PathMapping;
import dev.merlon.infra.crypto.CurrentKeys;
import java.util.function.Consumer;

/** Turns single observations into their stored form, outside any scan. One instance serves one thread. */
public final class ObservationEncoder {
    private static final PathMapping AS_GIVEN = new PathMapping("", "");

    private final IdentityHasher hasher;
    private final ResultEncoder encoder;

    public ObservationEncoder(CurrentKeys keys) {
        this.hasher = new IdentityHasher(keys.hashingKey());
        this.encoder = new ResultEncoder(hasher, keys.encryptor(), false);
    }

    /** Returns the report with its text not yet masked, and passes on its description if it has one. */
    public FindingReport encode(
            Observation observation, String tool, Consumer<DescriptionRepository.Description> descriptions) {
        String text = observation.evidence().description();
        long hash = text.isEmpty() ? ReportKeys.NONE : hasher.hash(text);
        if (!text.isEmpty()) {
            descriptions.accept(new DescriptionRepository.Description(hash, text));
        }
        return encoder.encode(0, observation, tool, AS_GIVEN, hash, false).report();
    }
}
