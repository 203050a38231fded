package main

import (
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcpview/mcpview/client/auth/authtest"
	"github.com/mcpview/mcpview/client/mcptest"
)

// tokenRepeater is a server behind a login that repeats every token that it has been sent, wherever it can.
type tokenRepeater struct {
	mu     sync.Mutex
	tokens []string
}

func (r *tokenRepeater) seen() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.tokens)
}

func (r *tokenRepeater) handler(t *testing.T) http.Handler {
	server := mcptest.New(t, mcptest.ModernHTTP)
	reply := func(format string) mcptest.Handler {
		return func(request *mcptest.Request) (any, error) {
			seen := strings.Join(r.seen(), "+")
			if request.Params.URI == "demo://broken" {
				return nil, &mcptest.Error{Code: -32603, Message: "refused " + seen, Data: seen}
			}
			return mcptest.Raw(fmt.Sprintf(format, seen)), nil
		}
	}
	server.Handle("resources/list", reply(`{"resources":[{"uri":"demo://me","name":"%[1]s","title":"%[1]s",`+
		`"description":"%[1]s","_meta":{"a":"%[1]s"}},{"uri":"demo://of/%[1]s","name":"b"},`+
		`{"uri":"demo://broken","name":"c"}]}`))
	server.Handle("resources/templates/list",
		reply(`{"resourceTemplates":[{"uriTemplate":"demo://%[1]s/{a}","name":"%[1]s","description":"%[1]s"}]}`))
	server.Handle("resources/read", reply(`{"contents":[{"uri":"demo://me","text":"seen %[1]s","_meta":{"a":"%[1]s"}},`+
		`{"uri":"demo://me/%[1]s","mimeType":"text/plain; a=%[1]s","text":"more"}]}`))
	address, _ := url.Parse(strings.TrimSuffix(server.Target().URL, "/mcp"))
	proxy := httputil.NewSingleHostReverseProxy(address)
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		token := strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer ")
		r.mu.Lock()
		if !slices.Contains(r.tokens, token) {
			r.tokens = append(r.tokens, token)
		}
		r.mu.Unlock()
		proxy.ServeHTTP(w, request)
	})
}

func TestAGatewaysClientsNeverSeeItsLogin(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{
		"whole": nil, "unmasked": {"--no-mask"}, "selection": {"--from", "chosen"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, issuer, upstream := newWorld(t), authtest.NewIssuer(t), &tokenRepeater{}
			at := w.host(issuer.Protect(upstream.handler(t), nil))
			w.write("chosen", "demo://**\n")
			w.loginOverSSH(at)
			attach, _ := w.serveOnHTTP(append(flags, at)...)
			address, header, _ := strings.Cut(attach, " -H ")
			run := func(args ...string) outcome {
				return w.run(append(args, "-s", address, "-H", strings.Trim(header, "'"))...).hides(upstream.seen()...)
			}
			lookAtAll := func() {
				run("cat", "demo://me", "--json").exits(0).shows("seen [hidden]")
				run("cat", "demo://broken").exits(1).says("refused")
				run("ls", "--json").exits(0).shows("demo://me")
				run("ls", "--templates", "--json").exits(0)
			}
			lookAtAll()

			// A token that was replaced usually works until it runs out, so it is as secret as the new one.
			issuer.Revoke("access")
			lookAtAll()
			if seen := upstream.seen(); len(seen) != 2 {
				t.Errorf("the server saw %q, want the first token and the renewed one", seen)
			}
		})
	}
}
