// Package views turns content into pages.
//
// For lists the views that apply to an Input, and Choose renders the first that accepts it. A view that fails,
// panics or takes too long costs only itself: the content is then shown as source or as bytes, with the reason.
//
// To add a view, write one file that defines a View, and add one line to all. A file format whose text is to be
// read belongs in package document instead, and needs nothing here.
package views

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mcpview/mcpview/tui/preview/page"
)

// all lists the views in the order in which they are offered. The first that applies is the default.
func all() []View {
	views := []View{
		conversationView,
		linkView,
		imageView,
		gzipView(),
	}
	views = append(views, documentViews()...)
	return append(views,
		recordsView,
		jsonView,
		recordLinesView,
		csvView,
		markdownView,
		zipView,
		tarView,
		htmlView,
		xmlView,
		colouredView,
		Source,
		hexView,
		wireView,
	)
}

// View is one way to show content.
type View struct {
	// Name is unique, and completes "Not shown as ...".
	Name string
	// Applies takes a quick look; Render may still return errDeclined.
	Applies func(*Input) bool
	// Render runs in the background. It should return soon after ctx ends.
	Render func(context.Context, *Input) (*page.Page, error)
	// HeadAbove, if set, is the size from which Render is first called on
	// Input.Head, to fill the screen while the whole is rendered.
	HeadAbove int
}

// largeText is the HeadAbove of views whose cost goes with the size of their text.
const largeText = 128 << 10

// errDeclined says that content is sound, but not of the shape that a view shows.
var errDeclined = errors.New("the content is of another shape")

// renderTimeout is how long a view may take.
const renderTimeout = 30 * time.Second

// For returns the views that apply. There is always one.
func For(in *Input) []View {
	var views []View
	for _, view := range all() {
		if view.Applies(in) {
			views = append(views, view)
		}
	}
	return views
}

// Run renders a view, turning a panic or a time-out into an error.
func (v View) Run(ctx context.Context, in *Input) (*page.Page, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, renderTimeout, fmt.Errorf("it took more than %v", renderTimeout))
	defer cancel()
	var (
		rendered *page.Page
		err      error
		done     = make(chan struct{})
	)
	go func() {
		defer close(done)
		defer func() {
			if cause := recover(); cause != nil {
				rendered, err = nil, fmt.Errorf("its reader failed: %v", cause)
			}
		}()
		rendered, err = v.Render(ctx, in)
	}()
	select {
	case <-done:
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return rendered, err
}

// Choose renders the first of views that does not decline. If that fails, it
// shows the source, or else the bytes, with the reason as a warning. It
// returns nil if ctx ends.
func Choose(ctx context.Context, in *Input, views []View) (*page.Page, View) {
	warning := ""
	for _, view := range views {
		rendered, err := view.Run(ctx, in)
		if err == nil {
			return rendered, view
		}
		if !errors.Is(err, errDeclined) {
			warning = fmt.Sprintf("Not shown as %s: %v", view.Name, err)
			break
		}
	}
	view := hexView
	if in.IsText {
		view = Source
	}
	rendered, err := view.Run(ctx, in)
	if err != nil {
		return nil, view
	}
	rendered.Warning = warning
	return rendered, view
}
