package content

import (
	"errors"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func TestLayOutKeepsOrderDuplicatesAndSpelling(t *testing.T) {
	got, err := layOutJSON(t.Context(), `{"z":12345678901234567890,"a":[1.10,1E3,{ },[]],"a":"\u00e9\\\"{"}`+"\r\n7")
	want := `{
  "z": 12345678901234567890,
  "a": [
    1.10,
    1E3,
    {},
    []
  ],
  "a": "\u00e9\\\"{"
}
7
`
	if got != want || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestBrokenJSONIsLocated(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"é\": 1, oops": "line 2, column 9: ", `{"a": [1`: "line 1, column 9: unexpected EOF",
	} {
		if _, err := layOutJSON(t.Context(), text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestLayoutLimits(t *testing.T) {
	nested := func(depth int, inside string) error {
		_, err := layOutJSON(t.Context(), strings.Repeat("[", depth)+inside+strings.Repeat("]", depth))
		return err
	}
	if err := nested(MaxDepth, "1"); err != nil {
		t.Error(err)
	}
	if err := nested(10*MaxDepth, "1"); !errors.Is(err, ErrTooDeep) {
		t.Error(err)
	}
	many := strings.Repeat("1,", 500_000) + "1"
	if err := nested(7, many); err != nil {
		t.Error(err)
	}
	if err := nested(100, many); !errors.Is(err, ErrExpands) {
		t.Error(err)
	}
}

func FuzzLayOutJSON(f *testing.F) {
	for _, seed := range []string{`{"a":[1.0,{},"\\"],"a":null}`, "1 2\n[]", `"\"`, `]]{`, `truefalse`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		laid, err := IndentJSON(text)
		if err != nil {
			return
		}
		bare := strings.NewReplacer(" ", "", "\n", "", "\r", "", "\t", "")
		if bare.Replace(laid) != bare.Replace(text) {
			t.Fatalf("%q became %q", text, laid)
		}
		want, err := jsontext.AppendFormat(
			nil, text, jsontext.WithIndent("  "), jsontext.PreserveRawStrings(true), jsontext.AllowDuplicateNames(true),
		)
		if err == nil && laid != string(want)+"\n" {
			t.Fatalf("%q became %q, not %q", text, laid, want)
		}
	})
}
