package contextpane

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/advice"
	"github.com/mcpview/mcpview/tui/keys"
)

// build is a snapshot with all that the screen needs worked out, so that drawing does not have to.
type build struct {
	bundle.Build
	tokens, largest, failed int
	// estimated is set if tokens includes an image.
	estimated bool
	// leftOut counts the items that proved, once read, to be left out.
	leftOut int
	// err is why the output must not be used, in one line.
	err     error
	dropped map[bundle.ItemID]bool
	// cut has what is left of each log that was cut to its end.
	cut      map[bundle.ItemID]*bundle.Document
	findings []finding
	// output and lines are nil while items are pending, and when there is nothing to show.
	output *resource.Reading
	lines  map[bundle.ItemID]int
	// severalServers is set when an item's name needs its server's.
	severalServers bool
	// endings has, for a name whose last segment others have too, its shortest ending that none does.
	endings map[string]string
}

// finding is a row of the findings pane.
type finding struct {
	bundle.Finding
	document *bundle.Document
}

// reversible reports whether the user can overrule what was done about it.
func (f finding) reversible() bool { return f.Kind == bundle.Secret || f.Kind == bundle.LeftOut }

// unreadable is the kind of a finding that is the document's error.
const unreadable bundle.FindingKind = "unreadable"

// withheld is the kind of a finding about a server's credential files. Its document has only a Conn.
const withheld bundle.FindingKind = "withheld"

// findingOrder puts first what blocks the output, then what to look at, then what to know.
var findingOrder = []bundle.FindingKind{
	unreadable, bundle.Invalid, bundle.Secret, bundle.Hidden, bundle.Concealed, bundle.NotUTF8, bundle.Unconverted,
	bundle.Partial, bundle.Unchecked, bundle.ForUser, bundle.LeftOut, withheld, bundle.Converted, bundle.Binary,
}

func builds(ctx context.Context, builder *bundle.Builder, bindings keys.Map) iter.Seq[*build] {
	return func(yield func(*build) bool) {
		for snapshot := range builder.Builds(ctx) {
			if !yield(prepare(snapshot, bindings)) {
				return
			}
		}
	}
}

func prepare(snapshot *bundle.Build, bindings keys.Map) *build {
	whole := snapshot.Bundle
	b := &build{Build: *snapshot, tokens: whole.Tokens, err: whole.Err, dropped: map[bundle.ItemID]bool{}}
	b.estimated, b.cut = whole.Estimated, map[bundle.ItemID]*bundle.Document{}
	b.severalServers, b.endings = bundle.SeveralServers(snapshot.Plan.Items), uniqueEndings(snapshot.Plan.Items)
	var failures []error
	for _, item := range snapshot.Plan.Items {
		document := snapshot.Documents[item.ID()]
		if document == nil {
			continue
		}
		if document.LeftOut() && !item.LeftOut() {
			b.leftOut++
		}
		b.largest = max(b.largest, document.Tokens)
		if failure := document.Failure(); failure != nil {
			failures = append(failures, failure)
		}
		if document.Err != nil {
			detail := advice.Add(document.Err, bindings).Error()
			b.findings = append(b.findings, finding{bundle.Finding{Kind: unreadable, Detail: detail}, document})
		}
		for _, found := range document.Findings {
			b.findings = append(b.findings, finding{found, document})
		}
	}
	for _, found := range whole.Findings {
		b.findings = append(b.findings, finding{found, &bundle.Document{Item: bundle.Item{Name: "the prompt"}}})
	}
	b.findings = append(b.findings, withheldFindings(snapshot.Plan.Items)...)
	slices.SortStableFunc(b.findings, func(x, y finding) int {
		return slices.Index(findingOrder, x.Kind) - slices.Index(findingOrder, y.Kind)
	})
	for _, document := range whole.Dropped {
		b.dropped[document.ID()] = true
	}
	for _, document := range whole.Cut {
		b.cut[document.ID()] = document
	}

	b.failed = len(failures)
	if len(failures) > 1 {
		b.err = fmt.Errorf("%s cannot be used, first %w", content.Count(len(failures), "item"), failures[0])
	} else if len(failures) == 1 {
		b.err = failures[0]
	} else if _, over := errors.AsType[*bundle.OverBudgetError](b.err); over {
		b.err = fmt.Errorf("%w; remove items, or raise the budget", b.err)
	}

	if snapshot.Pending == 0 && len(whole.Parts) > 0 {
		part := resource.Part{MIMEType: snapshot.Plan.Options.Format.MIMEType(), Data: whole.String()}
		b.output = &resource.Reading{At: time.Now(), Parts: []resource.Part{part}}
		b.lines = whole.Lines()
	}
	return b
}

// withheldFindings name the credential files of each server from which a folder or a filter was marked.
func withheldFindings(items []bundle.Item) (findings []finding) {
	seen := map[resource.Server]bool{}
	for _, item := range items {
		if !item.InBulk || item.Conn == nil || seen[item.Conn] {
			continue
		}
		seen[item.Conn] = true
		if detail := bundle.DescribeWithheld(item.Conn.Withheld()); detail != "" {
			server := &bundle.Document{Item: bundle.Item{Conn: item.Conn}}
			findings = append(findings, finding{bundle.Finding{Kind: withheld, Detail: detail}, server})
		}
	}
	return findings
}
