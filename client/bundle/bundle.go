// Package bundle turns resources into the context that a model is given: it makes each one safe,
// wraps it in a format, counts its tokens and holds the whole to a budget.
//
// Load renders Items one by one into Documents, which Assemble joins into a Bundle. A Builder does both again
// whenever a resource changes. Mask is the first step alone: an item as safe text, with no wrapper.
// No Finding, label or error holds a secret, and the count of tokens is exact for text.
// Servers are reached only through resource.Server.
package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/client/tokens"
)

// Encoding names the vocabulary that tokens are counted in.
const Encoding = tokens.Encoding

// Tokens counts the tokens in text. The first call loads the vocabulary.
func Tokens(ctx context.Context, text string) (int, error) { return tokens.Count(ctx, text) }

// Options say how a context is built. The zero value is masked XML with no budget.
type Options struct {
	Format Format
	// Budget is the most tokens that the output may have, or 0.
	Budget int
	// Fit drops items, and cuts logs, until the budget is met.
	Fit bool
	// Split is the most tokens that one part of the output may have, or 0 for an output in one piece.
	Split int
	// Map adds a tree of the items' names, and Prompt, if there is one, the task.
	Map    bool
	Prompt string
	// LineNumbers starts each line of content with its number.
	LineNumbers bool
	// Form is that of each item whose own is AsText.
	Form Form
	// Generated takes lock files and generated code even if the user did not name them.
	Generated bool
	// NoMask keeps secrets, which are still reported. Except names the secrets for which the opposite holds.
	NoMask bool
	Except []SecretID
	// Blobs includes binary content in the JSON format.
	Blobs bool
	// Schema applies to all JSON content, beside any schema that a resource names itself.
	Schema *schema.Schema

	// severalServers puts the server before each name. It follows from the items.
	severalServers bool
}

func (o Options) keeps(id SecretID) bool { return o.NoMask != slices.Contains(o.Except, id) }

// ErrEmpty is the Err of a Bundle with nothing in it.
var ErrEmpty = errors.New("the context is empty")

// Bundle is a whole context.
type Bundle struct {
	// Documents are the items that the output holds, in order.
	Documents []*Document
	// Dropped are those that Fit took out, in their order. Cut are the ones among Documents that it cut to their end.
	Dropped, Cut []*Document
	// Parts are the output. There is one unless Options.Split is set.
	Parts []Part
	// Cost is that of all parts. It is exact unless they hold an image.
	Cost
	// Findings are those of the prompt.
	Findings []Finding
	// Err says why the output must not be used: it is incomplete, invalid or over budget.
	Err error
}

// Part is an output that is whole in its format.
type Part struct {
	Tokens int
	// blocks are documents, pieces of documents, and notes such as the map.
	blocks []*Document
	frame  frame
}

// Assemble joins documents that were rendered with the same options.
func Assemble(ctx context.Context, documents []*Document, options Options) *Bundle {
	b := &Bundle{}
	var failures []error
	for _, document := range documents {
		if failure := document.Failure(); failure != nil {
			failures = append(failures, failure)
		}
		if document.Text != "" {
			b.Documents = append(b.Documents, document)
		}
	}
	if len(b.Documents) == 0 {
		b.Err = cmp.Or(errors.Join(failures...), ErrEmpty)
		return b
	}
	a := newAssembler(ctx, options)
	a.numberMasks(b.Documents)
	// Splitting is slow and only adds tokens, so the check for a budget that needs fitting comes first.
	isOver := func(tokens int) bool { return options.Budget > 0 && tokens > options.Budget }
	fitFirst := options.Fit && isOver(a.frameTokens+a.cost(b.Documents...))
	if !fitFirst || !a.fit(b) {
		a.compose(b, "")
		if options.Fit && !fitFirst && isOver(b.Tokens) {
			a.fit(b)
		}
	}
	if isOver(b.Tokens) {
		failures = append(failures, overBudget(b, options))
	}
	b.Findings, b.Err = a.promptFindings, errors.Join(failures...)
	if a.err != nil {
		b.Parts, b.Err = nil, a.err
	}
	return b
}

// OverBudgetError is the Err of a Bundle with more tokens than its budget.
type OverBudgetError struct {
	Tokens, Budget int
	// Largest are the few largest documents. If Pinned is set, they are of those that Fit was not allowed to drop.
	Largest []*Document
	Pinned  bool
}

func overBudget(b *Bundle, options Options) *OverBudgetError {
	over := &OverBudgetError{Tokens: b.Tokens, Budget: options.Budget, Largest: slices.Clone(b.Documents)}
	over.Pinned = options.Fit && slices.ContainsFunc(b.Documents, func(d *Document) bool { return d.Pinned })
	if over.Pinned {
		over.Largest = slices.DeleteFunc(over.Largest, func(d *Document) bool { return !d.Pinned })
	}
	slices.SortStableFunc(over.Largest, func(x, y *Document) int { return cmp.Compare(y.Tokens, x.Tokens) })
	over.Largest = over.Largest[:min(5, len(over.Largest))]
	return over
}

func (e *OverBudgetError) Error() string {
	return fmt.Sprintf(
		"%s is %s over the budget of %s", content.Count(e.Tokens, "token"), content.Number(e.Tokens-e.Budget),
		content.Number(e.Budget),
	)
}

// pieces are the strings that make up the part.
func (p Part) pieces() []string {
	pieces := append(make([]string, 0, 2*len(p.blocks)+1), p.frame.head)
	for _, block := range p.blocks {
		pieces = append(pieces, block.Text, p.frame.between)
	}
	pieces[len(pieces)-1] = p.frame.tail
	return pieces
}

func (p Part) String() string { return strings.Join(p.pieces(), "") }

func (b *Bundle) pieces() (pieces []string) {
	for _, part := range b.Parts {
		pieces = append(pieces, part.pieces()...)
	}
	return pieces
}

// String is the output: all parts, one after another.
func (b *Bundle) String() string { return strings.Join(b.pieces(), "") }

// WriteTo writes the output without making a copy of it.
func (b *Bundle) WriteTo(w io.Writer) (written int64, err error) {
	for _, piece := range b.pieces() {
		n, err := io.WriteString(w, piece)
		written += int64(n)
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

// Lines gives the line of the output on which each document starts.
func (b *Bundle) Lines() map[ItemID]int {
	lines, line := make(map[ItemID]int, len(b.Documents)), 1
	for _, part := range b.Parts {
		line += strings.Count(part.frame.head, "\n")
		between := strings.Count(part.frame.between, "\n")
		for _, block := range part.blocks {
			if lines[block.ID()] == 0 {
				lines[block.ID()] = line
			}
			line += strings.Count(block.Text, "\n") + between
		}
		line += strings.Count(part.frame.tail, "\n") - between
	}
	return lines
}
