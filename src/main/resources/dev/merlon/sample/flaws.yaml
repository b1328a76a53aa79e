# What the sample's scanners can find. The values go into the templates in reports.yaml. Every package and advisory is made
# up. A secret must be a short phrase of ordinary words, since Merlon would scrub a more distinctive one from real data.

# JavaScript

js/sql-injection:
  {title: SQL query built from request data, score: "9.1", cwe: 89, path: src/<module>/store.js, routes: src/<module>/routes.js,
   source: req.query.sort, sink: a SQL statement, code: 'const rows = await db.query("SELECT * FROM <module> ORDER BY " + sort);',
   message: The sort order is added to this query as the caller sent it.,
   help: "A caller who controls part of a query can read or change any row.\n\nPass values as **parameters**. A column's name cannot be one, so look it up in a fixed list:\n\n```js\nconst column = SORT_COLUMNS[sort] ?? 'created_at';\n```"}
js/reflected-xss:
  {title: Request data is written into a page, score: "7.4", cwe: 79, path: src/<module>/page.js, routes: src/<module>/routes.js,
   source: req.query.q, sink: the HTML response, code: 'res.send("<h1>No <module> match " + term + "</h1>");',
   message: The search term reaches the page without being escaped.,
   help: "A crafted link runs the attacker's script in the visitor's session.\n\nRender the page with a template that escapes its values, such as `res.render('results', { term })`."}
js/open-redirect:
  {title: Redirect to an address from the request, score: "5.4", cwe: 601, path: src/<module>/return.js, routes: src/<module>/routes.js,
   source: req.query.next, sink: a redirect, code: 'return res.redirect(next || "/<module>");',
   message: The caller chooses where this redirect leads.,
   help: "A link to the real site can send people on to a copy of it.\n\nAccept only a path that starts with a single `/`."}
js/cookie-without-secure:
  {title: Cookie can be sent without TLS, score: "4.3", cwe: 614, path: src/<module>/session.js,
   code: 'res.cookie("<module>_id", id, { httpOnly: true });', message: This cookie lacks the secure attribute.,
   help: "Anyone on the network can read a cookie that is sent over plain HTTP. Add `secure: true`."}
js/log-injection:
  {title: Request data is logged unescaped, score: "3.1", cwe: 117, path: src/<module>/audit.js,
   code: 'logger.info("<module> viewed from " + req.headers.referer);', message: A line break in the header starts a forged log entry.,
   help: "Log the value as a field of a structured entry, and not as part of the message."}

# Java

java/unsafe-deserialization:
  {title: Untrusted data is deserialized, score: "9.8", cwe: 502, path: src/main/java/<module>/SnapshotReader.java,
   routes: src/main/java/<module>/Endpoint.java, source: The upload, sink: ObjectInputStream,
   code: 'Object <module> = new ObjectInputStream(upload).readObject();', message: The caller chooses which classes are created here.,
   help: "Java's serialization runs code of any class on the class path while it reads.\n\nRead a data format such as JSON into a known type."}
java/xml-external-entity:
  {title: XML parser resolves external entities, score: "8.2", cwe: 611, path: src/main/java/<module>/StatementParser.java,
   routes: src/main/java/<module>/Endpoint.java, source: The body, sink: the XML parser,
   code: 'Document <module> = factory.newDocumentBuilder().parse(body);', message: A document can make this parser read local files.,
   help: "An entity can name a file or an internal address, whose content then appears in the document.\n\nTurn on the parser's `disallow-doctype-decl` feature."}
java/weak-cipher-mode:
  {title: Encryption in ECB mode, score: "5.9", cwe: 327, path: src/main/java/<module>/FieldCipher.java,
   code: 'Cipher <module>Cipher = Cipher.getInstance("AES/ECB/PKCS5Padding");', message: Equal blocks of plain text give equal blocks of cipher text.,
   help: "Use `AES/GCM/NoPadding`, with a new nonce for each value."}
