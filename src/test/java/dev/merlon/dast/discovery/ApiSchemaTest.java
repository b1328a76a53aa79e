package dev.merlon.dast.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApiSchemaTest {
    private static final URI SITE = URI.create("https://shop.example/");

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "info: {} | / | /v1/orders",
                "info: {} | /api/ | /api/v1/orders",
                "info: {} | /v1 | /v1/orders",
                "basePath: /api | / | /api/v1/orders",
                "servers: [{url: /api}] | /docs | /api/v1/orders",
                "servers: [{url: 'https://live.example/api'}] | / | /api/v1/orders",
                "servers: [{url: 'https://live.example/api'}] | /staging | /staging/v1/orders",
                "servers: [{url: 'https://live.example/a'}, {url: 'https://shop.example/{v}', variables: {v: {default: b}}}] | / | /b/v1/orders"
            })
    void operationsLieAtTheTargetBelowTheBasePath(String servers, String entry, String expected) {
        assertThat(urls(servers + "\npaths: {/v1/orders: {get: {}}}", SITE.resolve(entry)))
                .containsExactly("https://shop.example" + expected);
    }

    @Test
    void aRequestTakesExamplesThroughReferencesAndMerges() {
        String schema = """
                components:
                  parameters:
                    day: {name: day, in: query, required: true, schema: {type: string, format: date}}
                    loop: {$ref: '#/components/parameters/loop'}
                x-shared: &shared
                  parameters:
                    - $ref: '#/components/parameters/day'
                    - $ref: '#/components/parameters/loop'
                    - {name: id, in: path, example: a/b}
                    - {name: page, in: query}
                paths:
                  /käse [1]/{id}:
                    <<: *shared
                    get: {}
                """;

        assertThat(List.of(schema, "\uFEFF" + schema.replace("\n", "\r\n")))
                .allSatisfy(text -> assertThat(urls(text, SITE))
                        .containsExactly("https://shop.example/k%C3%A4se%20%5B1%5D/a%2Fb?day=2020-01-01"));
    }

    @Test
    void aDocumentThatWouldFillTheHeapOrTheStackIsRefused() {
        assertThatThrownBy(() -> ApiSchema.read("{\"paths\": [" + "1,".repeat(1_500_000) + "1]}"))
                .hasMessageContaining("too many values");
        assertThatThrownBy(() -> ApiSchema.read("paths:\n" + "- a\n".repeat(500_000)))
                .hasMessageContaining("send it as JSON");
        assertThatThrownBy(() -> ApiSchema.read("paths: " + "[".repeat(300))).hasMessageContaining("nested too deeply");
    }

    @Test
    void aCharacterOfTwoHalvesIsReadWhereverItFalls() {
        assertThat(List.of("", " "))
                .allSatisfy(shift -> assertThat(
                                urls("title: " + shift + "🔒".repeat(3000) + "\npaths: {/a: {get: {}}}", SITE))
                        .containsExactly("https://shop.example/a"));
    }

    @Test
    void aliasesThatMultiplyOrLoopCostNothing() {
        String doubling = IntStream.range(0, 60)
                .mapToObj(level -> "a%d: &a%d [*a%d, *a%d]\n".formatted(level + 1, level + 1, level, level))
                .collect(Collectors.joining());

        assertThat(urls("a0: &a0 [*a0]\n" + doubling + "paths: {/a: {get: {parameters: *a60, security: *a60}}}", SITE))
                .containsExactly("https://shop.example/a");
    }

    private static List<String> urls(String schema, URI entry) {
        return ApiSchema.read(schema).endpointsAt(entry).endpoints().stream()
                .map(endpoint -> endpoint.probe(Map.of()).url().toString())
                .toList();
    }
}
