package tree

import (
	"iter"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/tokensum"
	"github.com/mcpview/mcpview/tui/paint"
)

// ShowTokens shows a counted tree in place of the listing, until it is called with nil.
func (m *Model) ShowTokens(tokens *tokensum.Tree) tea.Cmd {
	defer m.fixScroll()
	switched := (tokens == nil) != (m.tokens == nil)
	m.tokens = tokens
	if tokens == nil {
		return m.show(m.listed, switched)
	}
	cmd := m.show(tokens.Layout, switched)
	if switched {
		m.offset = m.height // as many of the larger rows as fit
	}
	if m.overview && m.list == nil && m.count() > 0 {
		m.cursor = 0 // The user has not chosen a row, and wants to see the largest.
	}
	m.endOverview()
	return cmd
}

// Tokens has the counts of Layout's rows. It is nil while sizes show.
func (m *Model) Tokens() *tokensum.Tree {
	if m.list != nil {
		return m.listTokens.tree
	}
	return m.tokens
}

// listTokens is what a flat list costs. It is empty while sizes show.
type listTokens struct {
	tree           *tokensum.Tree
	total, largest tokensum.Sum
}

// withTokens adds up each of lists, which are of the layout of tokens, and may sort it. tokens may be nil.
func withTokens(
	lists iter.Seq[*catalog.List], tokens *tokensum.Tree, sorted bool,
) iter.Seq[countedList] {
	return func(yield func(countedList) bool) {
		for list := range lists {
			counted := countedList{List: list, tokens: listTokens{tree: tokens}}
			if tokens != nil {
				counted.addUp(sorted)
			}
			if !yield(counted) {
				return
			}
		}
	}
}

type countedList struct {
	*catalog.List
	tokens listTokens
}

func (l *countedList) addUp(sorted bool) {
	tree := l.tokens.tree
	for _, i := range l.Rows {
		own := tree.Own(int(i))
		l.tokens.total = l.tokens.total.Plus(own)
		if own.Tokens > l.tokens.largest.Tokens {
			l.tokens.largest = own
		}
	}
	if sorted {
		l.List = l.HeaviestFirst(func(i int) int { return tree.Own(i).Tokens })
	}
}

// showsTokens reports whether the right-hand column has tokens, rather than what a list is sorted by.
func (m *Model) showsTokens() bool {
	return m.Tokens() != nil && (m.order == catalog.ByName || m.order == catalog.BySize)
}

// tokenColumn is the tokens of row i, and a bar that compares them with the largest row of its folder or list.
func (m *Model) tokenColumn(i int) paint.Line {
	const figureWidth = 5
	tokens := m.Tokens()
	sum, share := tokens.Sum(i), tokens.Share(i)
	if m.list != nil {
		sum = tokens.Own(i)
		share = sum.Share(m.listTokens.largest)
	}
	if sum.Resources() == 0 {
		return nil
	}
	figureStyle, barStyle := m.theme.Text, m.theme.Accent
	switch {
	case sum.Failed > 0:
		figureStyle, barStyle = m.theme.Warning, m.theme.Warning
	case sum.Partial():
		figureStyle, barStyle = m.theme.Muted, m.theme.Muted
	}
	figure := paint.Text(sum.Short(), figureStyle)
	line := append(paint.Text(strings.Repeat(" ", max(0, figureWidth-figure.Width())), m.theme.Muted), figure...)
	bar := paint.Bar(share, m.width/6, barStyle, m.theme.Border)
	return append(line.Add(" ", m.theme.Muted), bar...).Add(" ", m.theme.Muted)
}
