package document

import (
	"cmp"
	"slices"
)

var powerPointKind = officeKind{
	mainPart: "ppt/presentation.xml", typeWord: "presentationml",
	extensions: []string{".pptx", ".pptm", ".potx", ".potm", ".ppsx", ".ppsm"},
}

var powerPointFormat = Format{
	Name: "PowerPoint", Unit: "slide", Matches: powerPointKind.matches, Convert: powerPointKind.convert(readSlides),
}

func readSlides(f *officeFile) error {
	presentation, err := f.read(f.main)
	if err != nil {
		return err
	}
	links := f.relationsOf(f.main)
	authors := map[string]string{}
	for _, kind := range []string{"commentAuthors", "authors"} {
		for _, author := range f.optional(links.first(kind)).elements() {
			authors[author.attr("id")] = author.attr("name")
		}
	}
	slides := presentation.child("sldIdLst").elements()
	for i, entry := range slides {
		if err := f.out.Err(); err != nil {
			return err
		}
		part := links.byID[entry.relationID()]
		slide, err := f.read(part)
		hidden := slide.attr("show") != "" && !slide.flag("show")
		f.out.StartSection(Place{Number: i + 1, Total: len(slides), Hidden: hidden})
		if err == nil {
			err = writeSlide(drawingReader{f, f.relationsOf(part)}, slide, authors)
		}
		f.out.EndSection(err)
	}
	return nil
}

func writeSlide(r drawingReader, slide *element, authors map[string]string) error {
	blocks := r.shapes(slide.child("cSld", "spTree"), 0)
	slices.SortStableFunc(blocks, func(a, b officeBlock) int { return b.heading - a.heading }) // the title first
	for _, part := range r.links.byKind["comments"] {
		for comment := range r.optional(part).all("cm") {
			for _, entry := range append([]*element{comment}, comment.child("replyLst").elements()...) {
				text := cmp.Or(entry.child("text").ownText(), entry.child("txBody").plainText())
				blocks = append(blocks, officeBlock{spans: []Span{commentSpan(authors[entry.attr("authorId")], text)}})
			}
		}
	}
	writeBlocks(r.out, blocks)
	notes := speakerNotes(r)
	if notes != nil {
		r.out.Indent(Block{Kind: SpeakerNotes})
		writeBlocks(r.out, notes)
		r.out.Outdent()
	}
	if notes == nil && flatten(blocks) == nil {
		return ErrBlank
	}
	return nil
}

func speakerNotes(slide drawingReader) (blocks []officeBlock) {
	part := slide.links.first("notesSlide")
	if part == "" {
		return nil
	}
	r := drawingReader{slide.officeFile, slide.relationsOf(part)}
	for shape := range r.optional(part).all("sp") {
		// The other placeholders are the page's number, date, header and footer.
		if kind := shape.child("nvSpPr", "nvPr", "ph").attr("type"); kind == "" || kind == "body" {
			blocks = append(blocks, r.paragraphs(shape.child("txBody"), 0, false)...)
		}
	}
	return blocks
}
