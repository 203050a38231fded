package secrets

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

// random makes the bodies of credentials, so that none is written in this file.
func random(alphabet string, n int) string {
	source, out := rand.New(rand.NewPCG(uint64(n), 3)), make([]byte, n)
	for i := range out {
		out[i] = alphabet[source.IntN(len(alphabet))]
	}
	return string(out)
}

const (
	digits   = "0123456789"
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ" + digits
	mixed    = "abcdefghijklmnopqrstuvwxyz" + capitals
)

func TestEveryVendorIsRecognised(t *testing.T) {
	for _, v := range vendors {
		body := random("ABCDEF"+digits, v.least)
		if v.kind == jwt {
			body += "." + body + "." + body
		}
		for _, prefix := range v.prefixes {
			want := "[masked " + v.kind + "]"
			if strings.HasSuffix(prefix, "/") {
				want = prefix + want
			}
			for _, around := range []string{"%", "use %.", `"line\n%"`, "TOKEN=%\r\n", "https://x?k=%&b"} {
				if got := Masked(strings.Replace(around, "%", prefix+
					body, 1)); got != strings.Replace(around, "%", want, 1) {
					t.Errorf("%s in %q: got %q", prefix, around, got)
				}
			}
			if text := prefix + strings.Repeat("X", v.least); Masked(text) != text {
				t.Errorf("masked the placeholder %s", text)
			}
		}
	}
}

func found(name, text string) (values []string) {
	for match := range Find(name, text) {
		values = append(values, text[match.Start:match.End])
	}
	return values
}

func TestSecretsAreFoundByTheirPlace(t *testing.T) {
	word, key := "tr0ub"+"4dor", random(mixed, 32)
	for _, c := range []struct{ name, text, secret string }{
		{"a.md", "postgres://admin:%@db.test:5432/app", word},
		{"a.md", "redis://:%@cache.test", "p@" + word},
		{"a.sh", "export DB_PASSWORD=%\n", "letters" + "only"},
		{"a.sh", "mysql --password=% app", word},
		{".env.local", "SMTP_PASS=%\r\n", "a&b;" + word},
		{"a.yaml", "db:\n  password: % # rotate\n", "letters" + "only"},
		{"a.txt", "password: %\n", word + "&3"},
		{"a.ini", "aws_secret_access_key = %\n", random(mixed+"/+", 40)},
		{"a.txt", "aws_secret_access_key = %\n", "/" + random(mixed+"/+", 39)},
		{"a.json", `{"clientSecret":"%","id":1}`, key},
		{"a.json", `{"body":"{\"api_key\":\"%\"}"}`, key},
		{"a.json", `{"password": "%"}`, `ab\"` + word},
		{"a.go", `password := "%"`, word},
		{"a.go", "var apiKey string = `%`", key},
		{"a.ts", `const APIKey: string = '%';`, key},
		{"a.py", `config["auth_token"] = "%"`, random("abcdef"+digits, 40)},
		{"a.php", `'passphrase' => '%',`, "purple otter " + "paints fences"},
		{"a.cs", `"Server=db;User Id=sa;Password=%;Pooling=true"`, word},
		{"a.md", "curl -H 'Authorization: Bearer %' x", key},
		{"a.md", "https://x.test/?access_token=%&page=2", key},
		{"a.xml", `<add password="%"/>`, word},
		{"a.xml", `<password>%</password>`, word},
		{"a.xml", `<add key="ApiKey" value="%"/>`, key},
		{"a.yaml", "- name: DB_PASSWORD\n  value: %\n", word},
		{"a.json", `{"name": "DB_PASSWORD", "value": "%"}`, word},
		{"a.yaml", "secret: >-\n  %\n", key},
		{"a.yaml", "client-key-data: %\n", key},
		{"a.json", "{\"password\":\n  \"%\"}", word},
		{"a.py", "API_KEY = (\n    '%'\n)", key},
		{"a.py", `password = b"%"`, word},
		{"a.py", `password = """%"""`, word},
		{"a.py", `token: Optional[str] = "%"`, key},
		{"a.py", `os.getenv("API_KEY", "%")`, key},
		{"a.c", `#define API_KEY "%"`, key},
		{"a.java", `db.setPassword("%");`, key},
		{"a.sql", "CREATE USER a IDENTIFIED BY '%';", key},
		{"a.sh", "OPENAI_KEY=%\n", key},
		{"a.sh", "password=%\n", "letters" + "only"},
		{"a.sh", `DB_PASS="%"`, word + " &3"},
		{"a.sh", "deploy --token % now", key},
		{"a.sh", "curl -s \\\n -u a.b@c.test:% x", word},
		{"a.sh", "mysql -uroot -p% app", word},
		{"a.sh", "git clone https://%@git.test/a", key},
		{"Dockerfile", "ENV API_KEY %\n", key},
		{"a.md", "**Password:** %\n", word},
		{"a.md", "| token | % |", key},
		{"a.md", "https://x.test/a?sv=1&sig=%&b=2", key + "%3D"},
		{"a.log", "Cookie: session=%; a=b", key},
		{"a.go", `h.Set("Authorization", "Bearer %")`, key},
		{"a.txt", "bot123456789:%", "AA" + random(mixed, 33)},
		{"a.txt", "Private-Lines: 1\n%\nPrivate-MAC: 0", key},
		{"a.txt", "---- BEGIN SSH2 ENCRYPTED PRIVATE " + "KEY ----\n%\n---- END", key},
	} {
		text := strings.Replace(c.text, "%", c.secret, 1)
		if got := found(c.name, text); len(got) != 1 || got[0] != c.secret {
			t.Errorf("%s: %q: found %q", c.name, text, got)
		}
	}
}

