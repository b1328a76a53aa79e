package dev.merlon.program.chat;

import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.domain.Ids;
import dev.merlon.findings.Finding;
import dev.merlon.findings.metrics.DateRange;
import dev.merlon.findings.metrics.Metrics;
import dev.merlon.findings.metrics.Metrics.DailyCounts;
import dev.merlon.findings.metrics.MetricsService;
import dev.merlon.findings.query.FindingCriteria;
import dev.merlon.findings.query.FindingOrder;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.findings.query.FindingService;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.inventory.InventoryService;
import dev.merlon.inventory.OccurrenceFilter;
import dev.merlon.inventory.PackageOccurrence;
import dev.merlon.llm.FindingPromptBuilder;
import dev.merlon.llm.LlmClient;
import dev.merlon.llm.LlmCompletion;
import java.time.Clock;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.stereotype.Component;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The tools that the model may call. They only read, and only what the caller's own token could read. */
@Component
class ChatTools {
    private static final int MAX_ROWS = 20;

    private static final ToolParameter REPOSITORY = ToolParameter.stringList("repository", "name or owner/name");

    private static final List<ToolParameter> FINDING_FILTERS = ToolParameter.ofFields(FindingCriteria.class);

    /** The caller, and the ids that the model has been shown so far. */
    record ToolContext(Caller caller, ScopeParameters scope, Citations citations) {}

    private record Tool(
            String name,
            String description,
            List<ToolParameter> parameters,
            BiFunction<ObjectNode, ToolContext, JsonNode> handler) {
        @Override
        public String toString() {
            return name;
        }
    }

    private final List<Tool> tools = List.of(
            new Tool(
                    "search_findings",
                    "Counts the findings that match, and lists the most urgent " + MAX_ROWS,
                    FINDING_FILTERS,
                    this::searchFindings),
            new Tool(
                    "get_finding",
                    "Reads one finding, with the scanner's evidence",
                    List.of(ToolParameter.of("id", "string", "The finding's id")),
                    this::getFinding),
            new Tool(
                    "get_metrics",
                    "Counts the default branches' open and overdue findings by kind, severity, repository and team, and those opened and fixed from fromDate to toDate, by default in the last 30 days",
                    FINDING_FILTERS,
                    this::getMetrics),
            new Tool(
                    "search_inventory",
                    "Lists up to " + MAX_ROWS + " places where packages are in use now, vulnerable or not",
                    List.of(
                            ToolParameter.stringList("name", "Whole names of packages"),
                            ToolParameter.of("search", "string", "Text anywhere in the name"),
                            ToolParameter.stringList("ecosystem", "Such as npm, pypi or maven"),
                            ToolParameter.of("range", "string", "Such as >=1.3.0, <1.10.0; needs name"),
                            REPOSITORY),
                    this::searchInventory));

    private final FindingService findings;
    private final MetricsService metrics;
    private final InventoryService inventory;
    private final FindingPromptBuilder prompts;
    private final AccessScopeResolver scopes;
    private final JsonMapper json;
    private final Clock clock;

    ChatTools(
            FindingService findings,
            MetricsService metrics,
            InventoryService inventory,
            FindingPromptBuilder prompts,
            AccessScopeResolver scopes,
            JsonMapper json,
            Clock clock) {
        this.findings = findings;
        this.metrics = metrics;
        this.inventory = inventory;
        this.prompts = prompts;
        this.scopes = scopes;
        this.json = json;
        this.clock = clock;
    }

    List<LlmClient.Tool> availableTo(Caller caller) {
        if (!caller.has(Permission.READ)) {
            return List.of();
        }
        return tools.stream()
                .map(tool -> new LlmClient.Tool(tool.name, tool.description, ToolParameter.schemaOf(tool.parameters)))
                .toList();
    }

    /** An error is returned as the result, so that the model can correct its call. */
    JsonNode run(LlmCompletion.ToolCall call, ToolContext context) {
        try {
            if (!context.caller().has(Permission.READ)) {
                throw MerlonException.forbidden("the caller's token lacks the scope read");
            }
            Tool tool = Validate.choice("tool", call.name(), tools);
            JsonNode result =
                    tool.handler().apply(ToolParameter.parseArguments(call.arguments(), tool.parameters()), context);
            context.citations().addMentions(result.toString());
            return result;
        } catch (MerlonException | JacksonException failure) {
            String error = NestedExceptionUtils.getMostSpecificCause(failure) instanceof MerlonException cause
                    ? cause.getMessage()
                    : "the arguments do not fit the tool's schema";
            return json.createObjectNode().put("error", error);
        }
    }

    private JsonNode searchFindings(ObjectNode arguments, ToolContext context) {
        FindingQuery query = json.treeToValue(arguments, FindingCriteria.class).toQuery();
        AccessScope access = accessScope(context);
        ObjectNode result = json.createObjectNode().put("total", findings.count(query, access));
        ArrayNode rows = result.putArray("findings");
        for (Finding finding : findings.first(query, access, FindingOrder.MOST_URGENT_FIRST, MAX_ROWS)) {
            context.citations().addFinding(finding.id().toString());
            rows.add(prompts.summary(finding));
        }
        return result;
    }

    private JsonNode getFinding(ObjectNode arguments, ToolContext context) {
        String id = arguments.path("id").asString("");
        Finding finding =
                findings.findByIds(Ids.parse(id).stream().toList(), FindingQuery.ALL, accessScope(context)).stream()
                        .findFirst()
                        .orElseThrow(() -> MerlonException.notFound("finding", id));
        context.citations().addFinding(finding.id().toString());
        return prompts.details(finding);
    }

    private JsonNode getMetrics(ObjectNode arguments, ToolContext context) {
        FindingCriteria criteria = json.treeToValue(arguments, FindingCriteria.class);
        DateRange days = DateRange.of(criteria.fromDate(), criteria.toDate(), clock.instant());
        Metrics measured = metrics.measure(criteria.toMetricsQuery(), accessScope(context), days);
        ObjectNode result = json.valueToTree(measured);
        for (JsonNode figures : result) {
            for (String name : List.of("byRepository", "byTeam")) {
                if (figures.get(name) instanceof ArrayNode ranking) {
                    List<JsonNode> largest =
                            ranking.valueStream().limit(MAX_ROWS).toList();
                    ranking.removeAll().addAll(largest);
                }
            }
        }
        ObjectNode period = result.deepCopy().retain("timeToFix", "fixedWithinSla");
        period.put(
                "opened",
                measured.days().stream().mapToLong(DailyCounts::opened).sum());
        return result.retain("open", "overdue", "acceptedRisks").set("period", period);
    }

    private JsonNode searchInventory(ObjectNode arguments, ToolContext context) {
        OccurrenceFilter filter = json.treeToValue(arguments, OccurrenceFilter.class);
        AccessScope access = scopes.resolve(context.caller(), context.scope(), List.of(), filter.repository());
        PageRequest firstPage = new PageRequest(MAX_ROWS, null, 0, UnaryOperator.identity());
        Page<PackageOccurrence> page = inventory.page(filter, true, access, firstPage);
        return json.createObjectNode()
                .put("hasMore", !page.nextToken().isEmpty())
                .set("packages", json.valueToTree(page.items()));
    }

    private AccessScope accessScope(ToolContext context) {
        return scopes.resolve(context.caller(), context.scope());
    }
}
