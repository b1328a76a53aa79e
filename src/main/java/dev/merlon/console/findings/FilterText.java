package dev.merlon.console.findings;

import com.google.common.collect.BiMap;
import com.google.common.collect.ImmutableBiMap;
import dev.merlon.console.Link;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Translates between the filter box, as in {@code severity:high repo:acme/shop sql}, and the parameters of the URL. A word
 * whose prefix names no filter, such as {@code aws:s3}, is text to search for.
 *
 * @param email the user's own address, which the box calls {@code me}
 * @param teamSlugs each team's slug by its id
 */
record FilterText(String email, BiMap<String, String> teamSlugs) {
    private static final Pattern TERM = Pattern.compile("(\\w+):(?:\"((?:[^\"]|\"\")*+)\"|(\\S+))|\\S+");
    private static final Set<String> IN_LOWER_CASE = Set.of("severity", "priorityLabel");

    private static final BiMap<String, String> SHORT_NAMES = ImmutableBiMap.<String, String>builder()
            .put("status", "is")
            .put("repository", "repo")
            .put("teamIds", "team")
            .put("ruleId", "rule")
            .put("priorityLabel", "priority")
            .put("pullRequest", "pr")
            .put("imageName", "image")
            .put("fromDate", "since")
            .put("toDate", "until")
            .build();

    /** The filters that are true or false, as the box writes them when they are true. */
    private static final BiMap<String, String> FLAGS = ImmutableBiMap.of(
            "isOverdue", "is:overdue", "isExploited", "is:exploited", "hasFix", "has:fix", "hasTicket", "has:ticket");

    Link parse(String text) {
        Link filters = Link.FINDINGS;
        List<String> words = new ArrayList<>();
        for (Matcher term = TERM.matcher(text); term.find(); ) {
            String flag = FLAGS.inverse().get(term.group().toLowerCase(Locale.ROOT));
            Optional<String> name = Optional.ofNullable(term.group(1)).flatMap(FilterText::filterNamed);
            if (flag != null) {
                filters = filters.with(flag, true);
            } else if (name.isPresent()) {
                String value =
                        term.group(2) == null ? term.group(3) : term.group(2).replace("\"\"", "\"");
                filters = filters.adding(name.get(), toParameter(name.get(), value));
            } else {
                words.add(term.group().replace("\"", ""));
            }
        }
        return words.isEmpty()
                ? filters
                : filters.with("q", (filters.value("q") + " " + String.join(" ", words)).strip());
    }

    String format(Link filters) {
        Stream<String> terms = filters.without("q").parameters().entrySet().stream()
                .flatMap(filter -> filter.getValue().stream().map(value -> toTerm(filter.getKey(), value)));
        String words = filters.value("q");
        boolean looksLikeFilters =
                !words.isEmpty() && !parse(words).parameters().equals(Map.of("q", List.of(words)));
        return Stream.concat(terms, Stream.of(looksLikeFilters ? toTerm("q", words) : words))
                .collect(Collectors.joining(" "))
                .strip();
    }

    private static Optional<String> filterNamed(String typed) {
        String name = SHORT_NAMES.inverse().getOrDefault(typed.toLowerCase(Locale.ROOT), typed);
        return FindingsFilter.NAMES.stream()
                .filter(name::equalsIgnoreCase)
                .sorted()
                .findFirst();
    }

    private String toParameter(String name, String value) {
        return switch (name) {
            case "assignee" -> value.replaceAll("(?i)(?<![^,])@?me(?![^,])", Matcher.quoteReplacement(email));
            case "teamIds" -> teamSlugs.inverse().getOrDefault(value, value);
            default -> value;
        };
    }

    private String toTerm(String name, String value) {
        String flag = FLAGS.get(name);
        if (flag != null && value.equals("true")) {
            return flag;
        }
        String shown = switch (name) {
            case "assignee" -> value.equalsIgnoreCase(email) ? "me" : value;
            case "teamIds" -> teamSlugs.getOrDefault(value, value);
            default -> IN_LOWER_CASE.contains(name) ? value.toLowerCase(Locale.ROOT) : value;
        };
        boolean needsQuotes = shown.chars().anyMatch(letter -> Character.isWhitespace(letter) || letter == '"');
        return SHORT_NAMES.getOrDefault(name, name) + ":"
                + (needsQuotes ? '"' + shown.replace("\"", "\"\"") + '"' : shown);
    }
}
