package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mcpview/mcpview/client/internal/decode"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/transport"
	"github.com/mcpview/mcpview/client/wirelog"
)

// Negotiation finds the transport and the era that a server speaks. All of it is in this file.
//
// A URL gets up to three attempts. Each has a session of its own, so none can harm another. One starts when the one
// before has failed or has had headStart, and the first to succeed wins. A reconnection begins with what worked last,
// and a pinned transport or revision leaves out the rest. At a URL that ends in /sse, the third starts at once, but
// still cannot win before its turn.
//
//  1. Streamable HTTP, server/discover
//  2. Streamable HTTP, initialize
//  3. HTTP+SSE, negotiated as a channel
//
// A channel is a transport with one stream for everything: a command, HTTP+SSE or the embedded server. Both
// handshakes must share it. initialize goes first, because a modern server only refuses or ignores that, whereas a
// legacy one may exit or hang at server/discover.
//
//	State         What happens                          Next state
//	opening       the transport opens                   initializing; discovering if only the modern era is wanted
//	initializing  initialize is answered                connected; comparing if the server may be hiding skills
//	              it is refused                         discovering; failed if a revision is pinned
//	              it was read, and probeAfter passes    probing, unless a revision is pinned or skipProbe is set
//	discovering   server/discover is answered           connected
//	              it fails                              failed
//	probing       initialize is answered                verifying
//	              only server/discover is answered      connected
//	              the server exits                      restarting
//	              both are refused                      failed
//	verifying     a ping is answered within probeAfter  connected
//	              it is not                             restarting
//	comparing     server/discover offers skills         connected, in the modern era
//	              its refusal names the modern era      opening, with only the modern era wanted
//	              it gets any other answer, or a ping   connected
//	              nothing is answered                   restarting
//	restarting    skipProbe is set                      opening
//
// In any state, a timeout or a lost transport that the table does not name leads to failed.
type state func(*channelNegotiation) (next state)

const (
	headStart  = 600 * time.Millisecond
	probeAfter = time.Second
	// startupCheck is how often a server that has not read initialize yet is looked at.
	startupCheck = 100 * time.Millisecond
	// bothErasWait is how long initialize may follow the answer to server/discover. A server that answers both has
	// been initialized, and may hold us to the legacy era.
	bothErasWait = 200 * time.Millisecond
	// overtakenWait is how long the answer to server/discover may follow that to a ping which was sent after it.
	overtakenWait = 50 * time.Millisecond
)

// channelNegotiation is one run through the table.
type channelNegotiation struct {
	dialer *Dialer
	// lifetime bounds the session, and ctx only the negotiation.
	lifetime, ctx context.Context
	kind          transport.Kind
	open          transport.Opener

	// modernOnly is set when the modern era is pinned, or has been chosen.
	modernOnly bool

	session *Session
	// initialized and discovered deliver the outcome of each handshake. They are nil when none is awaited.
	initialized, discovered <-chan handshakeOutcome
	// err is the failure that best explains why there is no session.
	err error
}

type handshakeOutcome struct {
	identity *decode.Identity
	err      error
}

func (d *Dialer) negotiateChannel(
	lifetime, ctx context.Context, kind transport.Kind, open transport.Opener,
) (*Session, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	n := &channelNegotiation{dialer: d, lifetime: lifetime, ctx: ctx, kind: kind, open: open}
	n.modernOnly = d.options.Protocol == resource.ModernProtocol
	for next := state(opening); next != nil; {
		next = next(n)
	}
	return n.session, n.err
}

func (n *channelNegotiation) start(shake handshake) <-chan handshakeOutcome {
	outcome, s := make(chan handshakeOutcome, 1), n.session
	go func() {
		defer crash.Guard()
		identity, err := shake(s, n.ctx)
		outcome <- handshakeOutcome{identity, err}
	}()
	return outcome
}

// accept gives the session the identity from a handshake, or else keeps its error. It reports whether it succeeded.
func (n *channelNegotiation) accept(outcome handshakeOutcome) bool {
	if outcome.err != nil {
		n.err = likelierCause(n.err, outcome.err)
		return false
	}
	n.session.identity.Store(outcome.identity)
	return true
}

func opening(n *channelNegotiation) state {
	if n.kind == transport.Stdio {
		n.dialer.closing.Wait() // Two copies of a server could save over each other's work.
	}
	n.session, n.err = nil, n.ctx.Err()
	if n.err == nil {
		n.session, n.err = n.dialer.open(n.lifetime, n.kind, n.open)
	}
	switch {
	case n.err != nil:
		return nil
	case n.modernOnly:
		return discovering
	}
	return initializing
}

