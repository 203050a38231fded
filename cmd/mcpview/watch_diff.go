package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/document"
	"github.com/mcpview/mcpview/client/history"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/workspace"
)

const (
	// maxVersionBytes bounds the contents that watch --diff keeps of one server, besides the latest read.
	maxVersionBytes = 128 << 20
	// maxBaseline is how many files of a local folder are read at the start.
	maxBaseline = 20_000
)

// These are printed beside an event whose diff is missing or may be.
var (
	errNoEarlierVersion = errors.New("no diff: the version before was not read, or was not kept")
	errDiffOfOnePage    = errors.New("only this page is compared, not those that follow it")
)

// versions remembers what one server's resources last held.
type versions struct {
	watch workspace.Watch
	// raw keeps documents from being converted.
	raw     bool
	history *history.History
	started bool
}

func newVersions(watch workspace.Watch, raw bool) *versions {
	limits := history.Limits{Bytes: maxVersionBytes, Versions: 1, Keys: math.MaxInt}
	return &versions{watch: watch, raw: raw, history: history.New(limits)}
}

// advance returns the diff that an event stands for. It can return an error with one.
func (v *versions) advance(ctx context.Context, event resource.Event) (string, error) {
	if !v.started && event.Kind == resource.EventWatching {
		v.started = true
		v.readBaseline(ctx)
	}
	before, now := v.history.Newest(event.URI), &resource.Reading{}
	switch event.Kind {
	case resource.EventCreated, resource.EventUpdated:
		var err error
		now, err = v.watch.Conn.Read(ctx, event.URI)
		if errors.Is(err, resource.ErrNotFound) {
			return "", nil // Its deletion is the next event.
		}
		if err != nil {
			return "", err
		}
		v.remember(event.URI, now)
	case resource.EventDeleted:
		v.history.Remove(event.URI)
	default:
		return "", nil
	}
	if before == nil && event.Kind == resource.EventCreated {
		before = &resource.Reading{}
	} else if before == nil {
		return "", errNoEarlierVersion
	}
	diff, err := v.diffReadings(ctx, event.URI, before, now)
	if err == nil && bundle.NextPage(now) != "" {
		err = errDiffOfOnePage
	}
	return diff, err
}

// readBaseline reads what was named. A whole server is read only if it is local, since reads can be billed.
func (v *versions) readBaseline(ctx context.Context) {
	read := func(uri string) {
		if reading, err := v.watch.Conn.Read(ctx, uri); err == nil {
			v.remember(uri, reading)
		}
	}
	for _, uri := range v.watch.URIs {
		read(uri)
	}
	if len(v.watch.URIs) > 0 || v.watch.Conn.Target().Embedded == nil {
		return
	}
	var files []resource.Resource
	for page := range v.watch.Conn.Resources(ctx) {
		for _, file := range page {
			if v.watch.Covers(file.URI) {
				files = append(files, file)
			}
		}
	}
	// The smallest go first, so that a few large files do not take the room of all the others.
	slices.SortStableFunc(files, func(a, b resource.Resource) int { return cmp.Compare(a.Size, b.Size) })
	for _, file := range files[:min(len(files), maxBaseline)] {
		if int64(v.history.Bytes())+file.Size > maxVersionBytes || ctx.Err() != nil {
			return
		}
		read(file.URI)
	}
}

func (v *versions) remember(uri string, reading *resource.Reading) {
	v.history.Pin(uri)
	// Only the parts are kept: the reading also holds the reply that they came in.
	v.history.Add(uri, &resource.Reading{Parts: reading.Parts})
}

func (v *versions) diffReadings(ctx context.Context, uri string, before, now *resource.Reading) (string, error) {
	var out strings.Builder
	count := max(len(before.Parts), len(now.Parts))
	for i := range count {
		name := content.Safe(uri)
		if count > 1 {
			name = fmt.Sprintf("%s (part %d)", name, i+1)
		}
		older, newer := partAt(before, i), partAt(now, i)
		// A document is converted only now, since most files never change. One that cannot be read stays as it is.
		olderText, newerText := document.ConvertBoth(ctx, older, newer, document.Options{Raw: v.raw})
		if format := cmp.Or(newerText.Format, olderText.Format); format != "" {
			name += " (" + format + ", as text)"
			older, newer = resource.Part{Data: olderText.Content}, resource.Part{Data: newerText.Content}
		}
		diff, err := content.Diff(ctx, name, older, newer)
		if err != nil {
			return "", err
		}
		out.WriteString(diff)
	}
	return out.String(), nil
}

func partAt(reading *resource.Reading, i int) resource.Part {
	if i < len(reading.Parts) {
		return reading.Parts[i]
	}
	return resource.Part{}
}
