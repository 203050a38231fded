package bundle

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// noteKind names a block that is the context's own words and not an item. It is the block's element in XML.
type noteKind string

const (
	partNote    noteKind = "part"
	mapNote     noteKind = "map"
	omittedNote noteKind = "omitted"
	taskNote    noteKind = "task"
)

// assembler lays documents out as an output. It keeps its first error, after which its results mean nothing.
type assembler struct {
	ctx     context.Context
	options Options
	frame   frame
	// A part has frameTokens, and for each block its tokens and betweenTokens.
	frameTokens, betweenTokens int
	// task is the prompt's block, or nil.
	task           *Document
	promptFindings []Finding
	err            error
}

func newAssembler(ctx context.Context, options Options) *assembler {
	a := &assembler{ctx: ctx, options: options, frame: options.Format.layout().frame}
	a.betweenTokens = a.count(a.frame.between)
	a.frameTokens = a.count(a.frame.head) + a.count(a.frame.tail) - a.betweenTokens
	if strings.TrimSpace(options.Prompt) != "" {
		clean := cleaner{options: options}
		a.task = a.note(taskNote, clean.cleanField("prompt", options.Prompt))
		a.promptFindings = clean.findings
	}
	return a
}

func (a *assembler) count(text string) int {
	tokens, err := Tokens(a.ctx, text)
	a.err = cmp.Or(a.err, err)
	return tokens
}

// cost is what blocks add to a part.
func (a *assembler) cost(blocks ...*Document) (tokens int) {
	for _, block := range blocks {
		tokens += block.Tokens + a.betweenTokens
	}
	return tokens
}

// block is a copy of a document with only this section.
func (a *assembler) block(of *Document, section Section) *Document {
	block := *of
	block.sections = []Section{section}
	block.Text, _ = wrap(block.sections, a.options.Format)
	cost, err := costOfWrapped(a.ctx, block.Text, block.sections, a.options.Format)
	block.Cost, a.err = cost, cmp.Or(a.err, err)
	return &block
}

func (a *assembler) note(kind noteKind, text string) *Document {
	return a.block(&Document{}, Section{note: kind, Text: text})
}

// compose sets the Parts and the Cost of b from its Documents. omitted tells the model what Fit took out.
// The task comes last, where models heed it best.
func (a *assembler) compose(b *Bundle, omitted string) {
	var blocks []*Document
	if a.options.Map {
		blocks = append(blocks, a.note(mapNote, treeOf(b.Documents)))
	}
	blocks = append(blocks, b.Documents...)
	if omitted != "" {
		blocks = append(blocks, a.note(omittedNote, omitted))
	}
	if a.task != nil {
		blocks = append(blocks, a.task)
	}
	groups := [][]*Document{blocks}
	if a.options.Split > 0 {
		groups = a.split(blocks)
	}
	b.Parts, b.Cost = nil, Cost{Estimated: slices.ContainsFunc(blocks, func(d *Document) bool { return d.Estimated })}
	for _, group := range groups {
		part := Part{Tokens: a.frameTokens + a.cost(group...), blocks: group, frame: a.frame}
		b.Parts, b.Tokens = append(b.Parts, part), b.Tokens+part.Tokens
	}
}
