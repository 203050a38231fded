package views

import (
	"context"
	"fmt"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/preview/page"
)

var hexView = View{Name: "hex", Applies: func(in *Input) bool { return !in.Part.Link }, Render: renderHex}

func renderHex(_ context.Context, in *Input) (*page.Page, error) {
	dump := hexDump{data: in.Part.Data, perRow: 16}
	for dump.perRow > 4 && dump.textColumn()+dump.perRow > in.Width {
		dump.perRow /= 2
	}
	mediaType := in.Sniffed
	if in.Declared != "" && (in.IsText || mediaType == "application/octet-stream") {
		mediaType = in.Declared
	}
	summary := mediaType + " · " + content.Size(len(dump.data))
	rendered := &page.Page{Title: "Hex", Body: dump, Summary: summary, Grid: true, DependsOnSize: true}
	if mediaType == "application/vnd.sqlite3" {
		rendered.Warning = "This is a database. To browse its tables, open it by itself: mcpview FILE"
	}
	return rendered, nil
}

// hexDump formats each row when it is asked for.
type hexDump struct {
	data   string
	perRow int
}

const offsetDigits = 8

// column is where the digits of a row's byte i start; there is a gap after every eight.
func (h hexDump) column(i int) int { return offsetDigits + 2 + 3*i + i/8 }

func (h hexDump) textColumn() int { return h.column(h.perRow-1) + 4 }

func (h hexDump) bytes(row int) string {
	return h.data[row*h.perRow : min((row+1)*h.perRow, len(h.data))]
}

func (h hexDump) Len() int { return (len(h.data) + h.perRow - 1) / h.perRow }

func (h hexDump) Line(row int) string {
	const digits = "0123456789abcdef"
	bytes := h.bytes(row)
	line := fmt.Appendf(nil, "%0*x%*s", offsetDigits, row*h.perRow, h.textColumn()-offsetDigits+len(bytes), "")
	for i, b := range []byte(bytes) {
		line[h.column(i)], line[h.column(i)+1] = digits[b>>4], digits[b&15]
		if b < ' ' || b > '~' {
			b = '.'
		}
		line[h.textColumn()+i] = b
	}
	return string(line)
}

func (h hexDump) Paint(row int, canvas page.Canvas) {
	canvas.Fill(0, offsetDigits, page.Muted)
	for i, b := range []byte(h.bytes(row)) {
		look := page.String
		switch {
		case b == 0:
			look = page.Muted
		case b < ' ':
			look = page.Number
		case b > '~':
			look = page.Plain
		}
		canvas.Fill(h.column(i), h.column(i)+2, look)
		canvas.Fill(h.textColumn()+i, h.textColumn()+i+1, look)
	}
}