java/stack-trace-in-response:
  {title: Stack trace is sent to the caller, score: "3.7", cwe: 209, path: src/main/java/<module>/ErrorHandler.java,
   code: '<module>Failure.printStackTrace(response.getWriter());', message: The response shows class names and library versions.,
   help: "Log the exception, and answer with an id by which it can be found."}

# Python

python/command-injection:
  {title: Shell command built from request data, score: "9.3", cwe: 78, path: app/<module>/export.py, routes: app/<module>/views.py,
   source: The file name, sink: a shell, code: 'subprocess.run(f"zip -r <module>.zip {name}", shell=True)',
   message: A file name with a semicolon runs a second command.,
   help: "Pass the arguments as a list, so that no shell reads them:\n\n```python\nsubprocess.run(['zip', '-r', archive, '--', name], check=True)\n```"}
python/server-side-request-forgery:
  {title: Request to an address from the caller, score: "8.1", cwe: 918, path: app/<module>/fetch.py, routes: app/<module>/views.py,
   source: The callback URL, sink: an HTTP client, code: '<module>_reply = requests.get(callback_url, timeout=5)',
   message: The caller can make the server call internal addresses.,
   help: "Compare the host with a list of allowed ones, and do not follow redirects."}
python/path-traversal:
  {title: File path built from request data, score: "7.5", cwe: 22, path: app/<module>/files.py, routes: app/<module>/views.py,
   source: The file name, sink: the file system, code: 'return send_file(os.path.join("data/<module>", name))',
   message: A name with ../ reads files outside the folder., help: "Use `send_from_directory`, which rejects paths that leave the folder."}
python/unverified-certificate:
  {title: TLS certificate is not checked, score: "5.9", cwe: 295, path: app/<module>/client.py,
   code: 'session.post(<module>_url, json=payload, verify=False)', message: Anyone on the network can read and change this connection.,
   help: "Remove `verify=False`. For a private authority, pass the path of its certificate."}
python/predictable-random:
  {title: Predictable random value, score: "3.7", cwe: 338, path: app/<module>/codes.py,
   code: '<module>_code = random.randint(100000, 999999)', message: Earlier values of this generator give away later ones.,
   help: "Use `secrets.randbelow` for anything that must not be guessed."}

# Build and deployment

ci/unpinned-action:
  {title: Action is not pinned to a commit, score: "5.3", cwe: 829, path: .github/workflows/<module>.yml,
   code: '- uses: sample/<module>-action@main', message: Whoever can push to that branch can run code in this workflow.,
   help: "Name the action by its full commit hash."}
ci/script-injection:
  {title: Pull request title is pasted into a script, score: "8.6", cwe: 94, path: .github/workflows/<module>.yml,
   code: 'run: ./<module>.sh "${{ github.event.pull_request.title }}"', message: A title with a quote runs commands with the workflow's token.,
   help: "Pass the title in an environment variable, and quote that."}
docker/root-user:
  {title: Container runs as root, score: "3.9", cwe: 250, path: images/<module>/Dockerfile, code: 'FROM registry.example/sample/<module>-base:4',
   message: The image names no other user., help: "Add a `USER` line with an unprivileged account."}

# npm

router-redos:
  {name: "@sample/router", version: 4.2.0, fixedIn: 4.2.3, license: MIT, relationship: direct, cve: CVE-2099-1101, severity: HIGH, score: 7.5,
   cwe: 1333, title: A long path stalls the router, help: Matching a path with many dashes takes time that doubles with each one.}
