# Six months of a made-up online shop. Every time is a number of days ago. SampleScript describes the fields.

teams:
  - {name: Sample Storefront}
  - {name: Sample Payments}
  - {name: Sample Platform}
  - {name: Sample Data}

# The policy names every rule, so that the tenant's default does not change the story.
everyRepository:
  defaultBranch: main
  policy: {failOn: HIGH, ignoreRules: [], severityRules: [], licenses: {}, allowlistApprovalFrom: HIGH, allowlistMaxDays: 730,
           allowlistByPullRequest: false, allowlistByModel: false, pullRequestChecks: false}

repositories:
  - {name: sample/storefront, teamIds: [sample-storefront], networkExposure: INTERNET_FACING, criticality: HIGH}
  - {name: sample/payments, teamIds: [sample-payments], networkExposure: INTERNET_FACING, criticality: CRITICAL}
  - {name: sample/sign-in, teamIds: [sample-platform], networkExposure: INTERNET_FACING, criticality: HIGH}
  - {name: sample/infrastructure, teamIds: [sample-platform], networkExposure: INTERNAL}
  - {name: sample/reports, teamIds: [sample-data], networkExposure: INTERNAL, criticality: LOW}

scans:
  - repository: sample/storefront
    report: sarif
    values: {tool: CodeQL}
    days: [178, 155, 133, 112, 91, 70, 52, 34, 17, 2]
    fixesWithin: 70
    flaws:
      - {flaw: js/sql-injection, in: [orders], seen: 17}
      - {flaw: js/sql-injection, in: [products, reviews], seen: 180, fixed: 155}
      - {flaw: js/sql-injection, in: [coupons], seen: 70, fixed: 52}
      - {flaw: js/reflected-xss, in: [search], seen: 34}
      - {flaw: js/reflected-xss, in: [previews], seen: 133}
      - {flaw: js/reflected-xss, in: [products, reviews, orders, stores, brands, articles, offers, returns, recipes]}
      - {flaw: js/open-redirect, in: [partners], seen: 112}
      - {flaw: js/open-redirect, in: [account, cart, checkout, newsletter, offers, help, returns, language, vouchers, stores]}
      - {flaw: js/cookie-without-secure, in: [cart, consent, language, compare, region, survey, theme, basket]}
      - {flaw: js/log-injection, in: [orders, cart, search, account, help, offers, stores, returns, brands]}
    pullRequest:
      number: "482"
      branch: wish-lists
      day: 1
      adds:
        - {flaw: js/sql-injection, in: [wishlists], seen: 1}
        - {flaw: js/cookie-without-secure, in: [wishlists], seen: 1}

  - repository: sample/payments
    report: sarif
    values: {tool: CodeQL}
    days: [176, 150, 126, 103, 82, 61, 41, 22, 9, 1]
    fixesWithin: 25
    flaws:
      - {flaw: java/unsafe-deserialization, in: [batches], seen: 82, fixed: 61}
      - {flaw: java/xml-external-entity, in: [settlements], seen: 9}
      - {flaw: java/xml-external-entity, in: [invoices, refunds, payouts, mandates, disputes, transfers]}
      - {flaw: java/weak-cipher-mode, in: [legacy], seen: 180}
      - {flaw: java/weak-cipher-mode, in: [cards, wallets, mandates, payouts, vouchers, tokens, accounts, receipts]}
      - {flaw: java/stack-trace-in-response, in: [cards, refunds, invoices, webhooks, disputes, fees, rates, limits, ledger]}

  - repository: sample/sign-in
    report: sarif
    values: {tool: Semgrep}
    days: [173, 144, 118, 96, 75, 47, 27, 12, 3]
    fixesWithin: 60
    flaws:
      - {flaw: python/server-side-request-forgery, in: [avatars], seen: 75}
      - {flaw: python/server-side-request-forgery, in: [federation, logout, discovery, devices, partners]}
      - {flaw: python/path-traversal, in: [themes, locales, exports, terms]}
      - {flaw: python/unverified-certificate, in: [directory, sms, mail, risk, captcha, billing, audit]}
      - {flaw: python/predictable-random, in: [jitter], seen: 180}
      - {flaw: python/predictable-random, in: [recovery, invitations, devices, pairing, sms, backup]}

  # This team is behind, and its scans have stopped.
  - repository: sample/reports
    report: sarif
    values: {tool: Semgrep}
    days: [170, 138, 100, 65, 38, 24]
    fixesWithin: 260
    flaws:
      - {flaw: python/command-injection, in: [sales], seen: 65}
      - {flaw: python/command-injection, in: [stock, taxes]}
      - {flaw: python/path-traversal, in: [sales, stock, taxes, margins, forecasts, suppliers, returns, payroll]}
      - {flaw: python/unverified-certificate, in: [warehouse, crm, ads, carriers, currency, weather, surveys]}
      - {flaw: python/predictable-random, in: [sharing, sampling, downloads, previews]}

  - repository: sample/infrastructure
    report: sarif
    kind: supplychain
    values: {tool: Semgrep}
    days: [166, 107, 56, 4]
    fixesWithin: 70
    flaws:
      - {flaw: ci/script-injection, in: [preview], seen: 56}
      - {flaw: ci/unpinned-action, in: [deploy, release, lint, plan, backup, rollback, docs]}
      - {flaw: docker/root-user, in: [proxy, worker, scheduler, migrate, cache]}

  - repository: sample/storefront
    report: trivy
    values: {artifact: ., artifactType: filesystem, manifest: package-lock.json, class: lang-pkgs, ecosystem: npm}
    days: [177, 122, 86, 30, 2]
    flaws:
      - {flaw: router-redos, seen: 180, fixed: 122}
      - {flaw: templates-escape, seen: 2}
      - {flaw: templates-attribute, seen: 86}
      - {flaw: merge-pollution, seen: 86}
      - {flaw: cookies-bounds, seen: 122, fixed: 30}
      - {flaw: thumbnails-memory, seen: 30}
      - {flaw: ui-kit, seen: 180}
      - {flaw: money, seen: 180}

  - repository: sample/payments
    report: grype
    days: [161, 129, 44, 6]
    flaws:
      - {flaw: binder-execution, seen: 6}
      - {flaw: http-smuggling, seen: 180, fixed: 129}
      - {flaw: pool-leak, seen: 129, fixed: 44}
      - {flaw: pdf-loop, seen: 44}

  - repository: sample/payments
    report: cyclonedx
    values: {application: payments}
    days: [5]
    flaws:
      - {flaw: binder-execution, seen: 6}
      - {flaw: http-smuggling, seen: 180, fixed: 129}
      - {flaw: pool-leak, seen: 129, fixed: 44}
      - {flaw: pdf-loop, seen: 44}
      - {flaw: ledger-core, seen: 180}
      - {flaw: iban-check, seen: 180}

  - repository: sample/sign-in
    report: trivy
    values: {artifact: ., artifactType: filesystem, manifest: requirements.txt, class: lang-pkgs, ecosystem: pip}
    days: [94, 79, 3]
    flaws:
      - {flaw: tokens-algorithm, seen: 94, fixed: 79}
      - {flaw: client-redirect, seen: 94}
      - {flaw: web-framework, seen: 180}

  - repository: sample/reports
    report: trivy
    values: {artifact: ., artifactType: filesystem, manifest: requirements.txt, class: lang-pkgs, ecosystem: pip}
    days: [147, 24]
    flaws:
      - {flaw: tokens-algorithm, seen: 24}
      - {flaw: client-redirect, seen: 180}
      - {flaw: sheets-formula, seen: 180}
      - {flaw: web-framework, seen: 180}

  - repository: sample/storefront
    report: trivy
    values: {artifact: "registry.example/sample/storefront:latest", artifactType: container_image, manifest: storefront (debian 12.5),
             class: os-pkgs, ecosystem: debian, os: {Family: debian, Name: "12.5"}}
    days: [115, 2]
    flaws:
      - {flaw: tls-overflow, seen: 2}
      - {flaw: zip-overread, seen: 115, fixed: 2}
      - {flaw: shell-history, seen: 115}
      - {flaw: certificates, seen: 180}

  - repository: sample/storefront
    report: gitleaks
    days: [141, 2]
    flaws:
      - {flaw: database-password, in: [staging], seen: 141}
      - {flaw: mail-key, in: [newsletter], seen: 2}
      - {flaw: card-number, in: [orders], seen: 141}

  - repository: sample/payments
    report: trufflehog
    values: {detector: Stripe, path: config/production.properties, secret: fake-live-key}
    days: [1]
    flaws: []

  - repository: sample/infrastructure
    report: prowler
    days: [158, 109, 58, 20, 1]
    fixesWithin: 90
    flaws:
      - {flaw: s3_bucket_public_access, in: [sample-invoices], seen: 20, fixed: 1}
      - {flaw: s3_bucket_public_access, in: [sample-product-images], seen: 180}
      - {flaw: ec2_securitygroup_open_ssh, in: [sample-bastion], seen: 58}
      - {flaw: ec2_securitygroup_open_ssh, in: [sample-build, sample-search]}
      - {flaw: rds_instance_storage_encrypted, in: [sample-orders, sample-catalog, sample-sessions, sample-reports]}
      - {flaw: s3_bucket_object_versioning, in: [sample-invoices, sample-logs, sample-exports, sample-backups, sample-uploads]}

  - repository: sample/storefront
    report: zap
    days: [88, 14, 4]
    flaws:
      - {flaw: search-xss, seen: 14}
      - {flaw: no-content-policy, seen: 88}
      - {flaw: error-page, seen: 88, fixed: 14}

  - repository: sample/sign-in
    report: nuclei
    days: [36, 5]
    flaws:
      - {flaw: exposed-git-folder, seen: 36, fixed: 5}
      - {flaw: exposed-metrics, seen: 36}

