package dev.merlon.parsers.web;

import dev.merlon.domain.Severity;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.redaction.Redactor;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A flaw as the scanner describes it for all URLs: a Nuclei template with its matcher, or a ZAP alert.
 *
 * @param discriminator distinguishes this flaw from others that the same check finds; part of the identity
 * @param facts added to the evidence, unless they are empty
 */
public record WebRule(
        String id,
        String variant,
        String discriminator,
        Severity severity,
        Wording wording,
        List<Integer> cwes,
        Map<String, Object> facts,
        @Nullable String suppression) {

    /** The tool's texts about the check, masked and shortened. */
    public record Wording(String title, String description, String solution) {
        public Wording {
            title = redact(title, TextLimits.TITLE);
            description = redact(description, TextLimits.DESCRIPTION);
            solution = redact(solution, TextLimits.MESSAGE);
        }
    }

    /** Masks the tool's own prose. Unlike in HTTP traffic, a word such as "cookie:" is not followed by a credential. */
    public static String redact(String text, int limit) {
        return Redactor.TEXT.mask(text.strip(), limit);
    }

    public static List<String> redact(List<String> texts) {
        return texts.stream()
                .filter(text -> !text.isBlank())
                .limit(TextLimits.ENTRIES)
                .map(text -> redact(text, TextLimits.NAME))
                .toList();
    }
}
