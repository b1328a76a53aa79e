package dev.merlon.console;

import java.text.NumberFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Counts over time, for the template {@code component/chart}. Positions are percentages of the chart's size, so it fills
 * any width while its text keeps its size.
 *
 * @param series the names of the values of each column. The stylesheet has colours for two.
 */
public record Chart(Style style, List<String> series, List<Column> columns) {
    private static final int MAX_AXIS_LABELS = 5;
    private static final int MAX_GRID_STEPS = 4;
    /** The part of a column's width that its bars take together. */
    private static final double BAR_SHARE = 0.7;

    public enum Style {
        /** One series, as a line over a filled area. */
        LINE,
        BARS
    }

    /** The label is for the axis, and the title says the same in full. */
    public record Column(String label, String title, List<LinkedCount> values) {}

    /** The values at which grid lines are drawn. They are round numbers, from 0 to at least the largest value. */
    public List<Long> gridValues() {
        long largest = columns.stream()
                .flatMap(column -> column.values().stream())
                .mapToLong(LinkedCount::count)
                .reduce(1, Math::max);
        long step = LongStream.iterate(1, power -> power * 10)
                .boxed()
                .flatMap(power -> Stream.of(power, 2 * power, 5 * power))
                .filter(each -> each * MAX_GRID_STEPS >= largest)
                .findFirst()
                .orElseThrow();
        return LongStream.rangeClosed(0, (largest + step - 1) / step)
                .map(index -> index * step)
                .boxed()
                .toList();
    }

    public static String gridLabel(long value) {
        NumberFormat compact = NumberFormat.getCompactNumberInstance(Locale.ENGLISH, NumberFormat.Style.SHORT);
        compact.setMaximumFractionDigits(1);
        return compact.format(value);
    }

    public boolean hasAxisLabel(int column) {
        int every = (columns.size() + MAX_AXIS_LABELS - 1) / MAX_AXIS_LABELS;
        return (columns.size() - 1 - column) % every == 0;
    }

    /** For example, "1 to 7 Mar 2026: 5 new, 3 fixed". */
    public String describe(Column column) {
        return IntStream.range(0, series.size())
                .mapToObj(index -> Display.number(column.values().get(index).count()) + " "
                        + series.get(index).toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", ", column.title() + ": ", ""));
    }

    /** Takes a position in columns, so 0.5 is the middle of the first. */
    public String x(double position) {
        return format(100 * position / columns.size()) + "%";
    }

    public String barX(int column, int index) {
        return x(column + (1 - BAR_SHARE) / 2 + index * BAR_SHARE / series.size());
    }

    public String barWidth() {
        return x(BAR_SHARE / series.size());
    }

    /** The top is the last of the {@link #gridValues}. */
    public static String y(long value, long top) {
        return height(top - value, top);
    }

    public static String height(long value, long top) {
        return format(100.0 * value / top) + "%";
    }

    /** The line's points in a box of 100 by 100. With {@code isClosed}, they go round the area below it. */
    public String points(long top, boolean isClosed) {
        String line = IntStream.range(0, columns.size())
                .mapToObj(index -> x(index + 0.5) + ","
                        + y(columns.get(index).values().get(0).count(), top))
                .collect(Collectors.joining(" "));
        return (isClosed ? x(0.5) + ",100 " + line + " " + x(columns.size() - 0.5) + ",100" : line).replace("%", "");
    }

    private static String format(double value) {
        return Double.toString(Math.round(value * 100) / 100.0);
    }
}
