package dev.merlon.reports.web;

import dev.merlon.reports.input.Cursor;
import dev.merlon.reports.input.Headroom;
import dev.merlon.reports.input.Json;
import dev.merlon.reports.input.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All of a ZAP report but its instances. XML's attributes are members that start with {@code @} in JSON. */
final class ZapOverview {
    private static final long MAX_BYTES = 160L << 20;
    private static final Set<String> REPORT_MEMBERS = Set.of("version", "@version", "afPlanErrors");
    private static final Set<String> SITE_MEMBERS = Set.of("name", "@name", "host", "@host", "port", "@port");

    /** The alerts are in the order of the file. */
    record Site(String name, Address address, List<Json> alerts) {}

    private final List<Site> sites = new ArrayList<>();
    private final Json report;

    ZapOverview(Cursor cursor) {
        cursor.enterRoot();
        report = cursor.remainingMembers(name -> {
            if (name.equals("site")) {
                cursor.forEach(() -> readSite(cursor));
            }
            return REPORT_MEMBERS.contains(name);
        });
        cursor.expectEnd();
    }

    List<Site> sites() {
        return sites;
    }

    String version() {
        return attribute(report, "version");
    }

    @Nullable
    String failure() {
        return report.get("afPlanErrors").texts().isEmpty() ? null : "ZAP's automation plan reported an error";
    }

    private void readSite(Cursor cursor) {
        List<Json> alerts = new ArrayList<>();
        Json site = cursor.members(name -> {
            if (name.equals("alerts")) {
                cursor.forEach(() -> {
                    alerts.add(cursor.members(member -> !member.equals("instances")));
                    checkSize(cursor);
                });
            }
            return SITE_MEMBERS.contains(name);
        });
        if (!site.isObject()) {
            throw cursor.malformed("a site of the ZAP report is not an object");
        }
        String name = Text.firstGiven(attribute(site, "name"), attribute(site, "host"));
        Address address = Address.of(name);
        int port = Math.max(site.index("port"), site.index("@port"));
        sites.add(new Site(name, address.port() == 0 ? address.withPort(port) : address, alerts));
        checkSize(cursor);
    }

    private void checkSize(Cursor cursor) {
        if (sites.size() > Sites.MAX_SITES) {
            throw Sites.tooMany();
        }
        if (Headroom.exceeds(cursor.bytesTaken(), MAX_BYTES)) {
            throw cursor.tooLarge("the report's alerts take more than %d MiB".formatted(MAX_BYTES >> 20));
        }
    }

    private static String attribute(Json element, String name) {
        return element.get("@" + name).or(element.get(name)).text().strip();
    }
}
