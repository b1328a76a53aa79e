# Templates of the reports that the sample's scanners write.
#
# <name> stands for a value of the scan or the flaw. A field whose value is missing is left out, and so is an object whose
# "if" names a missing value. An item with "each: open" is repeated for each flaw that the scan finds, and one with
# "each: flaw" for those that are yet to come or fixed too. Equal items are written once.

sarif:
  version: 2.1.0
  runs:
    - tool:
        driver:
          name: <tool>
          rules:
            - each: flaw
              id: <id>
              shortDescription: {text: <title>}
              help: {text: <help>}
              helpUri: https://rules.example/<id>
              properties: {security-severity: <score>, tags: [security, CWE-<cwe>]}
      results:
        - each: open
          ruleId: <id>
          message: {text: <message>}
          locations:
            - physicalLocation: {artifactLocation: {uri: <path>}, region: {startLine: <line>, snippet: {text: <code>}}}
          codeFlows:
            - if: source
              threadFlows:
                - locations:
                    - location:
                        message: {text: <source> comes from the request}
                        physicalLocation: {artifactLocation: {uri: <routes>}, region: {startLine: <sourceLine>}}
                    - location:
                        message: {text: <source> is passed on without a check}
                        physicalLocation: {artifactLocation: {uri: <path>}, region: {startLine: <callLine>}}
                    - location:
                        message: {text: <source> reaches <sink>}
                        physicalLocation: {artifactLocation: {uri: <path>}, region: {startLine: <line>}}

trivy:
  SchemaVersion: 2
  ArtifactName: <artifact>
  ArtifactType: <artifactType>
  Metadata: {if: os, OS: <os>, RepoTags: [<artifact>]}
  Results:
    - Target: <manifest>
      Class: <class>
      Type: <ecosystem>
      Packages:
        - {each: flaw, Name: <name>, Version: <version>, Relationship: <relationship>, Licenses: [<license>]}
      Vulnerabilities:
        - each: open
          if: cve
          VulnerabilityID: <cve>
          PkgName: <name>
          InstalledVersion: <version>
          FixedVersion: <fixedIn>
          Title: <title>
          Description: <help>
          Severity: <severity>
          CweIDs: [CWE-<cwe>]
          CVSS: {nvd: {V3Score: <score>}}
          PrimaryURL: https://advisories.example/<cve>

grype:
  descriptor: {name: grype}
  source: {type: directory, target: .}
  matches:
    - each: open
      if: cve
      vulnerability:
        id: <cve>
        severity: <severity>
        description: <title>. <help>
        urls: [https://advisories.example/<cve>]
        cwes: [{cwe: CWE-<cwe>}]
        cvss: [{type: Primary, version: "3.1", metrics: {baseScore: <score>}}]
        epss: [{if: epss, cve: <cve>, epss: <epss>, percentile: <percentile>}]
        knownExploited: [{if: isExploited, cve: <cve>}]
        fix: {versions: [<fixedIn>]}
      artifact:
        name: <name>
        version: <version>
        type: java-archive
        purl: pkg:maven/example.sample/<name>@<version>
        locations: [{path: /pom.xml}]

cyclonedx:
  bomFormat: CycloneDX
  specVersion: "1.6"
  metadata:
    tools: {components: [{type: application, name: cyclonedx-maven-plugin}]}
    component: {bom-ref: root, type: application, name: <application>}
  components:
    - each: flaw
      bom-ref: <name>
      type: library
      group: example.sample
      name: <name>
      version: <version>
      purl: pkg:maven/example.sample/<name>@<version>
      licenses: [{license: {id: <license>}}]

gitleaks:
  - {each: open, RuleID: <rule>, Description: <title>, File: <path>, StartLine: <line>, EndLine: <line>, Match: <code>, Secret: <secret>, Tags: [<tag>]}

trufflehog:
  SourceMetadata: {Data: {Filesystem: {file: <path>, line: 14}}}
  SourceType: 15
  DetectorName: <detector>
  Verified: true
  Raw: <secret>

prowler:
  - each: flaw
    metadata: {event_code: <id>, product: {name: Prowler}}
    class_uid: 2004
    severity: <severity>
    status: New
    status_code: <result>
    status_detail: <message>
    finding_info: {uid: <id>-<module>, title: <title>, desc: <help>}
    remediation: {desc: <advice>}
    resources: [{uid: <arn>, name: <module>, type: <type>, region: eu-west-1, group: {name: <service>}}]
    cloud: {provider: aws, region: eu-west-1, account: {uid: sample-000000000000, name: sample-production}}

zap:
  "@programName": ZAP
  site:
    - "@name": https://storefront.sample.example
      "@host": storefront.sample.example
      "@port": "443"
      "@ssl": "true"
      alerts:
        - each: open
          pluginid: <plugin>
          alertRef: <plugin>
          name: <title>
          riskcode: <risk>
          confidence: "2"
          desc: <message>
          solution: <help>
          cweid: <cwe>
          instances:
            - uri: https://storefront.sample.example<path>
              method: GET
              param: <parameter>
              attack: <attack>
              evidence: <proof>
              request-header: "GET https://storefront.sample.example<path> HTTP/1.1\r\nHost: storefront.sample.example\r\n\r\n"
              response-header: "HTTP/1.1 <status>\r\nContent-Type: text/html\r\n\r\n"

nuclei:
  - each: open
    template-id: <id>
    info: {name: <title>, description: <message>, remediation: <help>, severity: <severity>, classification: {cwe-id: [cwe-<cwe>]}}
    type: http
    host: login.sample.example
    url: https://login.sample.example
    matched-at: https://login.sample.example<path>
    request: "GET <path> HTTP/1.1\r\nHost: login.sample.example\r\n\r\n"
    response: "HTTP/1.1 200 OK\r\n\r\n<proof>"
    matcher-status: true
