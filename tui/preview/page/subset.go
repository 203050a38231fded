package page

import "strings"

// Subset returns a page of only some rows, which keep their numbers. The rows must be in order. It has no outline,
// and its colours are those that the Lazy of p has painted.
func (p *Page) Subset(rows []int32) *Page {
	subset := *p
	subset.Body, subset.Outline, subset.Lazy = subsetBody{p.Body, rows}, nil, nil
	subset.Numbers, subset.Background = ofRows(p.Numbers, rows), ofRows(p.Background, rows)
	subset.Detail, subset.FullLine = ofRows(p.Detail, rows), ofRows(p.FullLine, rows)
	subset.Links, subset.Colours = ofRows(p.Links, rows), ofRows(p.Colours, rows)
	if p.CopyText != nil {
		subset.CopyText = func(first, last int) string {
			var out strings.Builder
			for _, row := range rows[first : last+1] {
				out.WriteString(p.CopyText(int(row), int(row)))
			}
			return out.String()
		}
	}
	if p.SourceLines != nil {
		subset.SourceLines = func(first, last int) (int, int) {
			return p.SourceLines(int(rows[first]), int(rows[last]))
		}
	}
	return &subset
}

func ofRows[T any](ofWhole func(row int) T, rows []int32) func(row int) T {
	if ofWhole == nil {
		return nil
	}
	return func(row int) T { return ofWhole(int(rows[row])) }
}

type subsetBody struct {
	whole Body
	rows  []int32
}

func (s subsetBody) Len() int                     { return len(s.rows) }
func (s subsetBody) Line(row int) string          { return s.whole.Line(int(s.rows[row])) }
func (s subsetBody) Paint(row int, canvas Canvas) { s.whole.Paint(int(s.rows[row]), canvas) }
