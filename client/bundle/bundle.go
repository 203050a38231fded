// Package bundle turns resources into the context that a model is given: it makes each one safe,
// wraps it in a format, counts its tokens and holds the whole to a budget.
//
// Load renders Items one by one into Documents, which Assemble joins into a Bundle. A Builder does both again
// whenever a resource changes. No Finding, label or error holds a secret, and the count of tokens is exact.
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
	// Fit drops items until the budget is met.
	Fit bool
	// NoMask keeps secrets, which are still reported. Except names the secrets for which the opposite holds.
	NoMask bool
	Except []SecretID
	// Blobs includes binary content in the JSON format.
	Blobs bool
	// Schema applies to all JSON content, beside any schema that a resource names itself.
	Schema *schema.Schema
}

func (o Options) keeps(id SecretID) bool { return o.NoMask != slices.Contains(o.Except, id) }

// ErrEmpty is the Err of a Bundle with nothing in it.
var ErrEmpty = errors.New("the context is empty")

// Bundle is a whole context.
type Bundle struct {
	// Documents are what the output holds, in order.
	Documents []*Document
	// Dropped are the documents that Fit took out, in the order that they went.
	Dropped []*Document
	// Tokens is the exact count of the output.
	Tokens int
	// Err says why the output must not be used: it is incomplete, invalid or over budget.
	Err error

	frame frame
}

// Assemble joins documents that were rendered with the same options.
func Assemble(ctx context.Context, documents []*Document, options Options) *Bundle {
	b := &Bundle{frame: options.Format.layout().frame}
	var failures []error
	for _, document := range documents {
		if failure := document.Failure(); failure != nil {
			failures = append(failures, failure)
		}
		if document.Text != "" {
			b.Documents = append(b.Documents, document)
		}
	}
	ends, endsErr := Tokens(ctx, b.frame.head+b.frame.tail)
	between, betweenErr := Tokens(ctx, b.frame.between)
	b.Err = cmp.Or(endsErr, betweenErr)
	if b.Err != nil {
		return b
	}
	if len(b.Documents) == 0 {
		b.Err = cmp.Or(errors.Join(failures...), ErrEmpty)
		return b
	}

	b.Tokens = ends - between
	for _, document := range b.Documents {
		b.Tokens += document.Tokens + between
	}
	if options.Budget > 0 && b.Tokens > options.Budget && (!options.Fit || !b.fit(options.Budget, ends, between)) {
		over := &OverBudgetError{Tokens: b.Tokens, Budget: options.Budget, Largest: largest(b.Documents, 5)}
		failures = append(failures, over)
	}
	b.Err = errors.Join(failures...)
	return b
}

// defaultPriority places a resource that has no priority between the optional and the required.
const defaultPriority = 0.5

// fit drops what could not fit even alone, then the lowest priority, and among equals the largest.
// ends and between are the tokens of the frame. It changes nothing, and reports false, if no document would be left.
func (b *Bundle) fit(budget, ends, between int) bool {
	priority := func(d *Document) float32 {
		switch {
		case ends+d.Tokens > budget:
			return -1
		case d.Resource.HasPriority:
			return max(d.Resource.Priority, 0)
		}
		return defaultPriority
	}
	order := slices.Clone(b.Documents)
	slices.Reverse(order)
	slices.SortStableFunc(order, func(x, y *Document) int {
		return cmp.Or(cmp.Compare(priority(x), priority(y)), cmp.Compare(y.Tokens, x.Tokens))
	})
	if priority(order[len(order)-1]) < 0 {
		return false
	}
	dropped := map[*Document]bool{}
	for _, document := range order {
		if b.Tokens <= budget {
			break
		}
		b.Tokens -= document.Tokens + between
		b.Dropped, dropped[document] = append(b.Dropped, document), true
	}
	b.Documents = slices.DeleteFunc(b.Documents, func(d *Document) bool { return dropped[d] })
	return true
}

func largest(documents []*Document, n int) []*Document {
	mostTokensFirst := func(x, y *Document) int { return cmp.Compare(y.Tokens, x.Tokens) }
	sorted := slices.SortedStableFunc(slices.Values(documents), mostTokensFirst)
	return sorted[:min(n, len(sorted))]
}

// OverBudgetError is the Err of a Bundle with more tokens than its budget.
type OverBudgetError struct {
	Tokens, Budget int
	Largest        []*Document
}

func (e *OverBudgetError) Error() string {
	return fmt.Sprintf(
		"%s is %s over the budget of %s", content.Count(e.Tokens, "token"), content.Number(e.Tokens-e.Budget),
		content.Number(e.Budget),
	)
}

// pieces are the strings that make up the output.
func (b *Bundle) pieces() []string {
	if len(b.Documents) == 0 {
		return nil
	}
	pieces := append(make([]string, 0, 2*len(b.Documents)+1), b.frame.head)
	for _, document := range b.Documents {
		pieces = append(pieces, document.Text, b.frame.between)
	}
	pieces[len(pieces)-1] = b.frame.tail
	return pieces
}

// String is the output.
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
	lines := make(map[ItemID]int, len(b.Documents))
	line, between := 1+strings.Count(b.frame.head, "\n"), strings.Count(b.frame.between, "\n")
	for _, document := range b.Documents {
		lines[document.ID()] = line
		line += strings.Count(document.Text, "\n") + between
	}
	return lines
}
