package embeddedserver

import (
	"context"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpview/mcpview/client/resource"
)

// QuickReader is a Provider that can read a resource faster if no metadata is wanted.
type QuickReader interface {
	// ReadQuickly is Read without Meta. It reports false for whatever Read must decide, and for every failure.
	// release is that of a resource.Borrowed.
	ReadQuickly(uri string) (content Content, release func(), ok bool)
}

// offerDirectReads lets a client in this process read from the QuickReaders, unless reads are masked or recorded.
func (s *Server) offerDirectReads(hooks *server.Hooks) {
	if s.options.Mask || s.options.AccessLog != nil || s.options.OnRead != nil {
		return
	}
	hooks.AddOnRegisterSession(func(_ context.Context, session server.ClientSession) {
		if direct, ok := session.(resource.DirectSession); ok {
			direct.UseDirectReader(directReader{s})
		}
	})
}

type directReader struct{ server *Server }

func (d directReader) Covers(uri string) bool {
	_, isQuick := d.server.providerOf(uri).(QuickReader)
	return isQuick
}

func (d directReader) ReadDirectly(uri string) (resource.Borrowed, bool) {
	provider, isQuick := d.server.providerOf(uri).(QuickReader)
	if !isQuick {
		return resource.Borrowed{}, false
	}
	content, release, ok := provider.ReadQuickly(uri)
	content.URI = uri
	reading := &resource.Reading{Parts: []resource.Part{content.asPart()}, At: time.Now()}
	return resource.Borrowed{Reading: reading, Release: release}, ok
}
