package dev.merlon.infra.paging;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.infra.crypto.CurrentKeys;
import dev.merlon.infra.crypto.Signer;
import dev.merlon.infra.errors.MerlonException;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Component;

/** Validates paging parameters. A cursor is valid only for the tenant, list, filter and sort that produced it. */
@Component
public class Pager {
    public static final int MAX_PAGE_SIZE = 1000;

    public static final int DEFAULT_PAGE_SIZE = 100;

    private final Supplier<Signer> signers;

    @Autowired
    Pager(CurrentKeys keys) {
        this.signers = keys::signer;
    }

    /** Creates a pager for lists that belong to no tenant. */
    public Pager(Signer signer) {
        this.signers = () -> signer;
    }

    /** Asks for the start of a list whose later pages will not be read. */
    public PageRequest first(long count) {
        return request(new PageParameters(count, null), List.of());
    }

    /** Validates the parameters. {@code query} must hold the list's name, its filter and its sort. */
    public PageRequest request(PageParameters parameters, List<?> query) {
        return request(parameters, query, MAX_PAGE_SIZE);
    }

    public PageRequest request(PageParameters parameters, OffsetParameter position, List<?> query) {
        long offset = requireNonNullElse(position.offset(), 0L);
        if (offset < 0) {
            throw MerlonException.badValue("offset", Long.toString(offset), "must be 0 or more");
        }
        PageRequest page = request(offset == 0 ? parameters : new PageParameters(parameters.limit(), null), query);
        return new PageRequest(page.limit(), page.after(), offset, page.signing());
    }

    public PageRequest request(PageParameters parameters, List<?> query, int maxPageSize) {
        long limit = requireNonNullElse(parameters.limit(), (long) DEFAULT_PAGE_SIZE);
        if (limit < 1) {
            throw MerlonException.badValue("limit", Long.toString(limit), "must be 1 or more");
        }
        Signer signer = signers.get();
        String context = "page " + QueryFingerprint.of(query);
        String token = parameters.nextToken();
        String after = token == null ? null : signer.verify(token, context).orElse(null);
        if (token != null && after == null) {
            throw MerlonException.badValue(
                    "nextToken",
                    token,
                    "did not come from this list with these filters and this sort; repeat the first"
                            + " request's parameters, or start again without it");
        }
        return new PageRequest((int) Math.min(limit, maxPageSize), after, 0, key -> signer.sign(key, context));
    }
}
