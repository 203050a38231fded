package wirelog

import (
	"encoding/base64"
	"strings"
	"testing"
)

const password = "tr0ub" + "4dor"

func logged(entries ...Entry) string {
	var file strings.Builder
	writer := &Writer{Log: New(&file)}
	for _, entry := range entries {
		writer.Write(entry)
	}
	return file.String()
}

func TestContentsAreMaskedAsTheKindOfFileThatTheyAre(t *testing.T) {
	rows := `name,password\nann,` + password + `\n`
	for _, entry := range []Entry{
		{Text: `{"contents":[{"uri":"file:///a.csv","text":"` + rows + `"}]}`},
		{Text: `{"contents": [{"text": "` + rows + strings.Repeat(`bob,\n`, 5000) + `"}]}`, URI: "file:///a.csv"},
		{Text: `{"content":[{"type":"resource","resource":{"text":"password=` + password + `","uri":"a.ini"}}]}`},
	} {
		if got := logged(entry); strings.Contains(got, password) || !strings.Contains(got, "masked") {
			t.Errorf("got %.200s", got)
		}
	}
}

func TestABlobThatHoldsASecretIsLeftOut(t *testing.T) {
	reply := func(text string) Entry {
		utf16 := "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
		blob := base64.StdEncoding.EncodeToString([]byte(utf16))
		return Entry{Text: `{"contents":[{"blob":"` + blob + `"}]}`, URI: "file:///a.ini"}
	}
	padding := strings.Repeat("x=1\n", 3000)
	if got := logged(reply("password=" + password + "\n" + padding)); !strings.Contains(got, "masked base64") {
		t.Errorf("got %.200s", got)
	}
	if got := logged(reply(padding)); !strings.Contains(got, "//54AD0AMQAK") {
		t.Errorf("a harmless blob became %.200s", got)
	}
}

func TestAKeyThatIsPrintedLineByLineIsMasked(t *testing.T) {
	body := strings.Repeat("MIIEvQIBADANBg9k", 4)
	var entries []Entry
	for _, line := range []string{
		"starting", "-----BEGIN " + "PRIVATE KEY-----", body, body, body, body[:22] + "==", "-----END PRIVATE KEY-----",
		"password: " + password, "listening on port 80",
	} {
		entries = append(entries, Entry{Kind: Stderr, Text: line})
	}
	got := logged(entries...)
	if strings.Contains(got, body[:16]) || strings.Contains(got, password) || !strings.Contains(got, "on port 80") {
		t.Errorf("got %s", got)
	}
}
