package dev.merlon.parsers.gitlab;

/** Converts the results of one kind of report. */
interface GitLabResults {
    void add(GitLabVulnerability vulnerability);

    /** States the coverage, and emits whatever was held back. */
    void finish();
}
