package document

import (
	"strings"
	"testing"
)

var excelSample = officeParts{
	"xl/workbook.xml": `<workbook><workbookPr date1904="0"/><sheets><sheet name="Ships" r:id="a.xml"/>
		<sheet name="Old" state="veryHidden" r:id="b.xml"/></sheets></workbook>`,
	"xl/_rels/workbook.xml.rels": relationsXML("worksheet", "a.xml", "worksheet", "b.xml", "styles", "styles.xml",
		"sharedStrings", "texts.xml"),
	"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode=";;;"/></numFmts>
		<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="10"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
	"xl/texts.xml": `<sst><si><r><t>Nord</t></r><r><t>lys,_x0020_MS</t></r><rPh><t>x</t></rPh></si></sst>`,
	"xl/a.xml": `<worksheet><cols><col min="5" max="5" hidden="1"/></cols><sheetData>
		<row r="2"><c r="A2" t="s"><v>0</v></c><c r="C2" s="1"><v>46095</v></c><c s="2"><f>1/8</f><v>0.125</v></c>
		<c t="b"><v>1</v></c></row>
		<row hidden="1"><c t="e"><v>#N/A</v></c><c><f>A1*2</f><v/></c><c s="3"><v>9</v></c></row>
		<row r="9"><c t="d" s="1"><v>2026-03-15T10:00:00Z</v></c></row></sheetData></worksheet>`,
	"xl/_rels/a.xml.rels": relationsXML("comments", "comments.xml"),
	"xl/comments.xml": `<comments><authors><author>Ann</author></authors>
		<commentList><comment ref="C2" authorId="0"><text><t>Late</t></text></comment></commentList></comments>`,
	"xl/b.xml": `<x:worksheet><x:sheetData><x:row><x:c t="inlineStr"><x:is><x:t>Zoë</x:t></x:is></x:c></x:row>
		</x:sheetData></x:worksheet>`,
}

func TestExcel(t *testing.T) {
	const want = `── Sheet 1 of 2: Ships ──

"Nordlys, MS",,2026-03-14,12.50%,[hidden: TRUE]
#N/A,=A1*2,[hidden: 9],[hidden row]
2026-03-15

C2: [comment: Ann: Late]

── Sheet 2 of 2: Old [hidden] ──

Zoë
`
	text := excelSample.wantText(t, want)
	if got := text.Where(3, len(`"Nordlys, MS",,2`)); got != "sheet Ships, C2" {
		t.Errorf("the date is in %s", got)
	}
	from1904 := strings.Replace(excelSample["xl/workbook.xml"], `"0"`, `"true"`, 1)
	excelSample.with("xl/workbook.xml", from1904).wantText(t, strings.Replace(want, "2026-03-14", "2030-03-15", 1))
}

var numberFormatCases = []struct{ format, stored, want string }{
	{"General", "0.30000000000000004", "0.3"},
	{"", "-1.5E+30", "-1.5E+30"},
	{"@", "12", "12"},
	{"0.00", "1.005", "1.01"},
	{"0", "2.5", "3"},
	{"0.0", "-0.01", "0.0"},
	{"#,##0.00", "-1234567.891", "-1,234,567.89"},
	{"#,##0", "0", "0"},
	{"#.0#", "0.5", ".5"},
	{".00", "12.5", "12.50"},
	{"00000", "501", "00501"},
	{"(000) 000-0000", "5551234567", "(555) 123-4567"},
	{`0.0,,"M"`, "12345678", "12.3M"},
	{"0.0%", "0.0735", "7.4%"},
	{`#,##0.00\ [$€-407];[Red]\-#,##0.00\ [$€-407]`, "-5", "-5.00 €"},
	{`_("$"* #,##0_);_("$"* \(#,##0\);_("$"* "-"??_);_(@_)`, "-1200", "$(1,200)"},
	{`_("$"* #,##0_);_("$"* \(#,##0\);_("$"* "-"??_);_(@_)`, "0", "$-"},
	{`[>=1000]0,"k";0`, "-20", "-20"},
	{`[>=1000]0,"k";0`, "2600", "3k"},
	{`[< -10]0" low"`, "-11", "-11 low"},
	{"0.00E+00", "0.00099999", "1.00E-03"},
	{"##0.0E+0", "12345", "12.3E+3"},
	{"# ?/?", "1.75", "1 3/4"},
	{"# ??/16", "0.5", "8/16"},
	{"# ?/?", "2", "2"},
	{"dddd, mmmm d, yyyy", "46095", "Saturday, March 14, 2026"},
	{"DD.MM.YY hh:mm", "46095.99999999", "15.03.26 00:00"},
	{"yyyy-mm-dd", "1", "1900-01-01"},
	{"yyyy-mm-dd", "-1", "-1"},
	{`yyyy"年"m"月"d"日"`, "46095", "2026年3月14日"},
	{"[$-409]h:mm AM/PM;@", "0.5", "12:00 PM"},
	{"[h]:mm:ss", "1.5", "36:00:00"},
	{"mm:ss.0", "0.000711805", "01:01.5"},
}

func TestNumbersAreShownAsExcelShowsThem(t *testing.T) {
	for _, c := range numberFormatCases {
		if got := parseNumberFormat(c.format).number(c.stored, false); got != c.want {
			t.Errorf("%s as %s is %q, want %q", c.stored, c.format, got, c.want)
		}
	}
}

func FuzzExcel(f *testing.F) { fuzzOffice(f, excelSample) }

func FuzzNumberFormat(f *testing.F) {
	for _, c := range numberFormatCases {
		f.Add(c.format, c.stored)
	}
	f.Fuzz(func(t *testing.T, format, stored string) {
		if got := parseNumberFormat(format).number(stored, false); len(got) > len(stored)+100_000 {
			t.Errorf("%s as %s has %d bytes", stored, format, len(got))
		}
	})
}
