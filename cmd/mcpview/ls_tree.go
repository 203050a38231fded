package main

import (
	"bufio"
	"errors"
	"strings"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
)

func (a *app) printTree(pages matchPages) error {
	conns := a.workspace.Conns()
	sources, trees := make([]catalog.Source, len(conns)), map[*client.Conn]*catalog.Tree{}
	for i, conn := range conns {
		trees[conn] = catalog.NewTree()
		sources[i] = catalog.Source{Name: conn.Name(), Tree: trees[conn]}
	}
	var failures []error
	for page, err := range pages {
		for _, match := range page {
			trees[match.Conn].Put(match.Resource)
		}
		failures = append(failures, err)
	}
	defer a.warn(errors.Join(failures...))
	layout := catalog.NewLayout(sources...)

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
		if row.Entry != nil {
			facts = append(facts, sizeOf(row.Entry))
		}
		if row.Group != nil {
			label, facts = a.styled(styleCyan, label), append(facts, "("+content.Number(row.Group.Count)+")")
		}
		line := a.styled(styleFaint, guide) + label + "  " + a.styled(styleFaint, oneLine(strings.Join(facts, " ")))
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
