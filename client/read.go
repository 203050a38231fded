package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// fetched is a Reading with what is known about how long it stays true.
type fetched struct {
	reading *Reading
	expires time.Time
	// feed was announcing the resource's changes before it was read.
	feed *feed
	// volatile is set when the server says not to keep it at all.
	volatile bool
	// polled is set when the server itself only polls for changes.
	polled bool
	// asked is set when it took the user's input.
	asked bool
	cost  int64
}

// Read returns a resource's contents, from the cache if they are known to be current.
func (c *Conn) Read(ctx context.Context, uri string) (*Reading, error) {
	got, cached := c.cache.get(uri)
	if cached {
		return got.reading, nil
	}
	err := c.retry(ctx, func(s *session) (err error) {
		got, err = s.read(ctx, uri)
		return err
	})
	return got.reading, c.failure(uri, err)
}

// Refresh drops the cached copy of a resource, and makes its followers read it again.
func (c *Conn) Refresh(uri string) {
	c.cache.drop(watchKey(uri))
	c.watchers.force(func(t topic) bool { return t == topic{uri: uri} })
	c.revive()
}

func (s *session) read(ctx context.Context, uri string) (fetched, error) {
	c := s.conn
	if !s.identity.Load().offers.Resources {
		return fetched{}, fmt.Errorf("%w: the server offers no resources", ErrNotFound)
	}
	epoch, got := c.cache.now(), fetched{feed: s.feeds.announcing(topic{uri: uri})}
	r, err := s.ask(ctx, s.readResource(uri), request{})
	if got.asked = r.asked; err != nil {
		return got, s.readError(uri, err)
	}
	reading := newReading(r)
	if typed, ok := r.typed.(mcp.ReadResourceResult); ok {
		reading.Wire = func() string { return string(marshalled(typed)) }
		reading.Parts, err = c.embeddedParts(uri, typed.Contents)
	} else if contents := r.get("contents"); contents == "" && r.get("content") != "" {
		c.deviate(invalidList, uri, "contents", "is spelt content")
		reading.Parts, err = c.decodeContents(uri, r.get("content"))
	} else {
		reading.Parts, err = c.decodeContents(uri, contents)
		if contents.Absent() {
			err = checkNoPayload(r.raw, "contents", resultMetadata)
		}
	}
	if err != nil {
		return got, err
	}
	ttl, given := r.ttl()
	got.reading, got.expires, got.volatile = reading, reading.At.Add(ttl), given && ttl == 0
	got.cost = int64(reading.Size() + r.size + len(uri))
	got.polled = isPolled(r.get("_meta")) || slices.ContainsFunc(reading.Parts, func(p Part) bool { return isPolled(lenient.Value(p.Meta)) })
	if s.ctx.Err() == nil && c.cache.put(uri, got, epoch) {
		c.countsChanged()
	}
	return got, nil
}

func (s *session) readResource(uri string) invocation {
	return typed(s.client().ReadResource, mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: uri}})
}

func isPolled(meta lenient.Value) bool { return meta.Get("mcpview/polling").True() }

func newReading(r reply) *Reading {
	raw := r.raw
	return &Reading{At: time.Now(), Wire: func() string { return string(raw) }}
}

var notFoundWords = []string{"not found", "unknown resource", "no such", "does not exist", "enoent"}

// readError recognises a missing resource, by its code or else by its words.
func (s *session) readError(uri string, err error) error {
	refusal, ok := errors.AsType[*RPCError](err)
	if !ok {
		return err
	}
	message := strings.ToLower(refusal.Message)
	switch {
	case isUnknownMethod(err) && !strings.Contains(message, "resource not found"):
		s.conn.deviate(refusedCapability, uri, methodRead, "is refused, although its capability is declared")
	case refusal.Code == mcp.RESOURCE_NOT_FOUND, refusal.Code == mcp.INVALID_PARAMS && s.modern(),
		slices.ContainsFunc(notFoundWords, func(words string) bool { return strings.Contains(message, words) }):
		s.checkNotFoundCode(uri, refusal)
		return fmt.Errorf("%w: %w; `mcpview ls` shows what the server has", ErrNotFound, err)
	}
	return err
}

func (s *session) checkNotFoundCode(uri string, refusal *RPCError) {
	want := mcp.RESOURCE_NOT_FOUND
	if s.modern() {
		want = mcp.INVALID_PARAMS
	}
	if refusal.Code != want {
		s.conn.deviate(wrongNotFound, uri, "a missing resource gives error", strconv.Itoa(refusal.Code), "instead of", strconv.Itoa(want))
	}
}

func sameContent(a, b *Reading) bool {
	return a != nil && b != nil && slices.EqualFunc(a.Parts, b.Parts, func(p, q Part) bool {
		return p.Data == q.Data && p.URI == q.URI && p.MIMEType == q.MIMEType && p.Blob == q.Blob && bytes.Equal(p.Meta, q.Meta)
	})
}
