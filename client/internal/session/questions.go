package session

import (
	"context"
	"fmt"
	"math"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/mcpview/mcpview/client/internal/decode"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/support/signal"
	"github.com/mcpview/mcpview/client/transport"
)

// A server can ask the user something. In the legacy era it sends a request of its own while ours waits. In the
// modern era it ends ours with input_required, and we send that again with the answers.

const (
	// maxInputRounds is how often a server may answer one request with input_required.
	maxInputRounds = 20
	// maxServerRequests bounds the requests of a server that are being answered at once.
	maxServerRequests = 64
	allReaders        = math.MaxInt32
)

// questions tracks what a server is waiting for from us.
type questions struct {
	serverRequests atomic.Int32
	// readers lets reads run side by side, or one of them alone by taking allReaders.
	readers *semaphore.Weighted

	mu sync.Mutex
	// open counts the questions that the user has yet to answer. The last one ended at answeredAt.
	open       int
	answeredAt time.Time
	// cancels has a way to withdraw each of the server's open requests, by its id.
	cancels map[string]context.CancelFunc
}

// questionMarks says what became of a legacy server's questions while a request was running. They may have been
// meant for another request that ran beside it.
type questionMarks struct{ asked, unanswered atomic.Bool }

// waitForUser stops the clocks of all calls until done is called.
func (q *questions) waitForUser() (done func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.open++
	return func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.open--
		q.answeredAt = time.Now()
	}
}

// askedWithin reports whether the server is waiting for the user, or was less than this long ago.
func (q *questions) askedWithin(recent time.Duration) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.open > 0 || time.Since(q.answeredAt) < recent
}

// begin is waitForUser for a request that the server may cancel by its id.
func (q *questions) begin(ctx context.Context, id string) (_ context.Context, done func()) {
	ctx, cancel := context.WithCancel(ctx)
	answered := q.waitForUser()
	q.mu.Lock()
	defer q.mu.Unlock()
	q.cancels[id] = cancel
	return ctx, func() {
		cancel()
		answered()
		q.mu.Lock()
		defer q.mu.Unlock()
		delete(q.cancels, id)
	}
}

func (q *questions) cancel(id string) (found bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	cancel, found := q.cancels[id]
	if found {
		cancel()
	}
	return found
}

// receiveRequest answers a request of a legacy server, in the background.
func (s *Session) receiveRequest(m decode.Message) {
	asked := time.Now()
	s.logReceived(m)
	if s.questions.serverRequests.Add(1) > maxServerRequests {
		s.questions.serverRequests.Add(-1)
		return
	}
	ctx, done := s.ctx, func() {}
	var askers []*call
	if m.Method == methodElicit {
		// A question does not say which call it belongs to, but usually only one is running that could ask.
		askers = s.running((*call).isToolCall)
		if len(askers) == 0 {
			askers = s.running(func(c *call) bool { return c.method == methodRead || c.method == methodPrompt })
		}
		if len(askers) == 1 {
			ctx = askers[0].ctx
		}
		// This is not left to the goroutine, since the next message may cancel the question.
		ctx, done = s.questions.begin(ctx, m.ID.Word())
	}
	go func() {
		defer crash.Guard()
		defer s.questions.serverRequests.Add(-1)
		defer done()
		reply := lenient.Object{}.With("id", lenient.Value(m.ID.JSON()))
		switch m.Method {
		case methodPing:
			reply = reply.With("result", `{}`)
		case methodRoots:
			reply = reply.With("result", s.options.rootsResult())
		case methodElicit:
			answer, err := s.elicit(ctx, m.Params)
			if err != nil {
				answer = `{"action":"cancel"}`
			}
			if ctx.Err() == nil {
				tellAskers(askers, err)
			}
			reply = reply.With("result", answer)
		default:
			// A server often passes this error on as its own, so it says whose lack it is.
			message := lenient.Quote(fmt.Sprintf("%s %.100s", resource.UnsupportedByClient, m.Method))
			reply = reply.With("error", lenient.Object{}.With("code", `-32601`).With("message", message).Value())
		}
		<-s.opened
		if s.ctx.Err() == nil {
			s.logAnswer(m, reply, asked)
			s.post(s.ctx, transport.Outgoing{Body: encodeMessage(reply), Protocol: s.protocol()})
		}
	}()
}

// tellAskers gives the outcome of a question to the calls that it may have come from.
func tellAskers(askers []*call, err error) {
	for _, c := range askers {
		if c.marks != nil {
			c.marks.asked.Store(true)
			c.marks.unanswered.CompareAndSwap(false, err != nil && len(askers) > 1)
		}
	}
	if err != nil && len(askers) == 1 {
		askers[0].fail(err)
	}
}