func initializing(n *channelNegotiation) state {
	n.initialized = n.start((*Session).initialize)
	pinned := n.dialer.options.Protocol != ""
	mayProbe := !pinned && !n.dialer.skipProbe.Load()
	ticker := time.NewTicker(startupCheck)
	defer ticker.Stop()
	for silent := time.Duration(0); silent < min(probeAfter, n.dialer.options.Timeout/2); {
		select {
		case outcome := <-n.initialized:
			switch accepted := n.accept(outcome); {
			case accepted && mayProbe && n.kind == transport.Stdio && mayHideSkills(outcome.identity):
				return comparing
			case accepted:
				return connected
			case pinned || IsLost(outcome.err) || errors.Is(outcome.err, resource.ErrTimeout):
				n.dialer.skipProbe.Store(false) // It may have been replaced by a modern server.
				return failed
			}
			return discovering
		case <-ticker.C:
			silent += startupCheck
			if !mayProbe || n.session.transport.Observe(time.Now()).NotListening || n.session.questions.askedWithin(0) {
				silent = 0
			}
		}
	}
	return probing
}

// mayHideSkills reports whether a legacy server is new enough to speak the modern era too, and to have skills there.
func mayHideSkills(id *decode.Identity) bool {
	return id.Protocol == legacyProtocols[len(legacyProtocols)-1] && id.Offers.Resources && !id.Offers.Skills
}

// comparing asks an initialized server about the modern era. The ping shows when it has ignored the question.
func comparing(n *channelNegotiation) state {
	n.dialer.skipProbe.Store(true)
	s, discovered := n.session, n.start((*Session).discover)
	var outcome handshakeOutcome
	select {
	case outcome = <-discovered:
	case <-time.After(bothErasWait):
		if s.checkAlive(methodPing, probeAfter) != nil {
			return restarting
		}
		select {
		case outcome = <-discovered: // The server was only slow.
		case <-time.After(overtakenWait):
			return connected
		}
	}
	refusal, refused := errors.AsType[*resource.RPCError](outcome.err)
	switch {
	case IsLost(outcome.err):
		return restarting
	case outcome.err == nil && outcome.identity.Offers.Skills:
		n.accept(outcome)
	case refused && refusal.Code == resource.CodeInvalidRequest &&
		strings.Contains(refusal.Message, resource.ModernProtocol):
		// Servers on the Python SDK keep to the era of their first message, and say so.
		n.modernOnly = true
		n.dialer.discard(s)
		return opening
	}
	return connected
}

func discovering(n *channelNegotiation) state {
	if n.accept(<-n.start((*Session).discover)) {
		return connected
	}
	return failed
}

func probing(n *channelNegotiation) state {
	n.dialer.skipProbe.Store(true) // If this attempt fails, the probe may be why.
	n.discovered = n.start((*Session).discover)
	var modern handshakeOutcome
	var onlyModern <-chan time.Time
	for n.initialized != nil || n.discovered != nil {
		select {
		case outcome := <-n.initialized:
			n.initialized = nil
			if n.accept(outcome) {
				return verifying
			}
			if errors.Is(outcome.err, resource.ErrTimeout) && modern.identity == nil {
				return failed
			}
		case modern = <-n.discovered:
			n.discovered = nil
			if modern.err == nil {
				onlyModern = time.After(bothErasWait)
			}
		case <-onlyModern:
			n.initialized = nil
		}
	}
	switch {
	case n.accept(modern):
		return connected
	case n.session.ctx.Err() != nil && !errors.Is(n.err, resource.ErrNeedsInput): // The user may have refused it.
		return restarting
	}
	return failed
}

func verifying(n *channelNegotiation) state {
	if n.session.checkAlive(methodPing, probeAfter) != nil {
		return restarting
	}
	return connected
}

func restarting(n *channelNegotiation) state {
	if n.ctx.Err() == nil {
		const text = "no sign of life after " + methodDiscover + "; starting again without it"
		n.dialer.options.Log.Write(wirelog.Entry{Kind: wirelog.Connection, Text: text})
	}
	n.dialer.discard(n.session)
	return opening
}

func connected(n *channelNegotiation) state {
	n.dialer.skipProbe.Store(!n.session.modern())
	n.err = nil
	return nil
}

func failed(n *channelNegotiation) state {
	if n.kind == transport.Stdio && errors.Is(n.err, resource.ErrTimeout) {
		output := n.session.transport.Observe(time.Time{}).Output
		n.err = fmt.Errorf("%w. It is running%s", n.err, transport.DescribeOutput(output))
	}
	n.dialer.discard(n.session)
	n.session = nil
	return nil
}

// attempt tries one transport and era at a URL, until its context ends.
type attempt func(context.Context) (*Session, error)

type attemptOutcome struct {
	session *Session
	err     error
}

