package dev.merlon.dast.discovery;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.comments.CommentLine;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads YAML as a tree whose scalars are all text. Jackson's reader leaves aliases unresolved. Here an alias shares its
 * anchor's node, so aliases cost nothing, and the tree must never be walked whole.
 */
final class Yaml {
    private static final int DEEPEST = 200;

    /** The parser takes quadratic time over one word. */
    private static final int LONGEST_LINE = 100_000;

    private static final int MOST_MERGED = 1_000_000;

    /** Each takes some 300 bytes while the document is composed. */
    private static final int MOST_VALUES = 500_000;

    private final IdentityHashMap<Node, JsonNode> converted = new IdentityHashMap<>();
    private int merged;

    private Yaml() {}

    static JsonNode read(String text) {
        if (text.lines().anyMatch(line -> line.length() > LONGEST_LINE)) {
            throw ApiSchema.refusal("has a line of over " + LONGEST_LINE + " characters; send it as JSON");
        }
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        options.setNestingDepthLimit(DEEPEST);
        try {
            Node root = new CountingComposer(text, options).getSingleNode();
            return root == null ? JsonNodeFactory.instance.missingNode() : new Yaml().convert(root, 0);
        } catch (YAMLException malformed) {
            if (String.valueOf(malformed.getMessage()).startsWith("Nesting Depth exceeded")) {
                throw ApiSchema.refusal("is nested too deeply");
            }
            throw ApiSchema.refusal("is neither JSON nor YAML"
                    + (malformed instanceof MarkedYAMLException marked && marked.getProblemMark() != null
                            ? "; see its line " + (marked.getProblemMark().getLine() + 1)
                            : ""));
        }
    }

    private JsonNode convert(Node node, int depth) {
        JsonNode known = converted.get(node);
        if (known != null) {
            return known;
        }
        if (depth > DEEPEST) {
            throw ApiSchema.refusal("is nested too deeply");
        }
        if (node instanceof SequenceNode sequence) {
            ArrayNode array = JsonNodeFactory.instance.arrayNode();
            converted.put(node, array);
            sequence.getValue().forEach(item -> array.add(convert(item, depth + 1)));
            return array;
        }
        if (node instanceof MappingNode mapping) {
            ObjectNode object = JsonNodeFactory.instance.objectNode();
            converted.put(node, object);
            mapping.getValue().forEach(entry -> put(object, entry, depth));
            return object;
        }
        return JsonNodeFactory.instance.stringNode(node instanceof ScalarNode scalar ? scalar.getValue() : "");
    }

    private void put(ObjectNode object, NodeTuple entry, int depth) {
        String name = entry.getKeyNode() instanceof ScalarNode key ? key.getValue() : "";
        JsonNode value = convert(entry.getValueNode(), depth + 1);
        if (!name.equals("<<")) {
            object.set(name, value);
            return;
        }
        for (JsonNode source : value.isArray() ? value : List.of(value)) {
            merged += 1 + source.size();
            if (merged > MOST_MERGED) {
                throw ApiSchema.refusal("merges too many members; send it as JSON");
            }
            new ArrayList<>(source.properties())
                    .forEach(member -> object.putIfAbsent(member.getKey(), member.getValue()));
        }
    }

    private static final class CountingComposer extends Composer {
        private int values;

        CountingComposer(String text, LoaderOptions options) {
            super(new ParserImpl(new StreamReader(new StringReader(text)), options), new Resolver(), options);
        }

        @Override
        protected Node composeScalarNode(String anchor, List<CommentLine> comments) {
            count();
            return super.composeScalarNode(anchor, comments);
        }

        @Override
        protected Node composeSequenceNode(String anchor) {
            count();
            return super.composeSequenceNode(anchor);
        }

        @Override
        protected Node composeMappingNode(String anchor) {
            count();
            return super.composeMappingNode(anchor);
        }

        private void count() {
            if (++values > MOST_VALUES) {
                throw ApiSchema.refusal("has over " + MOST_VALUES + " names and values; send it as JSON");
            }
        }
    }
}
