package views

import (
	"strings"
	"testing"

	"github.com/mcpview/mcpview/tui/preview/page"
)

func TestDecimalCommasAreNotDelimiters(t *testing.T) {
	for data, want := range map[string]string{
		"1,5;2,5\n3,5;4,5\n":                  "3,5 │ 4,5",
		"Roe, Ann;1,5;2,5\nDoe, Bo;3,5;4,5\n": "Doe, Bo  │ 3,5 │ 4,5",
		"id,tags\n1,2;3\n4,5;6\n":             " 1 │ 2;3",
		"1,x,a;b\n2,y,c;d\n":                  "2 │ y │ c;d",
	} {
		if got := open(t, "a.csv", data).Line(0); got != want {
			t.Errorf("%q: got %q", data, got)
		}
	}
}

func TestFactsAboveTheHeader(t *testing.T) {
	const table = "Date;Payee;Purpose;Amount\n02.01.2026;Baker;Bread;-3,50\n03.01.2026;Acme;Wages;2.100,00\n"
	for _, above := range []string{
		"Account:;DE12 3456\n",
		"\"Account:\";\"DE12 3456\";\n\"From:\";\"01.01.2026\";\n\"Balance:\";\"1.234,56 EUR\";\n\n",
		"Statement, January;;;\nAccount;DE12 3456;;\n;;;\n",
		"Statement\n\n" + strings.Repeat("Holder;Ann Roe\n", 12) + "\n",
	} {
		p := open(t, "a.csv", above+table)
		if p.Len() != 2 || !strings.HasPrefix(p.Header.Line(p.Header.Len()-2), "      Date │ Payee") {
			t.Errorf("got\n%s", drawn(p))
		}
	}
	for _, data := range []string{"name,city,\nAnn,Oslo,x\nBo,Rome,y\n", ",q1,q2\nOslo,a,b\nRome,c,d\n"} {
		if p := open(t, "a.csv", data); p.Len() != 2 {
			t.Errorf("got\n%s", drawn(p))
		}
	}
}

func TestStrayQuotesInTSVMergeNoRows(t *testing.T) {
	wantDrawn(t, open(t, "a.tsv", "k\tsize\tby\na\t\"5 inch\tx\nb\t6\"\ty\nc\t\"\t\"\nd\t\"open\tz\n"), `
k │ size    │ by
──┼─────────┼───
a │ "5 inch │ x
b │ 6"      │ y
c │ "       │ "
d │ "open   │ z
`)
}

func FuzzTablesAndCommentedJSON(f *testing.F) {
	f.Add("// a\n{\"level\" /* b */ : /* c\n*/ [1 /*\n*/, {}, // d\n],}")
	f.Add("sep=;\nTitle\n\na;\"b\n\"\t,|\n1,5;2\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"a.csv", "a.tsv", "a.jsonc"} {
			p := open(t, name, text)
			for row := range p.Len() {
				p.Paint(row, page.NewCanvas(0, len(p.Line(row))))
				if p.Detail != nil {
					p.Detail(row)
				}
			}
			if strings.Contains(p.Warning, "reader failed") {
				t.Error(p.Warning)
			}
		}
	})
}
