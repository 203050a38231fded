package document

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

// pdfWithPages makes a file with a page for each stream of drawing commands. Its font F is ordinary, C is Chinese
// and not included, and U does not say which characters it draws. Each page also gets the entries in extra.
func pdfWithPages(extra string, streams ...string) string {
	const cid = "/Subtype/Type0/BaseFont/%[1]s/Encoding/%s/DescendantFonts[<</Type/Font/Subtype/CIDFontType2" +
		"/BaseFont/%[1]s/CIDSystemInfo<</Registry(Adobe)/Ordering(%[3]s)/Supplement 2>>/FontDescriptor<</Flags 6>>>>]"
	fonts := "/F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>" +
		"/C<</Type/Font" + fmt.Sprintf(cid, "SimSun", "GBK-EUC-H", "GB1") + ">>" +
		"/U<</Type/Font" + fmt.Sprintf(cid, "Odd", "Identity-H", "Identity") + ">>"
	objects, kids := []string{"<</Type/Catalog/Pages 2 0 R>>", ""}, ""
	for _, stream := range streams {
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/Contents %d 0 R/Resources<</Font<<%s>>>>%s>>",
				len(objects)+2, fonts, extra),
			fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(stream), stream))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(streams), kids)
	body, table := "%PDF-2.0\n", fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(body))
		body += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	const end = "%s%strailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n"
	return fmt.Sprintf(end, body, table, len(objects)+1, len(body))
}

const helloPage = "BT /F 12 Tf 72 700 Td [(Hello)-400(world)] TJ 0 -14 Td (again) Tj ET"

func TestPDFPagesKeepTheirPlacesAndSayWhatIsLost(t *testing.T) {
	text := mustConvert(t, "unnamed", "\n"+pdfWithPages("",
		helloPage,
		"0 0 9 9 re f",
		"BT /C 12 Tf 72 700 Td <C4E3> Tj 12 0 Td <BAC3> Tj ET",
		"BT /U 12 Tf 72 700 Td <0037004B00480003> Tj ET",
	))
	wantContent(t, text, `
── Page 1 of 4 ──

Hello world
again

── Page 2 of 4 ──

This page has no text.

── Page 3 of 4 ──

你好

── Page 4 of 4 ──

This page cannot be read: its fonts do not say which characters they draw
`)
	if got := text.Where(4, 0) + "; " + text.WhereRange(4, 12); got != "page 1; pages 1-3" {
		t.Errorf("places: %s", got)
	}
	if len(text.Notes) != 2 || text.Notes[1] != "page 2 has no text, as in a scan" {
		t.Errorf("notes: %q", text.Notes)
	}
}

func TestPDFCommentsAreMarkedAndFieldsAreRead(t *testing.T) {
	const annotations = "/Annots[<</Subtype/Text/T(Ann)/Contents(Check this)>><</Subtype/Widget/T(City)/V(Oslo)>>]"
	text := mustConvert(t, "a.pdf", pdfWithPages(annotations, helloPage))
	if !strings.HasSuffix(text.Content, "\n[comment: Ann: Check this]\nCity: Oslo\n") ||
		!slices.Equal(text.Hidden, []HiddenLine{{6, Comment}}) {
		t.Errorf("got %q, %v", text.Content, text.Hidden)
	}
}

func TestPDFStampsGiveTheWordsThatTheyDraw(t *testing.T) {
	// The second page's stream, object 6, is also the drawing of each annotation.
	const drawing = "/Rect[72 500 272 550]/AP<</N 6 0 R>>"
	const stamp = "BT /F 12 Tf 10 10 Td (Not approved) Tj ET"
	for annotations, want := range map[string]string{
		"<</Subtype/Link>><</Subtype/Stamp" + drawing + ">>":   "again\n\n[comment: Not approved]\n\n── Page 2",
		"<</Subtype/Watermark" + drawing + ">>":                "again\n\n[comment: Not approved]\n\n── Page 2",
		"<</Subtype/Stamp/F 2" + drawing + ">>":                "again\n\n── Page 2",
		"<</Subtype/FreeText/Contents(Typed)" + drawing + ">>": "again\n\nTyped\n\n── Page 2",
	} {
		file := pdfWithPages("/Annots["+annotations+"]", helloPage, stamp)
		// The entries are longer than the table of offsets allows for, so the reader makes the table again.
		file = strings.Replace(file, "6 0 obj\n<<", "6 0 obj\n<</Subtype/Form/BBox[0 0 200 50]", 1)
		if text := mustConvert(t, "a.pdf", file); !strings.Contains(text.Content, want) {
			t.Errorf("%s: %q", annotations, text.Content)
		}
	}
}

func TestPDFWordsDrawnTwiceForBoldAreGivenOnce(t *testing.T) {
	// The copies differ by a space, or PDFium would drop one by itself.
	const page = "BT /F 12 Tf 72 700 Td (Yearly reports ) Tj 0.3 0 Td (Yearly reports) Tj " +
		"0 -14 Td (bye bye 10 10) Tj ET"
	text := mustConvert(t, "a.pdf", pdfWithPages("", page))
	wantContent(t, text, "\n── Page 1 of 1 ──\n\nYearly reports\nbye bye 10 10\n")
}

func TestPDFWordsAreAsTheyWouldBeTyped(t *testing.T) {
	got := cleanPDFPage("\uf0b7 o\ufb03ce cafe\u0301 \r\nhy\ufffephen next \ue001\ue002 \x01 end")
	if want := "• office café\nhyphen\nnext \ufffd end"; got != want {
		t.Errorf("got %q", got)
	}
	if !readsAsWords([]rune("Thequickbrownfox")) || readsAsWords([]rune("7KHTXLFNEURZQIR[")) {
		t.Error("words and garbage are not told apart")
	}
}

func TestManyPDFsAtOnceAndCancelledOnesLeaveTheReaderUsable(t *testing.T) {
	mustConvert(t, "a.pdf", pdfWithPages("", ""))
	long := fileOf("a.pdf", pdfWithPages("", strings.Repeat(helloPage+"\n", 100_000)))
	var group errgroup.Group
	for range maxPDFsAtOnce + 1 {
		group.Go(func() error {
			ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
			defer cancel()
			if _, err := Convert(ctx, long.Part, Options{}); !errors.Is(err, context.DeadlineExceeded) {
				return fmt.Errorf("a cancelled file gave: %w", err)
			}
			_, err := Convert(t.Context(), fileOf("b.pdf", pdfWithPages("", "")).Part, Options{})
			return err
		})
	}
	if err := group.Wait(); err != nil {
		t.Error(err)
	}
}

func TestABlankPageIsNoLoss(t *testing.T) {
	text := mustConvert(t, "a.pdf", pdfWithPages("", helloPage, ""))
	if len(text.Notes) > 0 || !strings.Contains(text.Content, "This page has no text.") {
		t.Errorf("notes %q on %q", text.Notes, text.Content)
	}
}
