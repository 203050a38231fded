package secrets

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"
)

// sample is a file's text with § in the place of each secret. No credential is written out in this file.
type sample struct {
	file, text string
	secret     string
}

func (s sample) filled() string { return strings.ReplaceAll(s.text, "§", s.secret) }

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

var (
	chosen    = "tr0ub" + "4dor"
	plainWord = "letters" + "only"
	randomKey = random(mixed, 32)
	letters   = random("abcdefghijklmnopqrstuvwxyz", 32)
	keyLine   = random(mixed+"+/", 64)
	pem       = "-----BEGIN PRIVATE " + "KEY-----\n" + keyLine + "\n" + keyLine + "\n-----END PRIVATE " + "KEY-----\n"
)

// samplesByRule has, for each rule, texts that it must match, and texts in which nothing may be found.
var samplesByRule = map[string]struct{ masks, spares []sample }{
	"URL": {
		[]sample{
			{"a.yaml", "urls: [postgres://app:§@db/app, other]\n", chosen},
			{"a.csv", "url,n\nredis://:§@cache,1\n", chosen},
			{"a.xml", "<url>amqp://app:§@queue</url>", chosen},
		},
		[]sample{{"a.md", "https://user:password@host http://localhost:8080?to=a@b.test", ""}},
	},
	"assignment": {
		[]sample{
			{"a.yaml", "db: {user: app, password: §}\n", plainWord},
			{"a.yaml", "db: {password: §, port: 1}\n", chosen},
			{"a.yaml", "db: {\n  password: §,\n  port: 1}\n", chosen},
			{"a.yaml", "env: [DB_PASSWORD=§, A=b]\n", chosen},
			{"a.yaml", "- run: |\n    curl -H \"X-Api-Key: §\" https://a.test\n", randomKey},
			{"a.yaml", "test: [\"curl\", \"-H\", \"X-Api-Key: §\", \"a\"]\n", randomKey},
			{"a.yaml", "- \"DB_PASSWORD=§\"\n", chosen},
			{"a.yaml", "password: § # rotate\r\n", "it's a,b}" + chosen},
			{"a.yaml", "password: '§'\n", "it''s" + chosen + `\`},
			{"a.yaml", "password: &shared §\nother: *shared\n", chosen},
			{"a.yaml", "password:\n  §\nnext: 1\n", chosen},
			{"a.yaml", "password:\n  value: §\n", chosen},
			{"a.yaml", "- value: §\n  name: DB_PASSWORD\n", chosen},
			{"a.yaml", "- name: DB_PASSWORD\n  type: text\n  value: §\n", chosen},
			{"a.yaml", "- A_PASSWORD=${A_PASSWORD:-§}\n", plainWord},
			{"a.yaml", "api_keys:\n  - §\nnext: 1\n", randomKey},
			{"a.yaml", "passwords:\n  ann: §\n", chosen},
			{"a.yaml", "jwt:\n  issuer: a\n  key: §\n", randomKey},
			{"a.json", `{"tokens": ["§"], "n": 1}`, randomKey},
			{"a.json", `{"Jwt": {"Issuer": "a", "Key": "§"}}`, randomKey},
			{"a.json", `{"password": §, "n": 1}`, "8205" + "7316"},
			{"a.toml", "password = §\n", "8205" + "7316"},
			{"a.toml", "[jwt]\nkey = \"§\"\n", randomKey},
			{"a.tf", "variable \"db_password\" {\n  type = string\n  default = \"§\"\n}\n", chosen},
			{"a.properties", "db.password=${DB_PASSWORD:§}\n", chosen},
			{"a.properties", "url=jdbc:mysql://db/a?password=§&ssl=true\n", chosen},
			{"a.xml", "<db>Server=a;Password=§</db>", chosen},
			{"a.csv", "note,n\npassword=§,1\n", chosen},
			{"a.log", "login(user=ann, password=§, retry=1)", chosen},
			{"a.js", "auth: {user: 'ann', pass: '§'}", chosen},
			{"a.docx", "password = “§”.", plainWord},
			{"a.docx", "{„api_key“: « § »}", randomKey},
			{"a.txt", "API_KEY=§\n", letters},
			{"a.txt", "AUTH_TOKEN=§\n", strings.ToUpper(letters)},
		},
		[]sample{
			{"a.yaml", "password:\n  type: string\n  description: Whatever\n", ""},
			{"a.yaml", "secrets:\n  - db_password\n  - source: tls-cert-2024\n", ""},
			{"a.yaml", "- name: DB_PASSWORD\n  valueFrom: {}\n- name: HOST\n  value: database1\n", ""},
			{"a.yaml", "password: ${DB_PASSWORD:?missing1}\ntoken: !vault abc\n", ""},
			{"a.json", `["password:",1234567,"a"]`, ""},
			{"a.json", `{"cache": {"key": "` + randomKey + `"}}`, ""},
			{"a.json", `{"js-tokens": {"integrity": "sha512-` + randomKey + `"}}`, ""},
			{"a.py", `tokens = ["PackedInt32Array", "PackedFloat64Array"]`, ""},
			{"a.go", `token = "XMLHttpRequestUploadEventTarget"`, ""},
			{"a.txt", "AUTH_TOKEN=internationalization\n", ""},
		},
	},
	"element": {
		[]sample{
			{"a.xml", "<password>\n  §\n</password>", chosen},
			{"a.xml", "<password><![CDATA[§]]></password>", "a<" + chosen},
			{"a.xml", `<entry key="db.password">§</entry>`, chosen},
			{"a.xml", "<p><name>db.password</name>\n<value>§</value></p>", chosen},
			{"a.plist", "<d><key>ApiKey</key>\n<string>§</string></d>", randomKey},
			{"a.config", `<setting name="Password"><value>§</value></setting>`, chosen},
		},
		[]sample{
			{"a.html", `<a name="password">Sign-in</a>`, ""},
			{"a.xml", `<resources><string name="password">Senha1</string></resources>`, ""},
		},
	},
	"private key": {
		[]sample{
			{"a.yaml", "a: |\n  -----BEGIN PRIVATE " + "KEY-----\n  §\n  -----END\nb: 1\n", keyLine + "\n  " + keyLine},
			{"a.json", `["-----BEGIN PRIVATE ` + "KEY-----\\n\",\n \"§\\n\"]", keyLine + "\\n\",\n \"" + keyLine},
		},
		[]sample{{"a.pem", strings.ReplaceAll(pem, "PRIVATE", "PUBLIC"), ""}},
	},
	"option": {
		[]sample{
			{"a.yaml", "command: redis-server --requirepass §\n", chosen},
			{"a.yaml", "command: [redis-server, --requirepass, §]\n", chosen},
			{"a.yaml", "args:\n  - --db-password\n  - §\n", chosen},
			{"a.json", `{"args": ["--api-key", "§"]}`, randomKey},
			{"a.sh", "keytool -list -storepass §", chosen},
			{"a.sh", "sshpass -p '§' ssh -p 2222 host", plainWord},
		},
		[]sample{
			{"a.md", "Use --password whenever asked, or --token instead.", ""},
			{"a.sh", "docker run --name mongo -p 27017:27017/tcp a; mongod && mkdir -p backups", ""},
			{"a.sh", "openssl rsa -passin env:KEY_PHRASE; docker login --password-stdin registry1", ""},
		},
	},
	"vendor": {
		[]sample{{"a.yaml", "- §\n", "ghp" + "_" + random(mixed, 36)}},
		[]sample{{"a.md", "AKIA" + "IOSFODNN7EXAMPLE", ""}},
	},
	"argument": {
		[]sample{
			{"a.sql", "CREATE USER a WITH PASSWORD '§';", plainWord},
			{"a.php", "define( 'DB_PASSWORD', '§' );", plainWord},
			{"a.js", "process.env.DB_PASSWORD ?? '§'", chosen},
			{"redis.conf", "requirepass §\n", plainWord},
			{".netrc", "machine a.test login ann password §\n", plainWord},
			{"Dockerfile", "ENV DB_PASSWORD §\n", plainWord},
		},
		[]sample{
			{"a.py", `needed = ["DB_PASSWORD", "hostname"]; field("password", "Secret word")`, ""},
			{"a.md", "password managers\n", ""},
		},
	},
	"pair": {
		[]sample{{"a.go", `r.SetBasicAuth(name(1, 2), "§")`, chosen}},
		[]sample{{"a.py", `login(user, password1); login("ann", "remember"); origin("a", "b1c2d3e4")`, ""}},
	},
	"command": {
		[]sample{
			{"a.sh", `echo -n "§" | docker login --password-stdin`, plainWord},
			{"Dockerfile", "RUN echo 'root:§' | chpasswd", plainWord},
		},
		[]sample{{"a.sh", `echo "$WORD" | sudo -S true; echo finished1 | tee log; vault login role=deploy1`, ""}},
	},
	"inserted row": {
		[]sample{{"a.sql", "INSERT INTO a (b, `password`) VALUES (f(1, 2), '§'),\n('it''s, (', '§');", plainWord}},
		[]sample{{"a.go", `"insert into a (name, password) values ('abcdefg', $1)"`, ""}},
	},
	"connection string": {
		[]sample{
			{"a.go", `dsn := "root:§@tcp(db:3306)/shop"`, plainWord},
			{"a.yaml", "proxy: ann:§@proxy:3128\n", chosen},
			{"a.sh", "sqlplus scott/§@orcl", plainWord},
			{"a.properties", "url=jdbc:oracle:thin:scott/§@db:1521/a\n", plainWord},
		},
		[]sample{{"a.md", "mailto:ann1990@a.test npm:left-pad@1.2.3 node:20-alpine@sha256:0a actions/checkout@v4", ""}},
	},
	"Kubernetes Secret": {
		[]sample{
			{"a.yaml", "data:\n  a: §\n  b: \"§\"\nkind: Secret\n---\nkind: ConfigMap\ndata:\n  a: bcdefg\n", "YWJj"},
			{"", "items:\r\n- data:\r\n    a: §\r\n  kind: Secret\r\n- data:\r\n    a: b\r\n  kind: Map\r\n", "YWJj"},
			{"a.yaml", "kind: Secret\nstringData:\n  a.conf: |\n    §\ntype: Opaque\n", "user ann\n    - b: c"},
			{"a.yaml", "kind: Secret\ndata: {a: §, b: §}\n", "YWJj"},
			{"a.json", `{"data": {"a": "§"}, "kind": "Secret", "metadata": {"name": "a"}}`, "YWJj"},
			{"a.json", `{"applied": "{\"data\":{\"a\":\"§\"},\"kind\":\"Secret\"}"}`, "YWJj"},
		},
		[]sample{
			{"a.yaml", "kind: Secret\ndata:\n  a: {{ .Values.a | b64enc }}\n", ""},
			{"a.yaml", "kind: Map\nref:\n  kind: Secret\ndata:\n  a: bcdefg\n", ""},
		},
	},
	"column": {
		[]sample{
			{"a.csv", "\ufeffAccess key ID,Secret access key\r\nann,§\r\n", randomKey},
			{"a.csv", "name;Password;n\n\"a;b\";\"§\";1\n", `a"";b` + chosen},
			{"a.tsv", "password\tname\n§\tann\n", plainWord},
			{"a.xlsx", "## Sheet 1\n\nname,password\nann,§\n", chosen},
			{"a.md", "| user | password |\n|---|---|\n| ann | `§` |\n", chosen},
			{".pgpass", "db:5432:*:ann:§\n", plainWord},
		},
		[]sample{
			{"a.csv", "token,password_changed\nidentifier,2024-01-01\n", ""},
			{"a.md", "| scheme | password |\n|---|---|\n| basic | needed |\n", ""},
		},
	},
	"environment file": {
		[]sample{
			{".env", "PORT=8080\r\nACME=§\r\n# OLD=§\r\n", randomKey},
			{".env.local", "export ACME = \"§\" # from the dashboard\n", randomKey},
			{"prod.env", "HOOK=https://a.test/hooks/§?wait=1\n", randomKey},
			{".dev.vars", "ACME='§'\n", "x7$Kp!9zQ" + "#2mLw@4"},
			{"files://a/%2Eenv?revision=2", "ACME=§\n", randomKey},
		},
		[]sample{
			{".env", "HOST=db-1a2b3c.us-east-1.rds.a.test\nMODEL=gpt-4o-mini-2024-07-18\nA=${B1C2D3E4F5G6}\n", ""},
			{".env", "URL=https://api.a.test/v2/s3\nARCH=x86_64-linux-gnu\nNAME=\"Shop 2 of 3\"\nEMPTY=", ""},
			{"a.ini", "commit=" + randomKey + "\n", ""},
		},
	},
	"base64": {
		[]sample{
			{"a.yaml", "a: §\n", encoded(pem)},
			{"a.yaml", "a: |\n  §\nb: 1\n", encoded(pem)[:76] + "\n  " + encoded(pem)[76:152] + "\n  " +
				encoded(pem)[152:200]},
			{"a.sh", "echo § | base64 -d", encoded("postgres://app:" + chosen + "@db/app")},
			{"a.js", `atob("§")`, encoded("ann:" + chosen)},
			{"a.json", `{"a": "§"}`, encoded(`{"password": "` + chosen + `"}`)},
		},
		[]sample{
			{"a.json", `["` + encoded("arrayconnection:123456") + `", "` + encoded("https://a.test/page") + `"]`, ""},
			{"a.yaml", "ca: " + encoded(strings.ReplaceAll(pem, "PRIVATE", "PUBLIC")), ""},
		},
	},
}

func wantOnly(t *testing.T, s sample) {
	t.Helper()
	want := slices.Repeat([]string{s.secret}, strings.Count(s.text, "§"))
	if got := found(s.file, s.filled()); !slices.Equal(got, want) {
		t.Errorf("%s: %q: found %q", s.file, s.filled(), got)
	}
}

func TestEachRuleMatchesItsSamplesAndNoOthers(t *testing.T) {
	var names []string
	for _, rule := range rules {
		names = append(names, rule.name)
	}
	for _, rule := range textRules() {
		names = append(names, rule.name)
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			samples := samplesByRule[name]
			if len(samples.masks) == 0 || len(samples.spares) == 0 {
				t.Error("a rule needs samples of both sorts")
			}
			for _, sample := range slices.Concat(samples.masks, samples.spares) {
				wantOnly(t, sample)
			}
		})
	}
}

func TestEachRuleForNamesMatchesItsSampleAndNotItsOther(t *testing.T) {
	for _, rule := range nameRules {
		wantOnly(t, sample{"a.ini", rule.sample + " = §\n", randomKey})
		wantOnly(t, sample{"a.ini", rule.other + " = " + randomKey + "\n", ""})
		if got := kindOfName(rule.sample); got != rule.kind {
			t.Errorf("%s names a %s", rule.sample, got)
		}
	}
}

func TestEachOptionCommandAndCallMasksALiteralAndSparesAVariable(t *testing.T) {
	var samples []sample
	for _, option := range passwordOptions {
		samples = append(samples, sample{"a.sh", option.sample, chosen}, sample{"a.yaml", "run: " +
			option.sample, chosen})
	}
	for _, command := range passwordCommands {
		samples = append(samples, sample{"a.sh", command.sample, chosen})
	}
	for _, call := range loginCalls {
		samples = append(samples, sample{"a.py", call.sample, chosen})
	}
	for _, s := range samples {
		wantOnly(t, sample{s.file, strings.Replace(s.text, "%", "§", 1), s.secret})
		wantOnly(t, sample{s.file, strings.Replace(s.text, "%", "${WORD1}", 1), ""})
	}
}