func TestPrivateKeys(t *testing.T) {
	line, label := random(mixed+"+/", 64), "RSA PRIVATE "+"KEY-----"
	for _, c := range []struct{ name, gap, headers string }{
		{"file", "\n", ""}, {"CRLF", "\r\n", ""}, {"JSON", `\n`, ""}, {"YAML", "\n    ", ""}, {"comment", "\n// ", ""},
		{"concatenation", `\n" +` + "\n\t\"", ""},
		{"encrypted", "\n", "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n\n"},
	} {
		opening, body := "-----BEGIN "+label+c.gap+c.headers, line+c.gap+line
		if got := Masked(opening + body + c.gap + "Zg==" + c.gap + "-----END " +
			label); strings.Contains(got, line[8:24]) ||
			strings.Contains(got, "Zg==") || !strings.Contains(got, "[masked private key]") ||
			!strings.HasSuffix(got, "-----END "+label) {
			t.Errorf("%s: got %q", c.name, got)
		}
		if got := Masked(opening + body + "\nthe file ends"); !strings.HasSuffix(
			got, "[masked private key]\nthe file ends",
		) {
			t.Errorf("%s, cut short: got %q", c.name, got)
		}
	}
}

func TestOrdinaryCodeIsLeftAlone(t *testing.T) {
	for name, lines := range map[string][]string{
		"a.go": {
			"password = user.Password", "Password: password,", "if password == \"letmein1\" {",
			"token := scanner.Next()", "token: token.IDENT,",
			`const passwordField = "current-password"`, `PasswordEnv = "DB_PASSWORD"`,
			`fmt.Println("password: " + p + " ok")`, `url := "http://user:%s@host"`,
			`const header = "-----BEGIN PRIVATE ` + `KEY-----"; bytes.HasPrefix(b, header)`, `nextPageToken = "` +
				random(mixed, 32) + `"`,
			`sum = "` + random("abcdef"+digits, 64) + `"`, "sk-" + strings.Repeat("a", 40), `bypass = "something1"`,
			"secret = hkdf256Secret",
			`{"go/token", "\x04r\x86\x01>\x02\x03"},`, `"?password="+pw2+"&a"`,
		},
		"a.py": {
			"connect(password=password1)", "api_key = os.environ['API_KEY']", "password: Optional[str] = None",
			`token = "<your token>"`,
		},
		"a.yaml": {
			"password: ${DB_PASSWORD}", "password: '{{ vault.db }}'", "secret: tls-cert-2024",
			"password: *shared_anchor", "password_file: /run/secrets/db1",
		},
		"a.json": {
			`"password": "Enter your password"`, `"reset-password": "^11.2.3"`, `"password": {"type": "string"}`,
			`"max_tokens": "100000000"`,
		},
		"a.md": {
			"Password: required for login", "export API_KEY=your-api-key-1", "export PASSWORD=$PASSWORD",
			"http://localhost:8080?to=a@b.test", "https://user:password@host", "git@host:a/b",
		},
		"b.json": {
			`"password": "Contraseña"`, `"password": "Use at least 8 letters"`, "\"password\":\n  \"confirm1\": 2",
			`["password", "username1"]`,
		},
		"b.py": {`render_pass = "shadow"`, `get_secret("prod-db-1a2b3c4d5e6f")`, `PUBLIC_KEY = "` +
			random(mixed, 32) + `"`, "if password:\n    \"Check it.\""},
		"b.sh": {
			"docker run -u builder:builders x", "mysql -p database", "docker run mysql -p3306:3306", "find . -printf x",
			"the token sha256WithRSA", "tool --password $PASSWORD1",
		},
		"a.xml": {"<password>${env.PASSWORD}</password>", "List<Password> passwords1;"},
	} {
		for _, line := range lines {
			if got := found(name, line+"\n"); got != nil {
				t.Errorf("%s: %s: found %q", name, line, got)
			}
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, seed := range []string{"password='a\\'bcdef1'", "x://a:bcde1@h", "-----BEGIN PRIVATE " +
		"KEY-----\n", "token=\\\"", "Authorization: Basic ", "<secret>a</", "curl -u a:b", "mysql -p", "key ('",
		"secret: |\n '", "value="} {
		f.Add("a.env", seed)
	}
	for _, samples := range samplesByRule {
		for _, sample := range samples.masks {
			f.Add(sample.file, sample.filled())
		}
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		done := 0
		for match := range Find(name, text) {
			if match.Start < done || match.End <= match.Start || match.End > len(text) {
				t.Fatalf("%+v after %d", match, done)
			}
			done = match.End
		}
		if masked, _ := MaskFile(name, text); strings.Count(masked, "\n") != strings.Count(text, "\n") {
			t.Fatalf("lines have moved: %q", masked)
		}
	})
}

func BenchmarkFind(b *testing.B) {
	source, err := os.ReadFile("masker.go")
	if err != nil {
		b.Fatal(err)
	}
	for _, c := range []struct{ name, unit string }{
		{"code", string(source)}, {"prefixes", "eyJ-"}, {"names", "token="}, {"addresses", "a://"},
		{"keywords", "token -p a:b "}, {"lists", "tokens:[ "}, {"values", "  value: abcdefg\n"}, {"calls", "login(("},
		{"logins", "a:bcdef@"}, {"objects", "kind: Secret\ndata: {"}, {"tags", "<value>abcdefg</"},
		{"rows", "(pass) values ('"}, {"commands", "echo add_user "},
		{"quotes", "password:'"}, {"base64", "dGhpcyBpcyBqdXN0IHRleHQ= "},
		{"markers", "-----BEGIN PRIVATE " + "KEY----- a: "},
	} {
		text := strings.Repeat(c.unit, 1<<20/len(c.unit))
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				found("a.txt", text)
			}
		})
	}
}
