package dev.merlon.infra.web.request;

import com.google.common.collect.Iterables;
import com.google.common.collect.SetMultimap;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;

/** An uploaded file with the fields that came in the same body. A blank field is absent. Closing it deletes the file. */
public final class UploadForm implements AutoCloseable {
    private static final Set<String> TRUE_WORDS = Set.of("true", "t", "yes", "y", "on", "1");
    private static final Set<String> FALSE_WORDS = Set.of("false", "f", "no", "n", "off", "0");

    private final Upload upload;
    private final SetMultimap<String, String> fields;
    private final Set<String> structured;
    private final Set<String> blank;

    /** @param structured the fields whose value was a JSON list or object */
    UploadForm(Upload upload, SetMultimap<String, String> fields, Set<String> structured, Set<String> blank) {
        this.blank = blank;
        this.structured = structured;
        this.upload = upload;
        this.fields = fields;
    }

    public Path file() {
        return upload.file();
    }

    /** Returns a single line of text, or an empty string if the field is absent. */
    public String text(String name, int maxLength) {
        Set<String> values = fields.get(name);
        if (values.size() > 1 || structured.contains(name)) {
            throw MerlonException.badField(name, "is given with several values, but takes one");
        }
        return Validate.optionalName(name, Iterables.getOnlyElement(values, ""), maxLength);
    }

    public boolean has(String name) {
        return fields.containsKey(name);
    }

    /** Whether the field was sent without a value, as happens when a CI variable is not set. */
    public boolean isSentBlank(String name) {
        return blank.contains(name) && !has(name);
    }

    public boolean flag(String name, boolean ifAbsent) {
        String word = text(name, 100).toLowerCase(Locale.ROOT);
        if (word.isEmpty()) {
            return ifAbsent;
        }
        if (!TRUE_WORDS.contains(word) && !FALSE_WORDS.contains(word)) {
            throw MerlonException.badValue(name, word, "must be true or false");
        }
        return TRUE_WORDS.contains(word);
    }

    @Override
    public void close() {
        upload.close();
    }
}
