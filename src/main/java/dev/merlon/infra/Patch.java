package dev.merlon.infra;

import dev.merlon.infra.errors.MerlonException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A field of a PATCH body. If it is absent the stored value is kept, and {@code null} clears the value. */
public record Patch<T>(boolean isGiven, @Nullable T value) {
    public static <T> Patch<T> absent() {
        return new Patch<>(false, null);
    }

    public static <T> Patch<T> of(@Nullable T value) {
        return new Patch<>(true, value);
    }

    public <R> Patch<R> map(Function<T, R> mapping) {
        return new Patch<>(isGiven, value == null ? null : mapping.apply(value));
    }

    public @Nullable T orElse(@Nullable T earlier) {
        return isGiven ? value : earlier;
    }

    public void ifGiven(Consumer<@Nullable T> change) {
        if (isGiven) {
            change.accept(value);
        }
    }

    /** Returns the new value, if any, of a field that cannot be cleared. Throws if the caller sent {@code null}. */
    public Optional<T> nonNullValue(String name) {
        if (isGiven && value == null) {
            throw MerlonException.badField(name, "cannot be cleared: give a value, or leave the field out");
        }
        return Optional.ofNullable(value);
    }
}
