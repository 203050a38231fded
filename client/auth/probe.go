package auth

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/go-json-experiment/json"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/support/atomicfile"
)

// findRefusal gets the challenge for a session that has met none. It is nil if the server refuses nothing.
func (s *Session) findRefusal(ctx context.Context) (*challenge, error) {
	refusal, err := s.probe(ctx)
	if err != nil || refusal != nil {
		return refusal, err
	}
	// Some servers refuse only a read or a tool call, which a login must not repeat.
	return s.store.lastRefusal(), nil
}

// probe connects and lists as a command does, with no token, until the server refuses.
func (s *Session) probe(ctx context.Context) (*challenge, error) {
	listing, stop := context.WithTimeout(ctx, requestTimeout)
	defer stop()
	watcher := &refusalWatcher{stop: stop}
	target := client.Target{
		Name: s.server.Host, URL: s.options.ServerURL, Header: s.options.Header, TLS: s.options.TLS, Auth: watcher,
	}
	conn := client.Connect(target, client.Options{})
	defer conn.Close()
	err := conn.Ready(listing)
	if err == nil {
		askForFirstPage(conn.Resources(listing))
		askForFirstPage(conn.Tools(listing))
		askForFirstPage(conn.Prompts(listing))
	}
	if watcher.answered.Load() {
		return watcher.refusal.Load(), context.Cause(ctx)
	}
	return nil, err
}

func askForFirstPage[T any](pages iter.Seq2[[]T, error]) {
	for range pages {
		break
	}
}

// refusalWatcher is a client.Authorizer that has no credentials, and keeps the first challenge.
type refusalWatcher struct {
	next     http.RoundTripper
	stop     func()
	answered atomic.Bool
	refusal  atomic.Pointer[challenge]
}

func (w *refusalWatcher) Login(context.Context, client.LoginPrompt) error {
	return errors.ErrUnsupported
}

func (w *refusalWatcher) Wrap(next http.RoundTripper) http.RoundTripper {
	w.next = next
	return w
}

func (w *refusalWatcher) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := w.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	w.answered.Store(true)
	if refusal := challengeOf(response); refusal != nil {
		w.refusal.CompareAndSwap(nil, refusal)
		w.stop()
	}
	return response, nil
}

// refusalFile holds the last challenge to a request without a token, for a login in another process.
type refusalFile struct {
	MetadataURL string   `json:"resourceMetadata,omitempty"`
	Scopes      []string `json:"scopes,omitempty"`
}

func (s *store) refusalPath() string { return filepath.Join(filepath.Dir(s.path), s.id+".challenge") }

// saveRefusal reports no failure: the request's own is the one that matters, and a login probes first.
func (s *store) saveRefusal(refusal *challenge) {
	data, err := json.Marshal(refusalFile{refusal.metadataURL, refusal.scopes})
	if err != nil || s.pathErr != nil {
		return
	}
	if old, _ := os.ReadFile(s.refusalPath()); !bytes.Equal(old, data) {
		_ = os.MkdirAll(filepath.Dir(s.path), 0o700)
		_ = atomicfile.Write(s.refusalPath(), data, 0o600)
	}
}

func (s *store) lastRefusal() *challenge {
	var file refusalFile
	if data, err := os.ReadFile(s.refusalPath()); err != nil || decode(data, &file) != nil {
		return nil
	}
	return &challenge{metadataURL: file.MetadataURL, scopes: file.Scopes}
}
