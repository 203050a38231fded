package document

import (
	"strings"
	"testing"
)

// FuzzStyles checks that no style loses text in silence: it is either shown or reported as hidden.
func FuzzStyles(f *testing.F) {
	f.Add("@media print { p { display: none } } /* a */ div > p.b, #c { color: #fff !important }", "font-size: 0")
	f.Add("p { position: absolute; left: -999px; clip: rect(0,0,0,0); transform: scale(0) }", "color: rgba(0,0,0,.0)")
	f.Fuzz(func(t *testing.T, sheet, style string) {
		if strings.ContainsAny(sheet+style, `<"`) {
			return
		}
		page := "<style>" + sheet + `</style><p>a</p><div id=c><p class=b style="` + style + `">tides</p></div>`
		text, err := Convert(t.Context(), fileOf("a.html", page).Part, Options{Readable: true})
		if err != nil && strings.Contains(err.Error(), "its reader failed") {
			t.Fatal(err)
		}
		if text.IsText && !strings.Contains(text.Content, "tides") && len(text.Hidden) == 0 {
			t.Fatalf("%q became %+v", page, text)
		}
	})
}
