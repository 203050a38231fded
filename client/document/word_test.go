package document

import "testing"

func wordItem(list, level, text string) string {
	return `<w:p><w:pPr><w:numPr><w:ilvl w:val="` + level + `"/><w:numId w:val="` + list + `"/></w:numPr></w:pPr>` +
		wordText(text) + `</w:p>`
}

func wordText(text string) string { return `<w:r><w:t>` + text + `</w:t></w:r>` }

func wordCell(properties, text string) string {
	return `<w:tc><w:tcPr>` + properties + `</w:tcPr><w:p>` + wordText(text) + `</w:p></w:tc>`
}

var wordSample = officeParts{
	"_rels/.rels": relationsXML("officeDocument", "/word/document2.xml"),
	"word/_rels/document2.xml.rels": relationsXML("styles", "s.xml", "numbering", "n.xml", "footnotes", "f.xml",
		"endnotes", "e.xml", "comments", "c.xml", "header", "h.xml", "hyperlink", "https://example.com/a"),
	"word/s.xml": `<w:styles><w:style w:styleId="berschrift2"><w:name w:val="heading 2"/></w:style>
		<w:style w:styleId="Mine"><w:basedOn w:val="berschrift2"/></w:style>
		<w:style w:styleId="Secret"><w:basedOn w:val="Secret"/><w:rPr><w:vanish/></w:rPr></w:style></w:styles>`,
	"word/n.xml": `<w:numbering><w:abstractNum w:abstractNumId="0">
		<w:lvl w:ilvl="0"><w:start w:val="4"/><w:numFmt w:val="upperRoman"/><w:lvlText w:val="%1."/></w:lvl>
		<w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="%1(%2)"/></w:lvl>
		</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
		<w:num w:numId="2"><w:abstractNumId w:val="0"/>
		<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num></w:numbering>`,
	"word/f.xml": `<w:footnotes><w:footnote w:id="7"><w:p>` + wordText(" Foot.") + `</w:p></w:footnote></w:footnotes>`,
	"word/e.xml": `<w:endnotes><w:endnote w:id="7"><w:p>` + wordText("End.") + `</w:p></w:endnote></w:endnotes>`,
	"word/c.xml": `<w:comments><w:comment w:id="0" w:author="Ann"><w:p>` + wordText("Sure?") +
		`</w:p></w:comment></w:comments>`,
	"word/h.xml": "\ufeff<w:hdr><w:p>" + wordText("Draft") + `</w:p></w:hdr>`,
	"word/document2.xml": `<w:document><w:body>
		<w:p><w:pPr><w:pStyle w:val="Mine"/></w:pPr>` + wordText("Fees &amp; dues") + `</w:p>
		<w:p>` + wordText("Pay ") + `<w:del><w:r><w:delText>20</w:delText></w:r></w:del>
		<w:ins>` + wordText("15") + `</w:ins><w:r><w:footnoteReference w:id="7"/><w:endnoteReference w:id="7"/></w:r>
		<w:r><w:rPr><w:rStyle w:val="Secret"/></w:rPr><w:t>or less</w:t></w:r>
		<w:r><w:commentReference w:id="0"/></w:r></w:p>` +
		wordItem("1", "0", "four") + wordItem("1", "1", "a") + wordItem("1", "1", "b") + wordItem("1", "0", "five") +
		wordItem("1", "1", "a again") + wordItem("2", "0", "one") + `
		<w:tbl><w:tr>` + wordCell("", "Quay") + wordCell(`<w:gridSpan w:val="2"/>`, "Ships") + `</w:tr>
		<w:tr>` + wordCell(`<w:vMerge w:val="restart"/>`, "North") + wordCell("", "1") + wordCell("", "2") + `</w:tr>
		<w:tr>` + wordCell(`<w:vMerge/>`, "") + wordCell(`<w:gridSpan w:val="2"/>`, "3") + `</w:tr></w:tbl>
		<w:sdt><w:sdtContent><w:p><w:hyperlink r:id="https://example.com/a">` + wordText("One") + `</w:hyperlink>
		<w:r><w:t> </w:t><w:fldChar w:fldCharType="begin"/><w:instrText> HYPERLINK "https://example.com/b"</w:instrText>
		<w:fldChar w:fldCharType="separate"/><w:t>two</w:t><w:fldChar w:fldCharType="end"/></w:r>
		<w:r><mc:AlternateContent>
		<mc:Choice>
		<w:drawing><w:txbxContent><w:p>` + wordText("Boxed") + `</w:p></w:txbxContent></w:drawing></mc:Choice>
		<mc:Fallback><w:pict><w:txbxContent><w:p>` + wordText("Boxed") + `</w:p></w:txbxContent></w:pict></mc:Fallback>
		</mc:AlternateContent></w:r></w:p></w:sdtContent></w:sdt>
		<w:p><m:oMath><m:f><m:num><m:t>a+b</m:t></m:num><m:den><m:t>2</m:t></m:den></m:f></m:oMath>
		<w:r><w:sym w:font="Symbol" w:char="F0A3"/><w:sym w:font="Symbol" w:char="F070"/></w:r></w:p>
		</w:body></w:document>`,
}

func TestWord(t *testing.T) {
	wordSample.wantText(t, `Header: Draft

## Fees & dues

Pay [deleted: 20][inserted: 15][^1][^2][hidden: or less] [comment: Ann: Sure?]

IV. four
    IV(a) a
    IV(b) b
V. five
   V(a) a again
I. one

| Quay | Ships | Ships |
|---|---|---|
| North | 1 | 2 |
| North | 3 |  |

One (https://example.com/a) two (https://example.com/b)

Boxed

((a+b)/2)≤π

[^1]: Foot.

[^2]: End.
`)
}

func FuzzWord(f *testing.F) { fuzzOffice(f, wordSample) }
