package dev.merlon.api.peers;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.api.peers.ProjectFindingRecord.ComponentRecord;
import dev.merlon.domain.FindingId;
import dev.merlon.domain.Severity;
import dev.merlon.domain.SupplyChainDetails;
import dev.merlon.domain.licenses.LicensedPackage;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.findings.Finding;
import dev.merlon.peers.PeerProject;
import java.util.List;

/** A finding of the licence policy, as Dependency-Track writes a policy violation. */
record ViolationRecord(
        FindingId uuid,
        String type,
        long timestamp,
        String text,
        ComponentRecord component,
        ConditionRecord policyCondition) {

    record ConditionRecord(String subject, String operator, String value, PolicyRecord policy) {}

    record PolicyRecord(String name, String violationState) {}

    static ViolationRecord of(Finding finding, PeerProject project) {
        SupplyChainDetails details = finding.report().details(SupplyChainDetails.class);
        LicensedPackage licensed =
                requireNonNullElse(details.licensed(), new LicensedPackage("", details.title(), List.of(), ""));
        PackageVersion version =
                new PackageVersion(licensed.ecosystem(), licensed.name(), String.join(", ", licensed.versions()), "");
        PolicyRecord policy =
                new PolicyRecord(details.ruleName(), fails(finding.priority().severity()) ? "FAIL" : "WARN");
        return new ViolationRecord(
                finding.id(),
                "LICENSE",
                finding.createdAt().toEpochMilli(),
                details.message(),
                ComponentRecord.of(version, project),
                new ConditionRecord("LICENSE", "IS", licensed.license(), policy));
    }

    static boolean fails(Severity severity) {
        return severity.rank() >= Severity.HIGH.rank();
    }
}
