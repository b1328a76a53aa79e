package dev.merlon.identity;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The caller needs any one of these permissions. Every route must have this or one of the nested annotations. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Requires {
    Permission[] value();

    /** The route serves any user or service account, and shows nothing but the caller's own records. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.METHOD)
    @interface AnyCaller {}

    /** The route serves any user, and shows or changes nothing but that user's own records. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.METHOD)
    @interface AnyUser {}

    /** The route also serves a visitor, as the console's sign-in page does. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.METHOD)
    @interface Nothing {}

    /** The route takes the operator token, and lies under {@code /operator/}. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.METHOD)
    @interface Operator {}

    /** The route checks a signature in its URL, and lies under {@code /signed/}. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.METHOD)
    @interface Signature {}
}
