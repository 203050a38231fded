package main

import (
	"bufio"
	"errors"
	"iter"
	"strings"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
)

func (a *app) printTree(conns []*client.Conn, pages iter.Seq2[[]listed, error]) error {
	items, failures := gather(pages)
	defer a.warn(errors.Join(failures...))
	chosen := map[*client.Conn][]client.Resource{}
	for _, item := range items {
		chosen[item.Conn] = append(chosen[item.Conn], *item.Resource)
	}
	sources := make([]catalog.Source, len(conns))
	for i, conn := range conns {
		sources[i] = catalog.Source{Name: conn.Name(), Tree: catalog.NewTree()}
		sources[i].Tree.Add(chosen[conn])
	}
	layout := catalog.Lay(sources...)

	out := bufio.NewWriterSize(a.stdout, 64<<10)
	// indents[d] is the guide lines of a row at depth d, up to its own branch.
	indents := []string{"", ""}
	for i, row := range layout.Rows {
		guide := ""
		if depth := layout.Depth(i); depth > 0 {
			branch, below := "├── ", "│   "
			if isLastChild(layout, i) {
				branch, below = "└── ", "    "
			}
			guide, indents = indents[depth]+branch, append(indents[:depth+1], indents[depth]+below)
		}
		label, note := layout.Label(i)
		label, facts := content.Safe(label), []string{content.Safe(note)}
		if row.Item != nil {
			facts = append(facts, sizeOf(row.Item))
		}
		if row.Group != nil {
			label, facts = a.styled(styleCyan, label), append(facts, "("+content.Number(row.Group.Count)+")")
		}
		line := a.styled(styleFaint, guide) + label + "  " + a.styled(styleFaint, strings.Join(strings.Fields(strings.Join(facts, " ")), " "))
		_, _ = out.WriteString(strings.TrimSuffix(line, "  ") + "\n") // Flush returns the first error.
	}
	return out.Flush()
}

func isLastChild(layout *catalog.Layout, i int) bool {
	next := i + 1
	if group := layout.Rows[i].Group; group != nil {
		next = int(group.End)
	}
	return next >= len(layout.Rows) || layout.Rows[next].Parent != layout.Rows[i].Parent
}
