package dev.merlon.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Reads the source's string literals and SQL files, to check where SQL lives and which tables it names. */
class SqlPlacementTest {
    /** Comments and character literals are matched only so that quotes inside them are passed over. */
    private static final Pattern JAVA_TOKEN =
            Pattern.compile("(?s)/\\*.*?\\*/|//[^\\n]*|'(?:\\\\.|[^'])'|\"\"\".*?\"\"\"|\"(?:\\\\.|[^\"\\\\]++)*+\"");

    private static final Pattern STATEMENT = Pattern.compile(
            "(?s)\\bselect\\b.*\\bfrom\\s+\\w+|insert into \\w+|\\bupdate \\w+\\s+set\\b|delete from \\w+");
    private static final Pattern TABLE_USE = Pattern.compile("\\b(delete from|from|join|into|update)\\s+(\\w+)");
    private static final Pattern DATABASE_ACCESS =
            Pattern.compile("import [\\w.]+\\.(?:JdbcClient|JdbcTemplate|EntityManager);");

    /** A repository runs SQL. It may leave building a statement to a *Sql class, and reading its rows to a *RowMapper. */
    private static final Pattern REPOSITORY_CLASS = Pattern.compile(".+(?:Repository|Sql|RowMapper)\\.java|.+\\.sql");

    /** These manage the database server, its connections or all of its tables alike. */
    private static final List<String> DATABASE_PLUMBING =
            List.of("infra/", "ops/backup/", "sample/SampleRowRepository.java");

    /** One statement changes findings' states and writes their events, so that the two can never disagree. */
    private static final Set<String> FOREIGN_WRITES = Set.of("findings/state/refresh-finding-states.sql: into event");

    private static final List<Source> SOURCES = new ArrayList<>();

    /** The path starts below {@code dev/merlon}. */
    private record Source(String path, String text, List<String> literals) {
        boolean isRepository() {
            return REPOSITORY_CLASS.matcher(path).matches();
        }

        Stream<MatchResult> tableUses() {
            return literals.stream()
                    .flatMap(literal -> TABLE_USE.matcher(literal).results());
        }
    }

    @BeforeAll
    static void readSources() throws IOException {
        for (Path root : List.of(Path.of("src/main/java/dev/merlon"), Path.of("src/main/resources/dev/merlon"))) {
            try (Stream<Path> files = Files.walk(root)) {
                for (Path file : files.filter(each -> each.toString().matches(".*\\.(java|sql)"))
                        .toList()) {
                    String path = root.relativize(file).toString().replace('\\', '/');
                    String text = Files.readString(file);
                    if (DATABASE_PLUMBING.stream().noneMatch(path::startsWith)) {
                        SOURCES.add(new Source(path, text, literalsIn(path, text)));
                    }
                }
            }
        }
    }

    @Test
    void onlyRepositoriesHoldOrRunSql() {
        assertNone(SOURCES.stream()
                .filter(source -> !source.isRepository())
                .filter(source -> DATABASE_ACCESS.matcher(source.text).find()
                        || source.literals.stream().anyMatch(STATEMENT.asPredicate()))
                .map(Source::path));
    }

    @Test
    void onlyItsOwnerNamesATable() {
        assertNone(SOURCES.stream()
                .filter(Source::isRepository)
                .flatMap(source -> source.tableUses()
                        .filter(use -> TableOwners.BY_TABLE.containsKey(use.group(2)))
                        .filter(use -> !source.path.startsWith(TableOwners.BY_TABLE.get(use.group(2)) + "/"))
                        .map(use -> source.path + ": " + use.group(1) + " " + use.group(2))
                        .filter(use -> !FOREIGN_WRITES.contains(use))));
    }

    @Test
    void viewsAreOnlyRead() {
        assertNone(SOURCES.stream()
                .flatMap(source -> source.tableUses()
                        .filter(use -> use.group(2).endsWith("_view"))
                        .filter(use -> !Set.of("from", "join").contains(use.group(1)))
                        .map(use -> source.path + ": " + use.group())));
    }

    private static List<String> literalsIn(String path, String text) {
        return path.endsWith(".sql")
                ? List.of(text.replaceAll("--.*", ""))
                : JAVA_TOKEN
                        .matcher(text)
                        .results()
                        .map(MatchResult::group)
                        .filter(token -> token.startsWith("\""))
                        .toList();
    }

    private static void assertNone(Stream<String> violations) {
        assertThat(violations.distinct().sorted().collect(Collectors.joining("\n")))
                .isEmpty();
    }
}
