package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"slices"
	"time"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/signal"
)

// failureDelay lets a failure pass unreported if it ends by itself, as when a file is gone but is still listed.
const failureDelay = 500 * time.Millisecond

// rewriteDelay is the pause before a write that failed is tried again. Nothing announces that a disk has room again.
const rewriteDelay = time.Second

// packWatcher keeps the output current. The builder follows the content of the items, and the listings say
// when to choose them again.
type packWatcher struct {
	*app
	output packOutput
	// written is the hash of the last good output.
	written [sha256.Size]byte
	// reported has the lines of the last report, which are not repeated.
	reported []string
	// failure is why the output is not current, and failureDue fires when that should be said.
	failure    error
	failureDue <-chan time.Time
	// saidFailure is the failure that was reported last, until a build succeeds.
	saidFailure string
	// unwritten is the newest build if it could not be written, and rewriteDue fires when to try again.
	unwritten  *bundle.Build
	rewriteDue <-chan time.Time
}

// keepPacked is pack --watch. It ends at once if the first choice of items fails, since that is a typing error.
func (a *app) keepPacked(
	ctx context.Context, choose func() ([]bundle.Item, error), options bundle.Options, output packOutput,
) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	builder := bundle.NewBuilder()
	builds, relisted := buildsOf(ctx, builder), a.followListings(ctx)
	w := packWatcher{app: a, output: output}
	var plan *bundle.Plan
	replan := func() error {
		items, err := choose()
		plan = nil
		if err == nil {
			plan = &bundle.Plan{Items: followable(items), Options: options}
			builder.Set(plan)
		}
		return err
	}
	if err := replan(); err != nil || a.failed.Load() {
		return err
	}
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-relisted:
			if err := replan(); err != nil {
				w.fail(err)
			}
		case build := <-builds:
			if build.Plan == plan && build.Pending == 0 {
				w.take(build)
			}
		case <-w.rewriteDue:
			if w.unwritten.Plan == plan {
				w.take(w.unwritten)
			}
		case <-w.failureDue:
			w.reportFailure()
		}
	}
}

// followable makes the builder read again what was read once to see that it exists.
func followable(items []bundle.Item) []bundle.Item {
	for i := range items {
		if items[i].Conn != nil {
			items[i].Fixed = nil
		}
	}
	return items
}

func buildsOf(ctx context.Context, builder *bundle.Builder) <-chan *bundle.Build {
	builds := make(chan *bundle.Build)
	go func() {
		defer crash.Guard()
		for build := range builder.Builds(ctx) {
			select {
			case builds <- build:
			case <-ctx.Done():
			}
		}
	}()
	return builds
}

// followListings signals each time that a server has been listed anew.
func (a *app) followListings(ctx context.Context) signal.Signal {
	relisted := signal.New()
	for _, conn := range a.workspace.Conns() {
		go func() {
			defer crash.Guard()
			for page := range conn.FollowResources(ctx) {
				if page.Last {
					relisted.Notify()
				}
			}
		}()
	}
	return relisted
}

// take writes a complete build, if it is good and differs from the last.
func (w *packWatcher) take(build *bundle.Build) {
	whole, hash := build.Bundle, sha256.New()
	w.unwritten, w.rewriteDue = nil, nil
	if whole.Err != nil {
		w.fail(whole.Err)
		return
	}
	_, _ = whole.WriteTo(hash) // A hash takes all that it is given.
	sum := [sha256.Size]byte(hash.Sum(nil))
	w.failure, w.failureDue = nil, nil
	if sum == w.written && w.saidFailure == "" {
		return
	}
	if err := w.deliver(whole, w.output); err != nil {
		w.fail(err)
		w.unwritten, w.rewriteDue = build, time.After(rewriteDelay)
		return
	}
	w.written, w.saidFailure = sum, ""
	var documents []*bundle.Document
	for _, item := range build.Plan.Items {
		documents = append(documents, build.Documents[item.ID()])
	}
	lines := describeFindings(documents, whole)
	for _, line := range lines {
		if !slices.Contains(w.reported, line) {
			w.note(line)
		}
	}
	w.reported = lines
	w.note(time.Now().Format(time.TimeOnly) + " " + describePacked(whole, w.output))
}

func (w *packWatcher) fail(err error) {
	if w.failure == nil || w.failureDue == nil {
		w.failureDue = time.After(failureDelay)
	}
	w.failure = err
}

func (w *packWatcher) reportFailure() {
	w.failureDue = nil
	text := w.explain(w.failure)
	if errors.Is(w.failure, bundle.ErrTooMuchContent) {
		text = "--watch cannot hold this much; choose less"
	}
	if text != w.saidFailure {
		w.saidFailure = text
		w.note(time.Now().Format(time.TimeOnly) + " " + w.output.path + " is kept as it was: " + text)
	}
}