// exchangeRead is exchangeWithInput for a read. If a question went unanswered while several ran, each is repeated
// alone. That shows whose question it was, so that what a server sends without an answer never passes for the content.
func (s *Session) exchangeRead(ctx context.Context, uri string) (result decode.Result, asked bool, err error) {
	for _, share := range []int64{1, allReaders} {
		if err := s.questions.readers.Acquire(ctx, share); err != nil {
			return decode.Result{}, false, err
		}
		marks := &questionMarks{}
		result, asked, err = s.exchangeWithInput(ctx, request{
			method: methodRead, params: param("uri", uri), marks: marks,
		})
		s.questions.readers.Release(share)
		asked = asked || marks.asked.Load()
		if !marks.unanswered.Load() {
			break
		}
	}
	return result, asked, err
}

// awaitStream waits for the stream on which a legacy server may send its requests, which it drops while there is none.
// Only the first opening is waited for, so that no read waits out the pause after a later break.
func (s *Session) awaitStream(ctx context.Context) {
	if s.streamTried.Load() {
		return
	}
	s.transport.Stream(ctx)
	if ctx.Err() == nil {
		s.streamTried.Store(true)
	}
}

// exchangeWithInput repeats a request until the server has the input that it asks for. asked reports whether that
// took more than one round or, if it failed, would have.
func (s *Session) exchangeWithInput(ctx context.Context, req request) (result decode.Result, asked bool, err error) {
	s.awaitStream(ctx)
	params := req.params
	for round := 0; ; round++ {
		result, err = s.exchange(ctx, req)
		switch {
		case err != nil:
			return result, round > 0, err
		case !result.NeedsInput():
			return result, round > 0, nil
		case round == maxInputRounds:
			const format = "%w again and again; gave up after %d rounds"
			return result, true, fmt.Errorf(format, resource.ErrNeedsInput, maxInputRounds)
		}
		answers, err := s.answerAll(ctx, result.Get("inputRequests"))
		if err != nil {
			return result, true, err
		}
		// The state goes back as it came, even if it is empty or not a string.
		req.params = params.With("requestState", lenient.Value(result.Get("requestState").JSON()))
		if len(answers) > 0 {
			req.params = req.params.With("inputResponses", answers.Value())
		} else { // The server only needs time.
			signal.Sleep(ctx, time.Duration(round)*50*time.Millisecond)
		}
	}
}

// answerAll asks the questions of one round in their order. It asks none if one cannot be answered.
func (s *Session) answerAll(ctx context.Context, requests lenient.Value) (answers lenient.Object, err error) {
	for _, question := range requests.Members() {
		if method := question.Get("method").String(); method != methodElicit && method != methodRoots {
			return nil, fmt.Errorf("%w (%.100s), which mcpview cannot give", resource.ErrNeedsInput, method)
		}
	}
	for key, question := range requests.Members() {
		answer := s.options.rootsResult()
		if question.Get("method").String() == methodElicit {
			answer, err = s.elicit(ctx, question.Get("params"))
			if err != nil {
				return nil, err
			}
		}
		answers = answers.With(key, answer)
	}
	return answers, nil
}

// elicit asks the user, and returns the result for the server. A field left out gets its default.
func (s *Session) elicit(ctx context.Context, params lenient.Value) (lenient.Value, error) {
	schema := params.Get("requestedSchema")
	question := resource.InputRequest{
		Server: s.options.Log.Server, Message: params.Get("message").String(), URL: params.Get("url").String(),
		Schema: schema.JSON(),
	}
	if s.options.Input == nil {
		text := strings.TrimSpace(question.Message + " " + question.URL)
		return "", fmt.Errorf("%w (%.1000q), and %w", resource.ErrNeedsInput, text, resource.ErrNobodyToAsk)
	}
	response, err := s.options.Input(ctx, question)
	if err != nil {
		return "", fmt.Errorf("%w: %w", resource.ErrNeedsInput, err)
	}
	result := param("action", response.Action)
	if response.Action != "accept" || question.URL != "" {
		return result.Value(), nil
	}
	var content lenient.Object
	for name, property := range schema.Get("properties").Members() {
		content = content.With(name, lenient.Value(property.Get("default").JSON()))
	}
	for name, value := range lenient.Value(response.Content).Members() {
		content = content.With(name, oneLine(value))
	}
	return result.With("content", content.Value()).Value(), nil
}

// oneLine compacts JSON from the user, since a line break would end a message on stdio.
func oneLine(value lenient.Value) lenient.Value {
	if value.Absent() {
		return value
	}
	return lenient.Value(value.JSON())
}
