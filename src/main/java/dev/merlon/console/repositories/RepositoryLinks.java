package dev.merlon.console.repositories;

import dev.merlon.console.Option;
import dev.merlon.console.PageContext;
import dev.merlon.identity.Permission;
import java.util.List;
import java.util.UUID;

/** The addresses of the pages about repositories. */
public final class RepositoryLinks {
    public static final String LIST = "/app/repositories";
    public static final String SCANS = LIST + "/scans";
    public static final String IMPORTS = "/app/imports";

    private RepositoryLinks() {}

    public static String of(Object repositoryId) {
        return LIST + "/" + repositoryId;
    }

    /** The tabs of one repository, of which only an admin has the last. */
    public static List<Option> tabsOf(UUID repositoryId, PageContext page) {
        String path = of(repositoryId);
        List<Option> tabs = List.of(
                new Option(path, "Overview"),
                new Option(path + "/pull-requests", "Pull requests"),
                new Option(path + "/imports", "Imports"),
                new Option(path + "/policy", "Policy"),
                new Option(path + "/settings", "Settings"));
        return page.may(Permission.ADMIN) ? tabs : tabs.subList(0, tabs.size() - 1);
    }

    /** Shortens a hash as git does, and leaves any other name of a commit as it is. */
    public static String shortCommit(String commit) {
        return commit.matches("\\p{XDigit}{11,}") ? commit.substring(0, 10) : commit;
    }
}
