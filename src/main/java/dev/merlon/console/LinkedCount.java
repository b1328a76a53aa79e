package dev.merlon.console;

/** A number, and the list that has that many rows. */
public record LinkedCount(long count, Link list) {
    public String text() {
        return Display.number(count);
    }

    public String url() {
        return list.url();
    }
}
