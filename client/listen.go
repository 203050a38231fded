package client

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// listen runs a modern feed until it ends.
func (s *session) listen(f *feed, topics []topic, accept func(map[topic]Liveness)) {
	filter := map[string]jsontext.Value{}
	var uris []string
	for _, t := range topics {
		if t.list != "" {
			filter[t.list+"ListChanged"] = jsontext.Value("true")
		} else {
			uris = append(uris, t.uri)
		}
	}
	if uris != nil {
		filter[filterURIs] = encode(uris)
	}
	_, err := s.askRaw(f.ctx, request{method: methodListen, params: members{{"notifications", lenient.Value(encode(filter))}}, timeout: s.conn.options.Timeout, acknowledged: func(granted lenient.Value) {
		accept(grantedTopics(topics, granted))
	}})
	if f.ctx.Err() != nil && s.kind != StreamableHTTP {
		sleep(s.ctx, cancelSettling)
	}
	if isUnknownMethod(err) {
		s.conn.deviate(refusedCapability, topics[0].uri, methodListen, "is refused, although notifications are declared")
	}
	if acknowledged := isClosed(f.ready); acknowledged && len(f.accepted) > 0 || !acknowledged && isPassing(err) {
		return // its followers will listen again
	}
	accept(nil)
	<-f.ctx.Done()
}

func (f *feeds) noteWithdrawn(c *call) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if c.filter().Get(filterURIs) != "" {
		f.withdrawn = append(f.withdrawn[max(0, len(f.withdrawn)-maxListens):], c.id)
	}
}

// lateReply looks out for an answer to a cancelled listen. The servers that
// send one, those on the official Go SDK, also forget at that moment which
// lists the channel's other listens asked for, so these are opened again.
func (f *feeds) lateReply(id lenient.Value) {
	number, _ := id.Number()
	f.mu.Lock()
	defer f.mu.Unlock()
	if !slices.Contains(f.withdrawn, int64(number)) {
		return
	}
	for _, list := range []topic{resourcesTopic, toolsTopic, promptsTopic} {
		if h := f.held[list]; h != nil {
			h.feed.stop()
		}
	}
}

func grantedTopics(asked []topic, granted lenient.Value) map[topic]Liveness {
	keys := map[string]bool{}
	for uri := range granted.Get(filterURIs).Elements() {
		keys[watchKey(uri.String())] = true
	}
	accepted := map[topic]Liveness{}
	for _, t := range asked {
		if granted.Absent() || t.list == "" && keys[watchKey(t.uri)] || t.list != "" && granted.Get(t.list+"ListChanged").True() {
			accepted[t] = Live
		}
	}
	return accepted
}

func sameFilter(granted, asked lenient.Value) bool {
	for name, value := range asked.Members() {
		if !granted.Absent() && !slices.Equal(words(granted.Get(name)), words(value)) || granted.IsObject() && granted.Get(name) == "" {
			return false
		}
	}
	return true
}
