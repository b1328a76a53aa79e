package dev.merlon.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A small tenant for the console's pages. In acme/shop the team pay owns {@code pay/} and the team web owns the rest. The
 * repository acme/hidden is web's alone, and has every package that acme/shop has.
 */
public final class Estate {
    public static final String CVE = "CVE-2099-0001";
    public static final String ALIAS = "GHSA-fake-fake-fake";
    public static final Hit OLD = Hit.of("old-flaw", "pay/old.py", 1, "old(x)").scored("9.5");
    public static final Hit OF_PAY =
            Hit.of("sqli", "pay/charge.py", 3, "run(query)").scored("8.0");
    public static final Hit OF_WEB =
            Hit.of("hidden-rule", "web/hidden.py", 5, "eval(text)").scored("8.0");

    public final Client admin;
    public final String pay;
    public final String web;
    public final String shop;
    public final String hidden;

    public Estate(Client admin) {
        this.admin = admin;
        pay = admin.post("/admin/teams", Map.of("name", "pay")).okString("/team/id");
        web = admin.post("/admin/teams", Map.of("name", "web")).okString("/team/id");
        shop = register("acme/shop");
        hidden = register("acme/hidden");
        admin.send("PUT", "/admin/repositories/" + shop + "/codeowners", "/pay/ @acme/pay\n".getBytes(UTF_8))
                .ok();
        admin.imports(
                "repository=acme/shop&branch=main", Sarif.of(OLD, Hit.of("hidden-old", "web/old.py", 1, "old(y)")));
        admin.upload("repository=acme/shop&branch=main&path=pay", vulnerablePackage())
                .ok();
        admin.upload("repository=acme/hidden&branch=main", vulnerablePackage()).ok();
    }

    /** Scans a pull request of acme/shop that adds these results. */
    public JsonNode scanPullRequest(int number, Hit... added) {
        List<Hit> hits = Stream.concat(Stream.of(OLD), Stream.of(added)).toList();
        return admin.imports("repository=acme/shop&branch=topic&failOn=high&pullRequest=" + number, Sarif.of(hits));
    }

    /** Has the user ask, over the API, to allowlist the open finding of this rule. Returns the request's page. */
    public String askForException(HttpBrowser user, String rule, Map<String, ?> fields) {
        admin.put("/admin/policy", Map.of("allowlistApprovalFrom", "high")).ok();
        Map<String, Object> body = new HashMap<>(fields);
        body.putAll(Map.of(
                "action",
                "allowlist",
                "findingIds",
                admin.ids("ruleId=" + rule),
                "allowlistType",
                "UserAssumeRisk",
                "allowlistReason",
                "Behind the <b>VPN</b>"));
        user.postAsScript("/findings/actions", JsonMapper.shared().writeValueAsString(body), "application/json");
        return "/app/exceptions/" + admin.get("/exceptions?status=pending").okString("/exceptions/0/id");
    }

    private String register(String name) {
        return admin.post("/admin/repositories", Map.of("name", name, "teamIds", List.of(web)))
                .okString("/repository/id");
    }

    private static byte[] vulnerablePackage() {
        return """
                {"SchemaVersion": 2, "ArtifactName": ".", "ArtifactType": "filesystem", "Results": [{
                  "Target": "package-lock.json", "Class": "lang-pkgs", "Type": "npm",
                  "Packages": [{"Name": "left-pad", "Version": "1.0.0"}, {"Name": "left-padding", "Version": "2.0.0"}],
                  "Vulnerabilities": [{"VulnerabilityID": "%s", "VendorIDs": ["%s"], "PkgName": "left-pad", "InstalledVersion": "1.0.0",
                    "FixedVersion": "1.3.0", "Severity": "HIGH", "Title": "Padding <i>overflow</i>", "Description": "It pads too much.",
                    "References": ["javascript:alert(1)", "https://advisories.example/1"]}]}]}""".formatted(CVE, ALIAS).getBytes(UTF_8);
    }
}
