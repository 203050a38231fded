package document

import "testing"

func slideShape(properties, placeholder, paragraphs string) string {
	return `<p:sp><p:nvSpPr><p:cNvPr ` + properties + `/><p:nvPr>` + placeholder + `</p:nvPr></p:nvSpPr><p:txBody>` +
		paragraphs + `</p:txBody></p:sp>`
}

func slideText(properties, text string) string {
	return `<a:p>` + properties + `<a:r><a:t>` + text + `</a:t></a:r></a:p>`
}

const slideNumbered = `<a:pPr lvl="1"><a:buAutoNum type="alphaLcParenR" startAt="3"/></a:pPr>`

var slidesSample = officeParts{
	"ppt/presentation.xml": `<p:presentation><p:sldIdLst><p:sldId id="1" r:id="2.xml"/><p:sldId id="2" r:id="1.xml"/>
		<p:sldId id="3" r:id="lost.xml"/></p:sldIdLst></p:presentation>`,
	"ppt/_rels/presentation.xml.rels": relationsXML("slide", "1.xml", "slide", "2.xml", "slide", "lost.xml",
		"commentAuthors", "authors.xml"),
	"ppt/authors.xml": `<p:cmAuthorLst><p:cmAuthor id="0" name="Ann"/></p:cmAuthorLst>`,
	"ppt/2.xml": `<p:sld><p:cSld><p:spTree>` +
		slideShape("", `<p:ph idx="1"/>`,
			slideText("", "Dredge")+slideText(slideNumbered, "north")+slideText(slideNumbered, "south")) +
		slideShape("", `<p:ph type="title"/>`, slideText("", "Plan")) +
		slideShape("", `<p:ph type="sldNum"/>`, slideText("", "1")) +
		`<p:grpSp>` + slideShape(`hidden="1"`, "", slideText("", "Unseen")) + `</p:grpSp></p:spTree></p:cSld></p:sld>`,
	"ppt/_rels/2.xml.rels": relationsXML("notesSlide", "notes.xml", "comments", "comments.xml"),
	"ppt/notes.xml":        `<p:notes>` + slideShape("", `<p:ph type="body"/>`, slideText("", "Smile.")) + `</p:notes>`,
	"ppt/comments.xml":     `<p:cmLst><p:cm authorId="0"><p:text>When?</p:text></p:cm></p:cmLst>`,
	"ppt/1.xml": `<p:sld show="0"><p:cSld><p:spTree><p:graphicFrame><a:graphicData><a:tbl>
		<a:tr><a:tc gridSpan="2">` + slideText("", "Cost") + `</a:tc><a:tc hMerge="1"/></a:tr>
		<a:tr><a:tc>` + slideText("", "1") + `</a:tc><a:tc>` + slideText("", "2") + `</a:tc></a:tr>
		</a:tbl></a:graphicData></p:graphicFrame>
		<p:graphicFrame><a:graphicData><c:chart r:id="chart.xml"/></a:graphicData></p:graphicFrame>
		</p:spTree></p:cSld></p:sld>`,
	"ppt/_rels/1.xml.rels": relationsXML("chart", "chart.xml"),
	"ppt/chart.xml": `<c:chartSpace><c:title>` + slideText("", "Growth") + `</c:title>
		<c:ser><c:tx><c:v>Ships</c:v></c:tx><c:cat><c:pt idx="0"><c:v>May</c:v></c:pt></c:cat>
		<c:val><c:formatCode>0%</c:formatCode><c:pt idx="0"><c:v>0.12</c:v></c:pt></c:val></c:ser></c:chartSpace>`,
}

func TestPowerPoint(t *testing.T) {
	slidesSample.wantText(t, `── Slide 1 of 3 ──

# Plan

- Dredge
  c) north
  d) south

[hidden: Unseen]

[comment: Ann: When?]

Speaker notes: Smile.

── Slide 2 of 3 [hidden] ──

| Cost | Cost |
|---|---|
| 1 | 2 |

[chart] Growth

|  | Ships |
|---|---|
| May | 12% |

── Slide 3 of 3 ──

This slide cannot be read: it is damaged: it lacks its part ppt/lost.xml
`)
}

func FuzzPowerPoint(f *testing.F) { fuzzOffice(f, slidesSample) }
