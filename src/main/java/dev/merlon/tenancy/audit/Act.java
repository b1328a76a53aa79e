package dev.merlon.tenancy.audit;

import dev.merlon.model.TenantId;
import dev.merlon.tenancy.Caller;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The audited act of this thread's request. Code that makes a thing says here, before it commits, what it has made. Where
 * the thread has no act, as in a job, nothing comes of that.
 */
public final class Act {
    private static final ThreadLocal<@Nullable Act> CURRENT = new ThreadLocal<>();

    final String action;

    /** Null for the operator. */
    final @Nullable Caller actor;

    final Map<String, String> details = new TreeMap<>();
    String target;

    /** Whose log it belongs in, once that is known. */
    @Nullable
    TenantId tenant;

    boolean isRecorded;

    Act(String action, @Nullable Caller actor, String target) {
        this.action = action;
        this.actor = actor;
        this.target = target;
        this.tenant = actor == null ? null : actor.tenant();
    }

    /** Names the target, where the path does not, and gives it back. */
    public static <T> T on(T target) {
        Act act = CURRENT.get();
        if (act != null) {
            act.target = target.toString();
        }
        return target;
    }

    /** Puts an act of the operator's in this tenant's log. Work that only passes through tenants belongs in none. */
    public static void within(TenantId tenant) {
        Act act = CURRENT.get();
        if (act != null && act.actor == null) {
            act.tenant = tenant;
        }
    }

    /** Adds a fact that any admin of the tenant may read, for good. Null adds none. */
    public static void note(String name, @Nullable Object value) {
        Act act = CURRENT.get();
        if (act != null && value != null) {
            act.details.put(
                    name,
                    value instanceof Collection<?> values
                            ? values.stream().map(Object::toString).sorted().collect(Collectors.joining(","))
                            : value.toString());
        }
    }

    static @Nullable Act current() {
        return CURRENT.get();
    }

    void begin() {
        CURRENT.set(this);
    }

    static void end() {
        CURRENT.remove();
    }
}