templates-escape:
  {name: "@sample/templates", version: 2.8.1, fixedIn: 2.9.0, license: MIT, relationship: direct, cve: CVE-2099-1102, severity: CRITICAL, score: 9.8,
   cwe: 94, title: A template's options can run code, help: The option that names the output function is pasted into generated code.}
templates-attribute:
  {name: "@sample/templates", version: 2.8.1, fixedIn: 2.8.4, license: MIT, relationship: direct, cve: CVE-2099-1103, severity: MEDIUM, score: 6.1,
   cwe: 79, title: Backticks in attributes are not escaped, help: Old browsers end an attribute at a backtick.}
merge-pollution:
  {name: "@sample/deep-merge", version: 1.3.0, fixedIn: 1.3.2, license: ISC, relationship: indirect, cve: CVE-2099-1104, severity: HIGH, score: 8.1,
   cwe: 1321, title: Merging an object can change every object, help: The key __proto__ is copied like any other.}
cookies-bounds:
  {name: "@sample/cookies", version: 0.6.0, fixedIn: 0.7.0, license: MIT, relationship: indirect, cve: CVE-2099-1105, severity: LOW, score: 3.7,
   cwe: 74, title: A cookie's name can set its attributes, help: Names are not checked for semicolons.}
thumbnails-memory:
  {name: "@sample/thumbnails", version: 3.0.5, license: LGPL-3.0-only, relationship: direct, cve: CVE-2099-1106, severity: MEDIUM, score: 5.3,
   cwe: 400, title: A small image can fill the memory, help: The stated width is trusted before the pixels are read. There is no fixed release yet.}
ui-kit: {name: "@sample/ui-kit", version: 11.4.0, license: Apache-2.0, relationship: direct}
money: {name: "@sample/money", version: 2.0.1, license: MIT, relationship: direct}

# Maven

binder-execution:
  {name: xml-binder, version: 2.14.0, fixedIn: 2.15.1, license: Apache-2.0, cve: CVE-2099-1201, severity: Critical, score: 9.8, cwe: 502,
   epss: 0.91, percentile: 0.99, isExploited: true, title: A document can name any class to create,
   help: Type hints are followed by default. One request is enough to run code on the server.}
http-smuggling:
  {name: http-server, version: 9.1.2, fixedIn: 9.1.7, license: EPL-2.0, cve: CVE-2099-1202, severity: High, score: 7.5, cwe: 444,
   epss: 0.12, percentile: 0.93, title: Two requests can hide in one, help: A chunk's length may have a sign that proxies read differently.}
pool-leak:
  {name: connection-pool, version: 5.0.1, fixedIn: 5.1.0, license: Apache-2.0, cve: CVE-2099-1203, severity: Medium, score: 5.5, cwe: 532,
   title: Debug logs show the database's password, help: The whole connection string is logged when a connection fails.}
pdf-loop:
  {name: pdf-writer, version: 3.3.0, fixedIn: 3.4.2, license: AGPL-3.0-only, cve: CVE-2099-1204, severity: High, score: 7.1, cwe: 835,
   title: A crafted font never finishes loading, help: A glyph that refers to itself is followed for ever.}
ledger-core: {name: ledger-core, version: 7.2.0, license: Apache-2.0}
iban-check: {name: iban-check, version: 1.9.4, license: BSD-3-Clause}

# PyPI

tokens-algorithm:
  {name: sample-signed-tokens, version: 1.7.0, fixedIn: 2.0.0, license: MIT, relationship: direct, cve: CVE-2099-1301, severity: CRITICAL, score: 9.1,
   cwe: 347, title: A token can choose its own algorithm, help: A public key is accepted as the secret of a symmetric signature.}
client-redirect:
  {name: sample-http-client, version: 2.28.0, fixedIn: 2.31.0, license: Apache-2.0, relationship: direct, cve: CVE-2099-1302, severity: MEDIUM, score: 6.1,
   cwe: 200, title: Credentials follow a redirect to another host, help: The Authorization header is kept when the host changes.}
sheets-formula:
  {name: sample-spreadsheets, version: 3.0.9, fixedIn: 3.1.0, license: MIT, relationship: direct, cve: CVE-2099-1303, severity: HIGH, score: 7.8,
   cwe: 611, title: Opening a workbook can read local files, help: External entities are resolved in the table of shared strings.}
web-framework: {name: sample-web-framework, version: 5.1.3, license: BSD-3-Clause, relationship: direct}

# The image's operating system

tls-overflow:
  {name: libsample-tls3, version: 3.0.9-1, fixedIn: 3.0.11-1, license: Apache-2.0, cve: CVE-2099-1401, severity: CRITICAL, score: 9.8, cwe: 787,
   title: A long name in a certificate overflows a buffer, help: The length is checked before the name is decoded and not after.}
zip-overread:
  {name: libsample-zip1, version: 1.2.13-1, fixedIn: 1.2.13-2, license: Zlib, cve: CVE-2099-1402, severity: HIGH, score: 7.5, cwe: 125,
   title: A short header is read past its end, help: The extra field's length is not compared with what is left.}
shell-history:
  {name: sample-shell, version: 5.2.15-2, license: GPL-3.0-or-later, cve: CVE-2099-1403, severity: LOW, score: 2.5, cwe: 276,
   title: The history file is readable by the group, help: The file is created before its mode is set.}
certificates: {name: sample-certificates, version: "20990101", license: MPL-2.0}

# Secrets and personal data

mail-key: {rule: generic-api-key, title: An API key is in the repository., path: config/<module>.env, secret: fake-mail-key, code: MAIL_API_KEY=<secret>}
database-password: {rule: generic-api-key, title: A password is in the repository., path: deploy/<module>.env, secret: fake-password, code: DB_PASSWORD=<secret>}
card-number: {rule: card-number, title: A payment card's number is in the repository., path: fixtures/<module>.csv, secret: 0000-0000-0000-0000, code: <secret>, tag: pci}

# Cloud

s3_bucket_public_access:
  {title: Bucket is open to everyone, severity: Critical, service: s3, type: AwsS3Bucket, arn: "arn:aws:s3:::<module>",
   message: The policy of <module> lets anyone read its objects., help: A public bucket can be listed and copied without an account.,
   advice: Turn on the bucket's public access block.}
s3_bucket_object_versioning:
  {title: Bucket keeps no earlier versions, severity: Low, service: s3, type: AwsS3Bucket, arn: "arn:aws:s3:::<module>",
   message: Versioning is off for <module>., help: An object that is overwritten or deleted cannot be brought back., advice: Turn on versioning.}
ec2_securitygroup_open_ssh:
  {title: SSH is open to the internet, severity: High, service: ec2, type: AwsEc2SecurityGroup,
   arn: "arn:aws:ec2:eu-west-1:000000000000:security-group/<module>", message: The group <module> admits every address on port 22.,
   help: Anyone can try passwords and stolen keys., advice: Admit only the addresses of the VPN.}
rds_instance_storage_encrypted:
  {title: Database is not encrypted, severity: Medium, service: rds, type: AwsRdsDbInstance, arn: "arn:aws:rds:eu-west-1:000000000000:db:<module>",
   message: The storage of <module> is not encrypted., help: Its snapshots can be read by whoever gets a copy.,
   advice: Restore an encrypted copy of a snapshot and switch to it.}

# Web

search-xss:
  {plugin: "40012", title: Reflected cross-site scripting, risk: "3", cwe: "79", path: "/search?q=%3Csvg%3E", parameter: q, attack: '"><svg onload=alert(1)>',
   proof: '"><svg onload=alert(1)>', status: 200 OK, message: The search term comes back in the page as markup., help: Escape the term where the page shows it.}
no-content-policy:
  {plugin: "10038", title: No content security policy, risk: "2", cwe: "693", path: /checkout, status: 200 OK,
   message: The page lets scripts load from anywhere., help: Send a Content-Security-Policy header.}
error-page:
  {plugin: "90022", title: Error page shows internal details, risk: "1", cwe: "209", path: /orders/0, proof: at OrderStore.find (store.js:41),
   status: 500 Internal Server Error, message: An unknown order gives a stack trace., help: Answer with a plain error page.}
exposed-metrics:
  {title: Metrics are public, severity: medium, cwe: 200, path: /metrics, proof: sign_ins_total 48211,
   message: The metrics page needs no sign-in., help: Serve it only on the internal network.}
exposed-git-folder:
  {title: Git folder is public, severity: high, cwe: 538, path: /.git/HEAD, proof: "ref: refs/heads/main",
   message: The site's source and its history can be downloaded., help: Leave the folder out of the deployment.}
