package dev.merlon.dast.discovery;

import dev.merlon.dast.traffic.Probe;
import dev.merlon.dast.traffic.Urls;
import dev.merlon.platform.ApiException;
import dev.merlon.platform.outbound.Origin;
import dev.merlon.reports.input.Text;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** The operations of an OpenAPI 3 or Swagger 2 document. A {@code $ref} is followed only within the document. */
public final class ApiSchema {
    static final int MOST_INPUTS = 50;

    private static final int MOST_HOPS = 10;
    private static final int MOST_PARTS = 10;
    private static final int LONGEST_NAME = 200;
    private static final int LONGEST_PATH = 900;
    private static final List<String> METHODS = List.of("get", "post", "put", "patch", "delete");
    private static final Pattern ADDRESS = Pattern.compile("(?i)(?:https?://|/)\\S{0,2000}");

    /** Ten megabytes of empty objects would fill a small heap. Real documents of that size have far fewer tokens. */
    private static final JsonMapper JSON = new JsonMapper(JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxTokenCount(1_500_000).build())
            .build());

    /** The endpoints, and a sentence for each sort of thing that was left out. */
    public record Listing(List<Endpoint> endpoints, Set<String> notes, boolean isWhole) {}

    private final JsonNode root;

    private ApiSchema(JsonNode root) {
        this.root = root;
    }

    /** Whether the text says where the document is, rather than being it. */
    public static boolean isAddress(String text) {
        return ADDRESS.matcher(text.strip()).matches();
    }

    /** A 400 unless it describes at least one path. */
    public static ApiSchema read(String text) {
        String document = text.replaceFirst("^\uFEFF", "");
        JsonNode root;
        try {
            root = JSON.readTree(document);
        } catch (StreamConstraintsException excessive) {
            throw refusal("is nested too deeply, or has too many values or a name that is too long");
        } catch (JacksonException notJson) {
            root = Yaml.read(document);
        }
        if (!root.path("paths").isObject() || root.path("paths").isEmpty()) {
            throw refusal("is not an OpenAPI document with paths");
        }
        return new ApiSchema(root);
    }

    static ApiException refusal(String complaint) {
        return ApiException.badRequest("apiSchema " + complaint).with("name", "apiSchema");
    }

    public boolean isServedAt(URI entry) {
        return pathAt(entry, urls(root.path("servers"), entry)).isPresent();
    }

    /** The document's servers supply a base path and nothing else: every endpoint lies at the entry's origin. */
    public Listing endpointsAt(URI entry) {
        Set<String> notes = new LinkedHashSet<>();
        String base = basePath(entry, notes);
        List<Endpoint> endpoints = new ArrayList<>();
        for (Map.Entry<String, JsonNode> path : root.path("paths").properties()) {
            JsonNode item = resolved(path.getValue());
            for (String method : METHODS) {
                JsonNode operation = item.path(method);
                if (!operation.isObject()
                        || !path.getKey().startsWith("/")
                        || path.getKey().length() > LONGEST_PATH) {
                    continue;
                }
                if (endpoints.size() == Surface.MOST_ENDPOINTS) {
                    return new Listing(endpoints, notes, false);
                }
                JsonNode servers =
                        operation.path("servers").isEmpty() ? item.path("servers") : operation.path("servers");
                Optional<String> prefix = servers.isEmpty() ? Optional.of(base) : pathAt(entry, urls(servers, entry));
                if (prefix.isEmpty()) {
                    notes.add("Operations with servers of their own, at another origin, are left out");
                } else {
                    String template = prefix.get() + Text.clean(path.getKey()).split("[?#]", 2)[0];
                    endpoints.add(endpoint(Urls.origin(entry), method, template, item, operation));
                }
            }
        }
        return new Listing(endpoints, notes, true);
    }

    private String basePath(URI entry, Set<String> notes) {
        List<URI> servers = root.has("basePath")
                ? Urls.resolve(entry, "/" + text(root.path("basePath")).replaceFirst("^/+", "")).stream()
                        .toList()
                : urls(root.path("servers"), entry);
        Optional<String> stated = pathAt(entry, servers);
        if (stated.isEmpty() && !servers.isEmpty()) {
            notes.add("The schema's servers are not the target, and are not called; its operations are tried at "
                    + Urls.origin(entry));
        }
        String own = trimmed(entry);
        String fallback = servers.isEmpty() || !own.isEmpty() ? own : trimmed(servers.get(0));
        String base = stated.filter(path -> !path.isEmpty()).orElse(fallback);
        // A target URL may be one of the operations, or the prefix that they all spell out.
        boolean isSpeltOut = base.equals(own)
                && stated.filter(own::equals).isEmpty()
                && root.path("paths").propertyNames().stream().anyMatch(path -> (path + "/").startsWith(own + "/"));
        return isSpeltOut ? "" : base;
    }

    private static Optional<String> pathAt(URI entry, List<URI> servers) {
        return servers.stream()
                .filter(url -> Urls.origin(url).equals(Urls.origin(entry)))
                .findFirst()
                .map(ApiSchema::trimmed);
    }

    private static String trimmed(URI url) {
        return Urls.path(url).replaceFirst("/$", "");
    }

    private static List<URI> urls(JsonNode servers, URI entry) {
        return servers.valueStream()
                .limit(MOST_INPUTS)
                .map(server -> Endpoint.VARIABLE
                        .matcher(text(server.path("url")))
                        .replaceAll(variable -> Matcher.quoteReplacement(text(
                                server.path("variables").path(variable.group(1)).path("default")))))
                .flatMap(url -> Urls.resolve(entry, url).stream())
                .toList();
    }

    private Endpoint endpoint(Origin origin, String method, String path, JsonNode item, JsonNode operation) {
        Map<String, Input> inputs = new LinkedHashMap<>();
        Consumer<Input> add = input -> inputs.put(input.key(), input);
        Endpoint.VARIABLE
                .matcher(path)
                .results()
                .forEach(variable -> add.accept(new Input(
                        Input.Place.PATH, variable.group(1), Input.sampleFor(variable.group(1)), true, false)));
        String bodyType = "";
        for (JsonNode parameter : Stream.of(item, operation)
                .flatMap(owner -> owner.path("parameters").valueStream().limit(MOST_INPUTS))
                .map(this::resolved)
                .toList()) {
            String name = text(parameter.path("name"));
            boolean isRequired = text(parameter.path("required")).equals("true");
            switch (name.isBlank() ? "" : text(parameter.path("in"))) {
                case "path" -> {
                    Input described = input(Input.Place.PATH, name, parameter, true);
                    inputs.replace(described.key(), described);
                }
                case "query" -> add.accept(input(Input.Place.QUERY, name, parameter, isRequired));
                case "header" -> {
                    // Only custom headers: a schema does not get to set Host, or to override the method.
                    if (isRequired
                            && name.matches("(?i)x-(?!.*(?:method|forward|original|rewrite|key|token|auth))[\\w-]+")) {
                        add.accept(input(Input.Place.HEADER, name, parameter, true));
                    }
                }
                case "formData" -> {
                    bodyType = Probe.FORM;
                    add.accept(input(Input.Place.BODY, name, parameter, isRequired));
                }
                case "body" -> {
                    bodyType = Probe.JSON;
                    members(parameter.path("schema")).forEach(add);
                }
                default -> {}
            }
        }
        JsonNode content = resolved(operation.path("requestBody")).path("content");
        for (String type : List.of(Probe.JSON, Probe.FORM)) {
            if (bodyType.isEmpty() && content.has(type)) {
                bodyType = type;
                members(content.path(type).path("schema")).forEach(add);
            }
        }
        boolean isRead = method.equals("get");
        return new Endpoint(
                origin,
                method.toUpperCase(Locale.ROOT),
                path,
                inputs.values().stream()
                        .filter(input -> !isRead || input.in() != Input.Place.BODY)
                        .limit(MOST_INPUTS)
                        .toList(),
                access(operation),
                isRead ? "" : bodyType);
    }

    private Endpoint.Access access(JsonNode operation) {
        JsonNode security = operation.has("security") ? operation.path("security") : root.path("security");
        if (operation.has("security") && security.isEmpty()) {
            return Endpoint.Access.PUBLIC;
        }
        // An empty requirement among the others makes signing in optional.
        return security.isEmpty() || security.valueStream().limit(MOST_INPUTS).anyMatch(JsonNode::isEmpty)
                ? Endpoint.Access.UNSTATED
                : Endpoint.Access.SECURED;
    }

    private List<Input> members(JsonNode reference) {
        JsonNode schema = resolved(reference);
        return Stream.concat(
                        Stream.of(schema),
                        schema.path("allOf").valueStream().limit(MOST_PARTS).map(this::resolved))
                .flatMap(part -> {
                    Set<String> required = part.path("required")
                            .valueStream()
                            .limit(MOST_INPUTS)
                            .map(ApiSchema::text)
                            .collect(Collectors.toSet());
                    return part.path("properties")
                            .propertyStream()
                            .limit(MOST_INPUTS)
                            .map(member -> input(
                                    Input.Place.BODY,
                                    Text.cut(Text.clean(member.getKey()), LONGEST_NAME),
                                    resolved(member.getValue()),
                                    required.contains(member.getKey())));
                })
                .toList();
    }

    private Input input(Input.Place in, String name, JsonNode parameter, boolean isRequired) {
        JsonNode schema = parameter.has("schema") ? resolved(parameter.path("schema")) : parameter;
        JsonNode types = schema.path("type");
        String type = text(types.isArray() ? types.path(0) : types);
        String usual = switch (type) {
            case "integer", "number" -> "1";
            case "boolean" -> "false";
            case "array" -> in == Input.Place.BODY ? "[]" : Input.WORD;
            case "object" -> "{}";
            default ->
                switch (text(schema.path("format"))) {
                    case "uuid" -> "00000000-0000-4000-8000-000000000000";
                    case "date" -> "2020-01-01";
                    case "date-time" -> "2020-01-01T00:00:00Z";
                    default -> Input.sampleFor(name);
                };
        };
        String sample = Stream.of(
                        parameter.path("example"),
                        schema.path("example"),
                        schema.path("default"),
                        schema.path("enum").path(0))
                .map(ApiSchema::text)
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse(usual);
        boolean isLiteral = !type.isEmpty()
                && !type.equals("string")
                && sample.matches("-?(?:0|[1-9]\\d*)(?:\\.\\d+)?|true|false|\\[]|\\{}");
        return new Input(in, name, sample, isRequired, isLiteral);
    }

    private JsonNode resolved(JsonNode node) {
        JsonNode current = node;
        for (int hops = 0; current.has("$ref"); hops++) {
            String reference = text(current.path("$ref"));
            if (hops == MOST_HOPS || !reference.startsWith("#/")) {
                return MissingNode.getInstance();
            }
            current = root.at(reference.substring(1));
        }
        return current;
    }

    /** Empty unless it is a scalar. */
    private static String text(JsonNode node) {
        return node.isValueNode() && !node.isNull() ? Text.clean(Text.cut(node.asString(), LONGEST_NAME)) : "";
    }
}
