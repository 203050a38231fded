package bundle

import (
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/resource"
)

func TestACopyIsMaskedAsItsWholePartWouldBe(t *testing.T) {
	body := strings.Repeat("MIIEvQIBADANBg9k", 4)
	key := "-----BEGIN " + "PRIVATE KEY-----\n" + body + "\nx" + body[1:] + "\n-----END PRIVATE KEY-----\n"
	notebook := `{"nbformat":4,"cells":[{"cell_type":"code","source":["password = \"` + password + `\"\n"]}]}`
	coloured := "DB_PASSWORD=\x1b[1m" + password + "\x1b[0m\n"
	for _, c := range []struct{ name, whole, taken, secret string }{
		{"a.env", "DB_PASSWORD=" + password, "DB_PASSWORD=" + password, password},
		{"a.pem", key, body + "\n", body},
		{"a.pem", key, "| " + body + " |", body},
		{"a.json", `{"password":"` + password + `"}`, "1\t" + password, password},
		{"a.ipynb", notebook, notebook, password},
		{"a.log", coloured, coloured, password},
	} {
		masked, kinds := MaskCopy(t.Context(), resource.Part{URI: "file:///" + c.name, Data: c.whole}, c.taken)
		if strings.Contains(masked, c.secret) || !strings.Contains(masked, "masked") || len(kinds) != 1 {
			t.Errorf("%s: %q, with %v", c.name, masked, kinds)
		}
	}
}

func TestACopyWithNoSecretIsExact(t *testing.T) {
	const taken = "image: \x1b[1mpostgres9\x1b[0m\r\n"
	part := resource.Part{URI: "file:///a.yml", Data: taken + "password: postgres9\r\n"}
	if masked, kinds := MaskCopy(t.Context(), part, taken); masked != taken || kinds != nil {
		t.Errorf("got %q, with %v", masked, kinds)
	}
}
