package bundle

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/support/ordered"
)

// Document is one item as it stands in the output. It is never changed.
type Document struct {
	Item
	// Text is the item with its wrapper. It is empty when the item failed or is left out.
	Text string
	Cost
	Findings []Finding
	// Generated is set for a lock file, and for minified or generated code.
	Generated bool
	// Err says why there is no Text.
	Err error

	// source is the short name as the output has it.
	source string
	// sections are what Text wraps. They are kept so that the document can be cut.
	sections []Section
}

// Has reports whether the document has a finding of a kind.
func (d *Document) Has(kind FindingKind) bool {
	return slices.ContainsFunc(d.Findings, func(f Finding) bool { return f.Kind == kind })
}

// Failure says why the document fails a context: it could not be read, or it breaks its schema.
func (d *Document) Failure() error {
	if d.Err == nil && d.Has(Invalid) {
		return fmt.Errorf("%s: %s breaks its schema", d.Server(), d.Label())
	}
	return d.Err
}

// Load reads and renders items concurrently, and yields them in order. Each server has its own share
// of reads, so that one which does not answer delays no other. It stops early when ctx ends.
func Load(ctx context.Context, items iter.Seq[Item], options Options) iter.Seq[*Document] {
	return func(yield func(*Document) bool) {
		all := slices.Collect(items)
		options.severalServers = SeveralServers(all)
		indexes := map[resource.Server][]int{}
		for i, item := range all {
			indexes[item.Conn] = append(indexes[item.Conn], i)
		}
		sizeInBatch := func(i int) int64 {
			if options.LeavesOut(all[i]) {
				return -1
			}
			return all[i].SizeInBatch()
		}
		// A reader takes the next batch of its server once it is free, so a large item holds up no other.
		var readers []chan []int
		for _, ofServer := range indexes {
			queue := make(chan []int, len(ofServer))
			for batch := range ordered.Batches(slices.Values(ofServer), sizeInBatch) {
				queue <- batch
			}
			close(queue)
			readers = append(readers, slices.Repeat([]chan []int{queue}, concurrentReads)...)
		}
		type loaded struct {
			indexes   []int
			documents []*Document
		}
		loadEach := func(ctx context.Context, queue chan []int) iter.Seq[loaded] {
			return func(yield func(loaded) bool) {
				for batch := range queue {
					items := make([]Item, len(batch))
					for n, i := range batch {
						items[n] = all[i]
					}
					if !yield(loaded{batch, loadBatch(ctx, items, options)}) {
						return
					}
				}
			}
		}
		documents, next := make([]*Document, len(all)), 0
		for result := range ordered.Merge(ctx, 0, readers, loadEach) {
			for n, i := range result.indexes {
				documents[i] = result.documents[n]
			}
			for ; next < len(all) && documents[next] != nil; next++ {
				if !yield(documents[next]) {
					return
				}
			}
		}
	}
}

func loadBatch(ctx context.Context, items []Item, options Options) []*Document {
	documents := make([]*Document, len(items))
	for i, read := range readTogether(ctx, items) {
		if read.Reading == nil {
			documents[i] = loadItem(ctx, items[i], options)
		} else {
			documents[i] = renderToKeep(ctx, items[i], read.Reading, options)
		}
	}
	return documents
}

func loadItem(ctx context.Context, item Item, options Options) *Document {
	if options.LeavesOut(item) {
		return render(ctx, item, &resource.Reading{}, options)
	}
	read, err := item.borrow(ctx)
	if err != nil {
		return unread(item, err)
	}
	return renderToKeep(ctx, item, read.Reading, options)
}

func renderToKeep(ctx context.Context, item Item, reading *resource.Reading, options Options) *Document {
	document := render(ctx, item, reading, options)
	if options.Split == 0 && (!options.Fit || !document.isLog()) {
		document.sections = nil // They would keep a second copy of the content in memory.
	}
	return document
}

// unread is the document of an item that could not be read. A bad table does not fail the rest of its database.
func unread(item Item, err error) *Document {
	if cause, isRefused := errors.AsType[*resource.RPCError](err); isRefused && item.InBulk &&
		errors.Is(err, resource.ErrBadTable) {
		detail := "left out: " + secrets.Masked(cause.Message)
		return &Document{Item: item, Findings: []Finding{{Kind: LeftOut, Detail: detail}}}
	}
	return &Document{Item: item, Err: err}
}

// whyForUser explains an item whose audience does not include the assistant.
func whyForUser(item Item) string {
	if item.Resource.IsAppPage() {
		return "it is an app's page, which a model never sees"
	}
	return "its audience is the user, not the assistant"
}

// leftOut is the findings of an item that stays out of a context because the user did not name it.
func leftOut(why string) []Finding {
	return []Finding{{Kind: LeftOut, Detail: "left out: " + why + "; name it to include it"}}
}

// LeftOut reports whether the item was kept out of the context, for its audience or for its content.
func (d *Document) LeftOut() bool { return len(d.Findings) > 0 && d.Findings[0].Kind == LeftOut }

// render makes a reading of an item safe, wraps it and counts it. An item that is left out needs no reading.
func render(ctx context.Context, item Item, reading *resource.Reading, options Options) *Document {
	document := &Document{Item: item}
	if item.LeftOut() {
		document.Findings = leftOut(whyForUser(item))
		return document
	}
	masked, err := Mask(ctx, item, reading, options)
	if err != nil {
		document.Err = fmt.Errorf("%s: %s: %w", item.Server(), item.Label(), err)
		return document
	}
	document.Findings, document.Generated, document.sections = masked.Findings, masked.Generated, masked.Sections
	if document.LeftOut() {
		return document
	}
	document.source = document.sections[0].source
	text, rows := wrap(document.sections, options.Format)
	for i, section := range document.sections {
		for j := section.firstFinding; j < section.endFinding; j++ {
			if options.Format == JSON { // its content is on one line
				document.Findings[j].Row = 0
			}
			document.Findings[j].Row += rows[i]
		}
	}
	document.Cost, document.Err = costOfWrapped(ctx, text, document.sections, options.Format)
	if document.Err == nil {
		document.Text = text
	}
	return document
}

// wrap writes sections in a format. rows has how many lines into the text each one's content starts.
func wrap(sections []Section, format Format) (text string, rows []int) {
	layout := format.layout()
	var out strings.Builder
	row, counted := 0, 0
	for i, section := range sections {
		if i > 0 {
			out.WriteString(layout.between)
		}
		start := layout.write(&out, section)
		row, counted = row+strings.Count(out.String()[counted:start], "\n"), start
		rows = append(rows, row)
	}
	return out.String(), rows
}

// costOfWrapped counts what wrap gave for sections. An image among them counts by its pixels, not as base64.
func costOfWrapped(ctx context.Context, text string, sections []Section, format Format) (Cost, error) {
	var cost Cost
	var withoutImages []Section
	for _, section := range sections {
		if section.Blob != "" {
			if tokens := imageTokens(section.Blob); tokens > 0 {
				cost, section.Blob = Cost{cost.Tokens + tokens, true}, ""
			}
		}
		withoutImages = append(withoutImages, section)
	}
	if cost.Estimated {
		text, _ = wrap(withoutImages, format)
	}
	tokens, err := Tokens(ctx, text)
	cost.Tokens += tokens
	return cost, err
}
