package dev.merlon.console.start;

import org.jspecify.annotations.Nullable;

/**
 * Jobs that scan a default branch and upload the report. Only the shell's has the token in it, since the others are
 * committed to a repository.
 *
 * @param token null until one has been created
 */
public record CiRecipes(String serverUrl, @Nullable String token) {
    private static final String SCAN = "semgrep scan --config auto --disable-nosem --json -o report.json";
    private static final String DOWNLOAD = "curl -fsSO \"$MERLON_URL/downloads/merlon-cli.jar\"";
    private static final String UPLOAD = "java -jar merlon-cli.jar upload report.json";

    /** Whether the address works only on the machine that Merlon runs on. */
    public boolean isLocal() {
        return serverUrl.matches("https?://(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");
    }

    public String gitHub() {
        return """
                on:
                  push:
                    branches: [main]
                permissions:
                  contents: read
                jobs:
                  scan:
                    runs-on: ubuntu-latest
                    steps:
                      - uses: actions/checkout@v4
                        with: {fetch-depth: 0}
                      - uses: actions/setup-java@v4
                        with: {distribution: temurin, java-version: 17}
                      - run: pipx run %s
                      - name: Upload to Merlon
                        env:
                          MERLON_URL: %s
                          MERLON_TOKEN: ${{ secrets.MERLON_TOKEN }}
                        run: |
                          %s
                          %s""".formatted(SCAN, serverUrl, DOWNLOAD, UPLOAD);
    }

    public String gitLab() {
        return """
                merlon:
                  image: python:3.13-alpine
                  rules:
                    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
                  variables:
                    GIT_DEPTH: "0"
                    MERLON_URL: %s
                  script:
                    - apk add curl git openjdk17-jre-headless && pip install semgrep
                    - %s
                    - %s
                    - %s""".formatted(serverUrl, SCAN, DOWNLOAD, UPLOAD);
    }

    public String shell() {
        return String.join(
                "\n",
                "export MERLON_URL='" + serverUrl + "'",
                "export MERLON_TOKEN='" + (token == null ? "the token" : token) + "'",
                DOWNLOAD,
                UPLOAD);
    }
}
