package gateway_test

import (
	"context"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver/internal/servertest"
)

const githubToken = "ghp_" + "R8x2Kq7Lm4Zt9Vb1Nc6Hd3Jw5Fy0Gs8PaUe2"

func named(t *testing.T, name string, target client.Target) *client.Conn {
	target.Name = name
	return servertest.Connect(t, target)
}

// listed gives what a listing has, and its gap.
func listed(ctx context.Context, f *servertest.Fixture) (uris, problem string) {
	entries, _, err := f.Server.List(ctx, "")
	var all []string
	for _, entry := range entries {
		all = append(all, entry.URI)
	}
	if err != nil {
		problem = err.Error()
	}
	return strings.Join(all, " "), problem
}

func wantListed(t *testing.T, f *servertest.Fixture, want string) {
	t.Helper()
	if got, _ := listed(t.Context(), f); got != want {
		t.Errorf("listed %q, want %q", got, want)
	}
}

func awaitListed(t *testing.T, f *servertest.Fixture, want string) {
	t.Helper()
	servertest.Eventually(t, "the listing "+want, func() bool {
		got, _ := listed(t.Context(), f)
		return got == want
	})
}

func wantText(t *testing.T, f *servertest.Fixture, uri, want string) {
	t.Helper()
	if got := f.Part(uri).Data; got != want {
		t.Errorf("%s is %q, want %q", uri, got, want)
	}
}

func metaOf(f *servertest.Fixture, uri string) resource.Meta {
	return resource.ParseMeta(f.Part(uri).Meta)
}
