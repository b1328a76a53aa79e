package dev.merlon.api.peers;

import static java.util.Objects.requireNonNullElse;

import com.google.common.math.LongMath;
import dev.merlon.infra.errors.MerlonException;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

/** The parameters that every list of Dependency-Track takes. A page is given by its number or by its offset. */
@ParameterObject
record PeerPaging(
        @Nullable Long pageNumber,
        @Nullable Long pageSize,
        @Nullable Long page,
        @Nullable Long size,
        @Nullable Long offset,
        @Nullable Long limit,
        @Nullable String sortName,
        @Nullable String sortOrder,
        @Nullable String searchText) {
    static final String TOTAL_HEADER = "X-Total-Count";

    /** @param ifAbsent the length of a page if the request gives none */
    long length(long ifAbsent) {
        Long given = ObjectUtils.firstNonNull(limit, pageSize, size);
        return given == null ? ifAbsent : atLeast(1, "the page size", given);
    }

    long start(long length) {
        if (offset != null) {
            return atLeast(0, "offset", offset);
        }
        long number = atLeast(1, "pageNumber", requireNonNullElse(ObjectUtils.firstNonNull(pageNumber, page), 1L));
        return LongMath.saturatedMultiply(number - 1, length);
    }

    /** Rejects a parameter that would select or order the list in a way that Merlon does not. */
    static void rejectIfGiven(String name, @Nullable Object value) {
        if (value != null) {
            throw MerlonException.badField(name, "is not supported on this list; leave it out");
        }
    }

    private static long atLeast(long minimum, String name, long value) {
        if (value < minimum) {
            throw MerlonException.badValue(name, Long.toString(value), "must be " + minimum + " or more");
        }
        return value;
    }
}
