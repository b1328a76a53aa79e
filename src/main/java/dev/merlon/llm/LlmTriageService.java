package dev.merlon.llm;

import static java.util.Objects.requireNonNull;

import dev.merlon.domain.FindingId;
import dev.merlon.domain.Ids;
import dev.merlon.domain.Kind;
import dev.merlon.findings.Finding;
import dev.merlon.findings.decisions.Decider;
import dev.merlon.findings.decisions.DecisionResult;
import dev.merlon.findings.decisions.Target;
import dev.merlon.findings.decisions.TargetSelector;
import dev.merlon.findings.followups.FollowUp;
import dev.merlon.findings.followups.FollowUpService;
import dev.merlon.findings.followups.TriageAssessment;
import dev.merlon.findings.query.FindingService;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.integrations.Integration;
import dev.merlon.redaction.PromptRedactor;
import dev.merlon.tenancy.SubjectLocks;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Asks the model to triage a finding, and stores its advice. */
@Service
public class LlmTriageService {
    /**
     * How a triage ended.
     *
     * @param error null unless the model gave no advice
     * @param allowlist what became of the allowlist that the advice led to, if any
     */
    public record Outcome(@Nullable String error, DecisionResult allowlist) {}

    private final LlmClient llm;
    private final PromptRedactorFactory redactors;
    private final FindingPromptBuilder prompts;
    private final FindingService findings;
    private final FollowUpService followUps;
    private final LlmAllowlister allowlister;
    private final TargetSelector selector;
    private final SubjectLocks locks;
    private final Clock clock;
    private final LlmTriageRepository repository;

    LlmTriageService(
            LlmClient llm,
            PromptRedactorFactory redactors,
            FindingPromptBuilder prompts,
            FindingService findings,
            FollowUpService followUps,
            LlmAllowlister allowlister,
            TargetSelector selector,
            SubjectLocks locks,
            Clock clock,
            LlmTriageRepository repository) {
        this.llm = llm;
        this.redactors = redactors;
        this.prompts = prompts;
        this.findings = findings;
        this.followUps = followUps;
        this.allowlister = allowlister;
        this.selector = selector;
        this.locks = locks;
        this.clock = clock;
        this.repository = repository;
    }

    /** A failure of the model is also recorded on the finding. */
    public Outcome triage(Kind kind, String id, AccessScope access, Caller caller) {
        Finding finding = findings.get(kind, id, null, access);
        List<Target> targets = selector.select(kind, List.of(id), access);
        Integration model = llm.requireModel();
        PromptRedactor redactor = redactors.forScope(AccessScope.EVERYTHING);
        Prompt prompt = new Prompt(TriageAdvice.INSTRUCTIONS, redactor).data(prompts.details(finding));
        Instant start = clock.instant();
        LlmCompletion completion;
        TriageAdvice advice;
        try {
            completion = llm.complete(model, prompt, List.of());
            // A scanner may have reported more secrets while the model was working.
            advice =
                    new TriageAdviceParser(completion.jsonObject(), redactors.forScope(AccessScope.EVERYTHING)).parse();
        } catch (LlmException failure) {
            UnaryOperator<FollowUp> change = before -> before.with(failedAssessment(before.assessment(), failure));
            locks.inLockedTransaction(
                    Target.subjects(targets), () -> followUps.update(finding.id(), caller.accountId(), change));
            return new Outcome(failure.getMessage(), DecisionResult.ofChanged(0));
        }
        Instant end = clock.instant();
        return locks.inLockedTransaction(Target.subjects(targets), () -> {
            LlmTriage previous = findStored(finding.id());
            LlmTriage triage = new LlmTriage(
                    Ids.newId(end),
                    previous == null ? 1 : previous.version() + 1,
                    previous == null ? null : previous.id(),
                    requireNonNull(model.options().model()),
                    start,
                    end,
                    completion.tokens(),
                    advice);
            repository.save(new StoredLlmTriage(finding.id(), triage));
            TriageAssessment assessment = new TriageAssessment(
                    false, false, new TriageAssessment.Result(advice.title(), advice.devTitle(), start, end));
            followUps.update(finding.id(), caller.accountId(), before -> before.with(assessment));
            return new Outcome(null, allowlister.applyAdvice(advice, finding, targets, Decider.of(caller)));
        });
    }

    /** Returns null, without a query, if no triage of the finding has succeeded. */
    public @Nullable LlmTriage latest(Finding finding) {
        TriageAssessment assessment = finding.followUp().assessment();
        return assessment == null || assessment.result() == null ? null : findStored(finding.id());
    }

    private @Nullable LlmTriage findStored(FindingId id) {
        return repository.findById(id.value()).map(StoredLlmTriage::triage).orElse(null);
    }

    private static TriageAssessment failedAssessment(@Nullable TriageAssessment before, LlmException failure) {
        return new TriageAssessment(
                !failure.budgetExhausted(), failure.budgetExhausted(), before == null ? null : before.result());
    }
}
