package main

import (
	"bufio"
	"errors"
	"strings"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/workspace"
)

func (a *app) printTree(pages matchPages) error {
	matches, err := collectMatches(pages)
	defer a.warn(err)
	return a.printLayout(a.layoutOf(matches), func(int) string { return "" })
}

// collectMatches returns all that was listed, even with an error.
func collectMatches(pages matchPages) (matches []workspace.Match, err error) {
	var failures []error
	for page, err := range pages {
		matches, failures = append(matches, page...), append(failures, err)
	}
	return matches, errors.Join(failures...)
}

func (a *app) layoutOf(matches []workspace.Match) *catalog.Layout {
	trees, hasOpenedServer := map[*client.Conn]*catalog.Tree{}, false
	for _, match := range matches {
		if trees[match.Conn] == nil {
			trees[match.Conn] = catalog.NewTree()
			hasOpenedServer = hasOpenedServer || match.Item().IsByPath
		}
		trees[match.Conn].Put(match.Resource)
	}
	var sources []catalog.Source
	for _, conn := range a.workspace.Conns() {
		if tree := trees[conn]; tree != nil {
			sources = append(sources, catalog.Source{Name: conn.Name(), Tree: tree})
		} else if !hasOpenedServer { // Beside a named database, the folder only served to find it.
			sources = append(sources, catalog.Source{Name: conn.Name(), Tree: catalog.NewTree()})
		}
	}
	return catalog.NewLayout(sources...)
}

// printLayout draws a tree, with what lead gives in front of each row.
func (a *app) printLayout(layout *catalog.Layout, lead func(i int) string) error {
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
		_, _ = out.WriteString(lead(i) + strings.TrimSuffix(line, "  ") + "\n") // Flush returns the first error.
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