// attempts lists what to try at a URL, in order.
func (d *Dialer) attempts(lifetime, negotiation context.Context) (list []attempt) {
	handshakes := []handshake{(*Session).discover, (*Session).initialize}
	switch pinned := d.options.Protocol; {
	case d.endpoint.Kind == transport.SSE:
		handshakes = nil
	case pinned == resource.ModernProtocol:
		handshakes = handshakes[:1]
	case pinned != "":
		handshakes = handshakes[1:]
	case d.lastWasLegacy:
		slices.Reverse(handshakes)
	}
	for _, shake := range handshakes {
		list = append(list, func(ctx context.Context) (*Session, error) {
			s, err := d.open(lifetime, transport.StreamableHTTP, d.endpoint.HTTP.Streamable)
			if err != nil {
				return nil, err
			}
			identity, err := shake(s, ctx)
			if err != nil {
				s.Close()
				return nil, err
			}
			s.identity.Store(identity)
			return s, nil
		})
	}
	sse := func(ctx context.Context) (*Session, error) {
		return d.negotiateChannel(lifetime, ctx, transport.SSE, d.endpoint.HTTP.SSE)
	}
	switch {
	case d.endpoint.Kind == transport.StreamableHTTP:
		return list
	case d.lastKind == transport.SSE:
		return slices.Insert(list, 0, sse)
	case d.lastKind == transport.Auto && len(list) > 0 && d.endpoint.HTTP.SuggestsSSE():
		return append(list, d.startEarly(negotiation, sse))
	}
	return append(list, sse)
}

// startEarly starts an attempt now, and returns one that waits for its outcome. So it keeps its place in the order of
// preference, but not its wait. If nobody has taken its session when ctx ends, that is closed.
func (d *Dialer) startEarly(ctx context.Context, try attempt) attempt {
	outcome := make(chan attemptOutcome)
	d.closing.Go(func() {
		defer crash.Guard()
		s, err := try(ctx)
		select {
		case outcome <- attemptOutcome{s, err}:
		case <-ctx.Done():
			if err == nil {
				s.Close()
			}
		}
	})
	return func(ctx context.Context) (*Session, error) {
		select {
		case o := <-outcome:
			return o.session, o.err
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (d *Dialer) negotiateURL(lifetime, ctx context.Context) (*Session, error) {
	ctx, cancel := context.WithCancel(ctx)
	waiting := d.attempts(lifetime, ctx)
	outcomes, running := make(chan attemptOutcome, len(waiting)), 0
	defer func() {
		cancel()
		d.closing.Go(func() {
			for range running {
				if late := <-outcomes; late.err == nil {
					late.session.Close()
				}
			}
		})
	}()

	var cause error
	for loginRefusals := 0; len(waiting) > 0 || running > 0; {
		var startNext <-chan time.Time
		if len(waiting) > 0 {
			go func(try attempt) {
				defer crash.Guard()
				s, err := try(ctx)
				outcomes <- attemptOutcome{s, err}
			}(waiting[0])
			waiting, running, startNext = waiting[1:], running+1, time.After(headStart)
		}
		select {
		case <-startNext:
		case o := <-outcomes:
			running--
			if errors.Is(o.err, resource.ErrNeedsLogin) {
				loginRefusals++ // One may be only how a legacy server treats server/discover.
			}
			if o.err == nil || transport.IsUnreachable(o.err) || loginRefusals == 2 {
				return o.session, o.err
			}
			cause = likelierCause(cause, o.err)
		}
	}
	if status := transport.Status(cause); status == http.StatusNotFound || status == http.StatusMethodNotAllowed {
		cause = fmt.Errorf("%w; no MCP server answers at this path, which often ends in /mcp or /sse", cause)
	}
	return nil, cause
}

// likelierCause chooses between the failures of two attempts. first may be nil, and wins a tie.
func likelierCause(first, second error) error {
	if first != nil && errorRank(second) > errorRank(first) {
		return second
	}
	return cmp.Or(first, second)
}

// errorRank is high for a failure that is probably the real reason, and low for one that is only a server's answer
// to a transport or era that it does not have.
func errorRank(err error) int {
	status := transport.Status(err)
	_, isRefusal := errors.AsType[*resource.RPCError](err)
	_, isProtocol := errors.AsType[*protocolError](err)
	wrongRequest := status == http.StatusBadRequest || status == http.StatusNotFound ||
		status == http.StatusMethodNotAllowed
	switch {
	case errors.Is(err, transport.ErrUnsafeAddress), errors.Is(err, transport.ErrUnknownEncoding),
		errors.Is(err, resource.ErrTooLarge), errors.Is(err, resource.ErrNeedsCertificate):
		return 8
	case errors.Is(err, resource.ErrNeedsLogin):
		return 7
	case isProtocol:
		return 6
	case isUnknownMethod(err), errors.Is(err, resource.ErrWrongTransport), wrongRequest && transport.WantsSession(err):
		return 0
	case isRefusal && status == 0:
		return 5
	case isRefusal && wrongRequest:
		return 3
	case errors.Is(err, transport.ErrNotMCP):
		return 2
	case wrongRequest:
		return 1
	}
	return 4
}
