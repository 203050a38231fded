package child

import (
	"context"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/signal"
)

const (
	// quietTime is how long the terminal must be quiet before its text is taken to be whole.
	quietTime = 50 * time.Millisecond
	// maxText is how much of the end of that text is kept.
	maxText = 4096

	keyEnter, keyInterrupt, keyEndOfInput = "\r", "\x03", "\x04"
)

// User shows what a command writes on its terminal, and answers it.
// The text is the command's, so it is not safe to print.
type User interface {
	// Tell shows text that needs no answer. It does not wait.
	Tell(text string)
	// Ask waits for a line. The text may be empty. An error is a refusal, unless ctx has ended.
	Ask(ctx context.Context, text string, secret bool) (string, error)
}

// terminal is a pseudo-terminal that is the command's /dev/tty. A nil one does nothing.
type terminal struct {
	// master is this program's end, and device is the command's.
	master, device *os.File
	endLeader      func()
	readable       func(text string) string
	// wake is signalled when there is a reason to look for a question.
	wake signal.Signal
	// stopping ends when no more questions are put to the user.
	stopping context.Context
	stop     context.CancelFunc

	mu sync.Mutex
	// text is what the command has written and the user has not dealt with.
	text      string
	writtenAt time.Time
	// lastAnswer comes back as the terminal's echo.
	lastAnswer string
	// requestedAt and repliedAt are when the command last got input and gave output, on its pipes.
	requestedAt, repliedAt time.Time
}

func newTerminal(master, device *os.File) *terminal {
	t := &terminal{master: master, device: device, wake: signal.New()}
	t.stopping, t.stop = context.WithCancel(context.Background())
	go t.read()
	return t
}

func (t *terminal) read() {
	defer crash.Guard()
	buffer := make([]byte, maxText)
	for {
		n, err := t.master.Read(buffer)
		if err != nil {
			return
		}
		t.update(func() {
			text := t.text + string(buffer[:n])
			t.text, t.writtenAt = text[max(0, len(text)-maxText):], time.Now()
		})
	}
}

// update changes the state, and has Relay look at it.
func (t *terminal) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	t.wake.Notify()
}

// Requested notes that the command was sent a message. Until it replies, it is watched for a read of its terminal.
func (p *Process) Requested() {
	if t := p.terminal; t != nil {
		t.update(func() { t.requestedAt = time.Now() })
	}
}

// Replied notes that the command gave output, and so is not held up by what it wrote on its terminal.
func (p *Process) Replied() {
	if t := p.terminal; t != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.repliedAt = time.Now()
	}
}

// activity is what a command is doing with its terminal.
type activity struct {
	text   string
	secret bool
	// quiet is false while more text may be on its way.
	quiet  bool
	asking bool
	// busy is set while the command has yet to reply to a request.
	busy bool
}

// currentActivity tells a question from other text. Not every way of waiting for input can
// be seen, so an open line, or text with the echo off, counts as one too.
func (t *terminal) currentActivity() activity {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := activity{
		secret: t.hidesInput(),
		quiet:  time.Since(t.writtenAt) >= quietTime,
		busy:   t.requestedAt.After(t.repliedAt),
	}
	text := t.text
	if text != "" {
		text = strings.TrimPrefix(t.readable(text), t.lastAnswer+"\n")
	}
	now.text = strings.TrimSpace(text)
	looksLikePrompt := now.text != "" && (now.secret || !strings.HasSuffix(text, "\n"))
	now.asking = t.isBeingRead() || looksLikePrompt && t.writtenAt.After(t.repliedAt)
	if now.quiet && !now.asking && t.text != "" {
		t.text, t.lastAnswer = "", ""
	}
	return now
}

// Relay passes what the command writes on its terminal to user, and the
// answers back, until Stop. It returns at once if the command has no terminal.
func (p *Process) Relay(user User) {
	t := p.terminal
	if t == nil {
		return
	}
	for again := false; ; {
		if !again {
			select {
			case <-t.wake:
			case <-t.stopping.Done():
			}
		}
		if !signal.Sleep(t.stopping, quietTime) {
			return
		}
		now := t.currentActivity()
		again = now.busy || now.asking || !now.quiet
		switch {
		case !now.quiet:
		case now.asking:
			t.ask(user, now)
		case now.text != "":
			user.Tell(now.text)
		}
	}
}

// ask withdraws the question if the command changes it or goes on without an answer.
func (t *terminal) ask(user User, question activity) {
	ctx, withdraw := context.WithCancel(t.stopping)
	defer withdraw()
	go func() {
		defer crash.Guard()
		defer withdraw()
		for signal.Sleep(ctx, quietTime) {
			now := t.currentActivity()
			if !now.asking || now.text != question.text || now.secret != question.secret {
				return
			}
		}
	}()
	answer, err := user.Ask(ctx, question.text, question.secret)
	switch {
	case ctx.Err() != nil:
	case err != nil:
		t.refuse()
	default:
		t.press(answer, keyEnter)
	}
}

// press types text and a key.
func (t *terminal) press(text, key string) {
	t.update(func() { t.text, t.lastAnswer, t.writtenAt = "", text, time.Now() })
	_ = t.master.SetWriteDeadline(time.Now().Add(time.Second)) // nothing may be reading
	_, _ = t.master.WriteString(text + key)
}

// refuse interrupts a command that is still starting, since ssh would try an
// empty password. One that is serving may have work to lose, so it only gets no input.
func (t *terminal) refuse() {
	t.mu.Lock()
	key := keyEndOfInput
	if t.repliedAt.IsZero() {
		key = keyInterrupt
	}
	t.mu.Unlock()
	t.press("", key)
}

// refuseQuestions ends Relay. A command that waits for an answer would not notice the end of its input.
func (t *terminal) refuseQuestions() {
	if t == nil {
		return
	}
	asking := t.currentActivity().asking
	t.stop()
	if asking {
		t.refuse()
	}
}

func (t *terminal) close() {
	if t == nil {
		return
	}
	t.stop()
	t.endLeader()
	closeAll(t.master, t.device)
}
