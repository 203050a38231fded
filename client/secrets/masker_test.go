package secrets

import (
	"encoding/json"
	"strings"
	"testing"
)

const gitHubToken = "ghp_" + "k3Jx9QmZ2vLw8RtY5nBc1HdF7gPs4AeU6oXi"

// inMessage is text as a member of a JSON message, where <, > and & are escaped too.
func inMessage(text string) string {
	message, _ := json.Marshal(map[string]string{"text": text})
	return string(message)
}

func TestATokenIsHiddenWhereverItIsMasked(t *testing.T) {
	for _, c := range []struct{ file, text, secret string }{
		{"a.txt", "refused " + gitHubToken, gitHubToken},
		{"a.txt", "<" + gitHubToken + ">", gitHubToken},
		{".env", "A=1\nDB_PASSWORD=letmeinplease\nB=2\n", "letmeinplease"},
		{"a.yaml", "db:\n  password: letmeinplease\n", "letmeinplease"},
		{"a.xml", "<password>hunter2hunter</password>", "hunter2hunter"},
		{"a.json", "{\n\t\"password\":\t\"hunter2hunter\"}", "hunter2hunter"},
	} {
		found := false
		for match := range Find(c.file, c.text) {
			found = found || c.text[match.Start:match.End] == c.secret
		}
		if !found {
			t.Fatalf("a context does not mask %q", c.text)
		}
		once := inMessage(c.text)
		cutInAnEscape := strings.TrimSuffix(once, `"}`) + `\n\u00`
		for _, logged := range []string{once, inMessage(once), cutInAnEscape, `a stray " before ` + once} {
			if got := (Masker{}).Mask(logged); strings.Contains(got, c.secret) {
				t.Errorf("%s shows", got)
			}
		}
		if got := (Masker{}).Mask(once); !json.Valid([]byte(got)) {
			t.Errorf("%s is no longer JSON", got)
		}
	}
}

func TestASettingIsHiddenInEverySpelling(t *testing.T) {
	const value = `ä/b"c\d<e`
	masker := NewMasker([]Setting{{"GITHUB_PAT", value}, {"PATH", "/usr/bin"}, {"USE_AUTH", "true"}})
	for _, text := range []string{
		value, inMessage(value), inMessage(inMessage(value)), `\u00e4\/b\"c\\d<e`, "%C3%A4%2Fb%22c%5Cd%3Ce",
	} {
		if got := masker.Mask(text); !strings.Contains(got, "[hidden]") {
			t.Errorf("%s became %s", text, got)
		}
	}
	const harmless = `true /usr/bin C:\users\new "\u00e4\n" \`
	if got := masker.Mask(harmless); got != harmless {
		t.Errorf("%s became %s", harmless, got)
	}
}

func TestANameThatIsSecretInTextIsSecretAsASetting(t *testing.T) {
	for _, name := range []string{
		"password", "DB_PASS", "userPwd", "apiKey", "SECRET_KEY_BASE", "client-key-data", "auth", "Authorization",
		"credentials", "accessToken",
	} {
		if kindOfName(name) == "" || !IsSecretName(name) {
			t.Errorf("%s is a %q in text, and as a setting: %v", name, kindOfName(name), IsSecretName(name))
		}
	}
}

func TestACommandHidesWhatAContextMasks(t *testing.T) {
	got := HideInCommand("mysql -phunter2x; echo "+gitHubToken, func(string) string { return "*" })
	if strings.Contains(got, gitHubToken) || !strings.Contains(got, "; echo") {
		t.Errorf("got %s", got)
	}
	if got := HideInCommand("mysql -phunter2x db", func(string) string { return "*" }); got != "mysql -p* db" {
		t.Errorf("got %s", got)
	}
}
