package dev.merlon.parsers.dependabot;

import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.JsonCursor;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.FilePath;
import dev.merlon.parsers.mapping.TextLimits;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds one repository's alerts among a file's pages, and works out whether the file has all of them. */
final class AlertPages {
    /** The REST API's default page size, and the sizes that people ask for. Its pages do not say if more follow. */
    private static final Set<Integer> USUAL_PAGE_SIZES = Set.of(30, 50, 100);

    private static final int MAX_CONNECTIONS = 100_000;
    private static final String CONNECTION = "vulnerabilityAlerts";

    private final ReportFile file;
    private final String repository;

    /** The repository of each GraphQL list of alerts, in the file's order. It is empty if the query did not ask. */
    private final List<String> connectionOwners = new ArrayList<>();

    private boolean hasErrors;
    private boolean hasOtherRepositories;
    private boolean hasOwnRepository;
    private boolean lacksFirstPage;
    private boolean mayHaveNextPage;
    private int alerts;
    private int lowestNumber = Integer.MAX_VALUE;
    private int highestNumber;

    AlertPages(ReportFile file, String repository) {
        this.file = file;
        this.repository = repository;
    }

    void forEachAlert(Consumer<Alert> action) {
        file.forEachRecord(this::findConnections);
        Consumer<Json> reader = json -> read(new Alert(json), action);
        if (connectionOwners.isEmpty()) {
            readRestPages(reader);
            return;
        }
        boolean hasSeveral = connectionOwners.stream().distinct().count() > 1;
        Iterator<String> owners = connectionOwners.iterator();
        file.forEachRecord(cursor -> forEachConnection(cursor, () -> {
            String owner = owners.next();
            if (!hasSeveral || isOwn(owner)) {
                readConnection(cursor, reader);
            }
        }));
    }

    /** Says why the file is no evidence, or returns null. */
    @Nullable
    String failure() {
        if (hasErrors) {
            return "GitHub answered with an error";
        }
        return hasOtherRepositories && !hasOwnRepository
                ? "the file has the alerts of other repositories, and none of the one that the import names"
                : null;
    }

    /** Alerts are numbered from 1, so a list without a gap that starts there has reached the oldest alert. */
    boolean isComplete() {
        boolean hasEveryNumber = lowestNumber == 1 && highestNumber == alerts && connectionOwners.isEmpty();
        return !lacksFirstPage && (!mayHaveNextPage || hasEveryNumber);
    }

    private void read(Alert alert, Consumer<Alert> action) {
        if (alert.repository().isEmpty() || isOwn(alert.repository())) {
            alerts++;
            lowestNumber = Math.min(lowestNumber, alert.number());
            highestNumber = Math.max(highestNumber, alert.number());
            action.accept(alert);
        }
    }

    private boolean isOwn(String name) {
        boolean isOwn = name.equalsIgnoreCase(name.contains("/") ? repository : FilePath.nameOf(repository));
        hasOwnRepository |= isOwn;
        hasOtherRepositories |= !isOwn;
        return isOwn;
    }

    /** Pages follow each other, or are the elements of one array. A bare alert stands for a page of one. */
    private void readRestPages(Consumer<Json> reader) {
        try (JsonCursor cursor = file.json()) {
            while (cursor.next()) {
                readRestPage(cursor, reader);
            }
        }
    }

    private void readRestPage(JsonCursor cursor, Consumer<Json> reader) {
        if (!cursor.isArray()) {
            cursor.value().list().forEach(reader);
            return;
        }
        int size = cursor.forEachElement(() -> {
            mayHaveNextPage = false;
            readRestPage(cursor, reader);
        });
        mayHaveNextPage = size > 0 && (mayHaveNextPage || USUAL_PAGE_SIZES.contains(size));
    }

    private void readConnection(JsonCursor cursor, Consumer<Json> reader) {
        hasErrors |= !cursor.isObject();
        int before = alerts;
        Json fields = cursor.fields(name -> {
            if (name.equals("nodes")) {
                cursor.forEachResult(() -> reader.accept(cursor.value()));
            } else if (name.equals("edges")) {
                cursor.forEachResult(() -> reader.accept(cursor.value().get("node")));
            }
            return name.equals("pageInfo") || name.equals("totalCount");
        });
        Json pageInfo = fields.get("pageInfo");
        lacksFirstPage |= before == 0 && pageInfo.is("hasPreviousPage", "true");
        if (fields.has("totalCount")) {
            mayHaveNextPage = fields.index("totalCount") > alerts;
        } else {
            mayHaveNextPage = pageInfo.has("hasNextPage")
                    ? pageInfo.is("hasNextPage", "true")
                    : USUAL_PAGE_SIZES.contains(alerts - before);
        }
    }

    /** The sender's query decides where the lists are, and a repository's name may come after its list. */
    private void findConnections(JsonCursor cursor) {
        if (cursor.isArray()) {
            cursor.forEachElement(() -> findConnections(cursor));
            return;
        }
        List<Integer> own = new ArrayList<>(0);
        Json names = cursor.fields(name -> {
            boolean isName = name.equals("name") || name.equals("nameWithOwner");
            if (name.equals(CONNECTION)) {
                own.add(connectionOwners.size());
                connectionOwners.add("");
                if (connectionOwners.size() > MAX_CONNECTIONS) {
                    throw cursor.tooLarge("the file has more than %d lists of alerts".formatted(MAX_CONNECTIONS));
                }
            } else if (name.equals("errors")) {
                hasErrors |= cursor.forEachElement(() -> {}) > 0;
            } else if (cursor.isObject() || cursor.isArray()) {
                findConnections(cursor);
                return false;
            }
            return isName;
        });
        String owner = Text.cut(names.firstText("nameWithOwner", "name"), TextLimits.LABEL);
        own.forEach(index -> connectionOwners.set(index, owner));
    }

    private static void forEachConnection(JsonCursor cursor, Runnable action) {
        if (cursor.isArray()) {
            cursor.forEachElement(() -> forEachConnection(cursor, action));
            return;
        }
        cursor.forEachField(name -> {
            if (name.equals(CONNECTION)) {
                action.run();
            } else if (!name.equals("errors")) {
                forEachConnection(cursor, action);
            }
        });
    }
}
