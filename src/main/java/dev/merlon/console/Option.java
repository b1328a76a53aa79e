package dev.merlon.console;

import java.util.List;
import java.util.stream.Stream;

/** One choice in a select or a group of boxes, or one tab, whose value is its URL. */
public record Option(String value, String label) {
    public static List<Option> of(Enum<?>... constants) {
        return Stream.of(constants)
                .map(constant -> new Option(constant.toString(), Display.label(constant)))
                .toList();
    }
}
