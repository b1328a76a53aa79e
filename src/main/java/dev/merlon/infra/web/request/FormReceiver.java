package dev.merlon.infra.web.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.merlon.infra.RequestLimits;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;
import org.apache.commons.io.output.ProxyOutputStream;
import org.apache.tomcat.util.http.fileupload.FileItemIterator;
import org.apache.tomcat.util.http.fileupload.FileItemStream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.core.Base64Variant;
import tools.jackson.core.Base64Variants;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;

/**
 * Receives a body that has a file among its fields, in any order: a multipart form, or a JSON object with the file in
 * base64. The file goes straight to disk, with the limits of any upload.
 */
@Component
public class FormReceiver {
    private static final int MAX_FIELDS = 500;
    private static final int MAX_FIELD_LENGTH = 4000;
    private static final Base64Variant BASE64 = Base64Variants.MIME_NO_LINEFEEDS.withPaddingAllowed();

    private final UploadReceiver uploads;
    private final JsonFactory json;

    FormReceiver(UploadReceiver uploads, RequestLimits limits) {
        this.uploads = uploads;
        // Base64 takes a third more room than its file, and some more if it has line breaks.
        long maxBytes = limits.upload().toBytes() * 3 / 2 + limits.jsonBody().toBytes();
        this.json = JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxDocumentLength(maxBytes)
                        .maxStringLength(MAX_FIELD_LENGTH)
                        .maxNameLength(MAX_FIELD_LENGTH)
                        .maxNestingDepth(limits.nesting())
                        .build())
                .build();
    }

    /** Reads a multipart form. A field that is neither the file nor one of the known names is an error. */
    public UploadForm receiveMultipart(HttpServletRequest request, String fileName, Set<String> knownNames) {
        if (!UploadReceiver.isMultipart(request)) {
            throw MerlonException.invalid(
                    "the body must be multipart/form-data, with the file in the part " + fileName);
        }
        try (Collector form = new Collector(fileName, knownNames)) {
            FileItemIterator parts = uploads.partsOf(request);
            while (parts.hasNext()) {
                FileItemStream part = parts.next();
                String name = requireNonNullElse(part.getFieldName(), "");
                if (form.isFile(name)) {
                    form.file = uploads.spoolPart(part);
                } else {
                    form.add(name, new String(part.openStream().readNBytes(4 * MAX_FIELD_LENGTH), UTF_8));
                }
            }
            return form.finish();
        } catch (IOException broken) {
            throw UploadReceiver.errorFor(broken);
        }
    }

    /** Like {@link #receiveMultipart}, for a JSON object. The contents of a list or an object are not kept. */
    public UploadForm receiveJson(HttpServletRequest request, String fileName, Set<String> knownNames) {
        try (Collector form = new Collector(fileName, knownNames);
                JsonParser body = json.createParser(ObjectReadContext.empty(), request.getInputStream())) {
            if (body.nextToken() != JsonToken.START_OBJECT) {
                throw notOneObject(fileName);
            }
            for (String name; (name = body.nextName()) != null; ) {
                JsonToken value = body.nextToken();
                if (form.isFile(name)) {
                    if (value != JsonToken.VALUE_STRING) {
                        throw notBase64(fileName);
                    }
                    form.file = uploads.spoolDecoded(file -> decode(body, file, fileName));
                } else if (value.isStructStart()) {
                    form.structured.add(name);
                    body.skipChildren();
                } else {
                    form.add(name, value == JsonToken.VALUE_NULL ? "" : body.getString());
                }
            }
            if (body.nextToken() != null) {
                throw notOneObject(fileName);
            }
            return form.finish();
        } catch (StreamConstraintsException beyondLimit) {
            throw tooLarge();
        } catch (JacksonException malformed) {
            throw notOneObject(fileName);
        } catch (IOException broken) {
            throw UploadReceiver.errorFor(broken);
        }
    }

    private static void decode(JsonParser body, OutputStream file, String fileName) {
        // Unchecked, so that Jackson does not report a full disk as a fault of the body.
        OutputStream unchecked = new ProxyOutputStream(file) {
            @Override
            protected void handleIOException(IOException diskFault) {
                throw new UncheckedIOException(diskFault);
            }
        };
        try {
            body.readBinaryValue(BASE64, unchecked);
        } catch (StreamConstraintsException beyondLimit) {
            throw tooLarge();
        } catch (JacksonException | IllegalArgumentException malformed) {
            throw notBase64(fileName);
        }
    }

    private static MerlonException tooLarge() {
        return MerlonException.tooLarge(
                "the body is larger than MERLON_LIMITS_UPLOAD allows, is nested too deeply, or has"
                        + " a field of more than " + MAX_FIELD_LENGTH + " characters");
    }

    private static MerlonException notOneObject(String fileName) {
        return MerlonException.invalid(
                "the body must be one complete JSON object, with the file in base64 as " + fileName);
    }

    private static MerlonException notBase64(String fileName) {
        return MerlonException.badField(fileName, "must be the whole file in base64");
    }

    /** Gathers a form, and deletes its file unless the form is finished. */
    private static final class Collector implements AutoCloseable {
        private final String fileName;
        private final Set<String> knownNames;
        private final SetMultimap<String, String> fields = HashMultimap.create();
        private final Set<String> structured = new HashSet<>();
        private final Set<String> blank = new HashSet<>();
        private @Nullable Upload file;
        private int count;

        Collector(String fileName, Set<String> knownNames) {
            this.fileName = fileName;
            this.knownNames = knownNames;
        }

        /** Also checks that the form may have a field of this name. */
        boolean isFile(String name) {
            if (++count > MAX_FIELDS) {
                throw MerlonException.tooLarge("the body has more than " + MAX_FIELDS + " fields");
            }
            if (!name.equals(fileName) && !knownNames.contains(name)) {
                throw UnknownNameErrors.of("field", "", name, Sets.union(knownNames, Set.of(fileName)));
            }
            if (name.equals(fileName) && file != null) {
                throw MerlonException.badField(name, "is given twice; send one file in each request");
            }
            return name.equals(fileName);
        }

        void add(String name, String value) {
            if (value.isBlank()) {
                blank.add(name);
            } else {
                fields.put(
                        name,
                        Validate.storable(
                                name,
                                Validate.text(name, value, MAX_FIELD_LENGTH).strip()));
            }
        }

        UploadForm finish() {
            UploadForm form = new UploadForm(Validate.required(fileName, file), fields, structured, blank);
            file = null;
            return form;
        }

        @Override
        public void close() {
            if (file != null) {
                file.close();
            }
        }
    }
}
