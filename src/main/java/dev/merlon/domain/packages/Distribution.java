package dev.merlon.domain.packages;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A release of a Linux distribution, spelt alike whichever tool names it. A part that is not known is empty. It is stored as
 * JSON, so the components must keep their names.
 *
 * @param name such as {@code debian} or {@code redhat}
 * @param release as far as it has packages of its own: {@code 12} for Debian 12.4, and {@code 3.19} for Alpine 3.19.1
 */
public record Distribution(String name, String release) {
    private static final Map<String, String> CODE_NAMES = Splitter.on(CharMatcher.whitespace())
            .omitEmptyStrings()
            .withKeyValueSeparator('=')
            .split("""
                    squeeze=6 wheezy=7 jessie=8 stretch=9 buster=10 bullseye=11 bookworm=12 trixie=13 forky=14
                    trusty=14.04 xenial=16.04 bionic=18.04 focal=20.04 jammy=22.04 lunar=23.04 mantic=23.10
                    noble=24.04 oracular=24.10 plucky=25.04 questing=25.10 resolute=26.04""");

    private static final Map<String, String> OTHER_NAMES = Map.of(
            "rhel",
            "redhat",
            "amzn",
            "amazon",
            "amazonlinux",
            "amazon",
            "ol",
            "oracle",
            "oraclelinux",
            "oracle",
            "almalinux",
            "alma",
            "rockylinux",
            "rocky",
            "sles",
            "suse",
            "mariner",
            "cbl-mariner");

    private static final Set<String> WITH_MINOR_RELEASES = Set.of("ubuntu", "alpine");
    private static final Pattern NUMBERS = Pattern.compile("v?(\\d+)(\\.\\d+)?");

    /** Takes the name and the release in lower case, as a report gives them. */
    public static Distribution of(String givenName, String givenRelease) {
        String name = givenName.startsWith("opensuse") ? "opensuse" : OTHER_NAMES.getOrDefault(givenName, givenName);
        Matcher numbers = NUMBERS.matcher(numberOf(givenRelease));
        if (!numbers.lookingAt()) {
            return new Distribution(name, "");
        }
        if (!WITH_MINOR_RELEASES.contains(name)) {
            return new Distribution(name, numbers.group(1));
        }
        return new Distribution(name, numbers.group(2) == null ? "" : numbers.group(1) + numbers.group(2));
    }

    /** Turns a code name such as {@code bookworm} into its number, and leaves anything else as it is. */
    public static String numberOf(String release) {
        return CODE_NAMES.getOrDefault(release, release);
    }

    /** Whether the two differ in a part that both know. */
    public boolean contradicts(Distribution other) {
        return differ(name, other.name) || differ(release, other.release);
    }

    private static boolean differ(String one, String other) {
        return !one.isEmpty() && !other.isEmpty() && !one.equals(other);
    }
}
