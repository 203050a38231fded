package resource

import "context"

// ContentReader is a Server that has a cheaper read for those who want only content, as a search does.
type ContentReader interface {
	// ReadContent is Read, but the parts may lack a file's details and checksum.
	ReadContent(ctx context.Context, uri string) (Borrowed, error)
	// IsLocalFile reports whether a URI is worth giving to ReadTogether.
	IsLocalFile(uri string) bool
	// ReadTogether reads small local files in one request, and has a result for each URI. One without a Reading is
	// left to ReadContent.
	ReadTogether(ctx context.Context, uris []string) []Borrowed
}

// Borrowed is a Reading whose memory may be used again.
type Borrowed struct {
	*Reading
	// Release may be nil, and need not be called. After it, nothing may refer to the parts' Data, or to a piece of it.
	Release func()
}

// DirectReader is how a server in this process hands over content with no JSON, base64 or metadata.
type DirectReader interface {
	// Covers reports whether ReadDirectly is worth a try.
	Covers(uri string) bool
	// ReadDirectly reports false for whatever is unusual, and for every failure. An ordinary read then has the answer.
	ReadDirectly(uri string) (Borrowed, bool)
}

// DirectSession is the session of a client in this process. A server may give it a DirectReader as it is registered.
type DirectSession interface {
	UseDirectReader(DirectReader)
}