triage:
  - {day: 168, by: SECURITY, filter: {path: [app/jitter/*]}, type: UserFalsePositive, text: The value only spreads out retries. Guessing it gains nothing.}
  - {day: 152, by: SECURITY, filter: {ruleId: [s3_bucket_public_access]}, type: UserAssumeRisk, lastsDays: 365,
     text: The bucket holds only the product images that the shop shows to everyone.}
  - {day: 139, by: SECURITY, filter: {path: [deploy/staging.env]}, type: UserFixed, text: "The password was changed, and now comes from the secret store."}
  - {day: 137, by: SECURITY, filter: {path: [fixtures/orders.csv]}, type: UserFalsePositive, text: This is a test number that no bank has issued.}
  - {day: 105, by: SECURITY, filter: {path: [src/partners/*]}, type: UserFalsePositive, text: The gateway accepts only registered partners' addresses.}
  - {day: 84, by: SECURITY, filter: {path: [src/main/java/legacy/*]}, type: UserAssumeRisk, lastsDays: 90,
     text: The old card terminals need this mode. They are being replaced this quarter.}
  - {day: 80, by: DEVELOPER, filter: {path: [src/previews/*]}, type: UserAssumeRisk, lastsDays: 180,
     text: Only editors on the office network can open previews., approval: Agreed until the new editor ships.}
  - {day: 40, by: SECURITY, filter: {package: ["@sample/templates"]}, type: UserOther, advisory: CVE-2099-1103,
     justification: vulnerable_code_not_in_execute_path, text: The shop supports none of the affected browsers.}
  - {day: 16, by: SECURITY, filter: {path: [src/orders/store.js]}, assignee: storefront-lead@sample.example}
  - {day: 15, by: SECURITY, filter: {path: [src/orders/store.js]}, text: "Reproduced on staging, with a subquery as the sort order. Please take this one first."}
  - {day: 13, by: DEVELOPER, filter: {path: [src/orders/store.js]}, text: The fix is in review. It takes the column from a fixed list.}
  - {day: 5, by: SECURITY, filter: {cve: [CVE-2099-1201]}, assignee: payments-lead@sample.example}
  - {day: 2, by: DEVELOPER, filter: {path: [app/avatars/*]}, type: UserAssumeRisk, lastsDays: 60,
     text: "These requests leave through the egress proxy, which blocks internal addresses. We add a list of hosts next month."}

campaigns:
  - day: 90
    lastsDays: 120
    body:
      title: "Sample: end injection flaws"
      summary: Fix every place where request data reaches a query, a page, a shell or a file path.
      owner: Sample security engineer
      repositoryNames: [sample/storefront, sample/sign-in, sample/reports]
      vulnerabilityCWEIds: [CWE-22, CWE-78, CWE-79, CWE-89]

investigations:
  - day: 0
    body:
      title: "Sample: forged tokens in sample-signed-tokens"
      description: Releases before 2.0.0 let a token choose its own algorithm, so anyone with the public key can sign one.
      advice: Upgrade to 2.0.0, and then replace the signing keys.
      severity: CRITICAL
      cveIds: [CVE-2099-1301]
      affectedPackages: [{name: sample-signed-tokens, ecosystem: pypi, affectedRange: "<2.0.0"}]
