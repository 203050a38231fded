package session

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/internal/decode"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/support/signal"
)

// A server may answer a tool call with a task, which is then polled until it ends.
//
// In the legacy era we ask for one when the tool requires it. Its result comes from tasks/result, which also carries
// its questions. In the modern era the server decides, and tasks/get has both the result and the questions.

const (
	methodTaskGet    = "tasks/get"
	methodTaskResult = "tasks/result"
	methodTaskUpdate = "tasks/update"
	methodTaskCancel = "tasks/cancel"
)

// taskRun follows one task.
type taskRun struct {
	session    *Session
	id         string
	onProgress func(resource.Progress)
	// answered has the keys of the questions that have been put to the user. They may be listed again.
	answered map[string]bool
	// deadline bounds the task as progress does a plain call. A question moves it.
	deadline time.Time
}

// awaitTask returns the result of the call that made a task. If it gives up, it cancels the task.
func (s *Session) awaitTask(
	ctx context.Context, task decode.Task, onProgress func(resource.Progress),
) (decode.Result, error) {
	run := &taskRun{session: s, id: task.ID, onProgress: onProgress, answered: map[string]bool{}}
	run.restartClock()
	result, ended, err := run.poll(ctx, task)
	if !ended && s.ctx.Err() == nil {
		s.dialer.pendingCancels.start(func() { _, _ = run.ask(s.ctx, methodTaskCancel, nil) })
	}
	return result, err
}

func (t *taskRun) limit() time.Duration { return maxProgressTimeouts * t.session.options.Timeout }
func (t *taskRun) restartClock()        { t.deadline = time.Now().Add(t.limit()) }

func (t *taskRun) ask(ctx context.Context, method string, more lenient.Object) (decode.Result, error) {
	req := request{method: method, params: append(param("taskId", t.id), more...)}
	if name, ok := mcp.EncodeHeaderValue(t.id); ok && t.session.modern() {
		req.header = map[string]string{mcp.HeaderName: name} // It leads a gateway to the replica that has the task.
	}
	if method == methodTaskResult {
		req.timeout = t.limit() // It is answered only when the task ends.
	}
	return t.session.exchange(ctx, req)
}

// poll reports whether the task has ended on the server, well or not.
func (t *taskRun) poll(ctx context.Context, task decode.Task) (result decode.Result, ended bool, err error) {
	for isFirst := true; ; isFirst = false {
		t.onProgress(resource.Progress{Message: cmp.Or(task.Message, task.Status)})
		switch {
		case task.Status == "cancelled":
			return result, true, fmt.Errorf("its task was cancelled: %s", cmp.Or(task.Message, "no reason is given"))
		case !t.session.modern() && task.Status != "working":
			result, err = t.ask(ctx, methodTaskResult, nil)
			return result, err == nil || task.Status == "failed", err
		case task.Result.Raw != "":
			return task.Result, true, nil
		case task.Err != nil:
			return result, true, task.Err
		case task.Status == "input_required":
			err = t.answer(ctx, task.Questions)
		case task.Status != "working" && !isFirst: // The first state need not have the result.
			return result, true, fmt.Errorf("its task is %.50q, and has no result: %s", task.Status, task.Message)
		}
		if err == nil && !time.Now().Before(t.deadline) {
			err = fmt.Errorf("%w in %v: its task is still running", resource.ErrTimeout, t.limit())
		}
		if err == nil {
			signal.Sleep(ctx, min(task.PollInterval, time.Until(t.deadline)))
			result, err = t.ask(ctx, methodTaskGet, nil)
		}
		if err != nil {
			return result, false, err
		}
		task = decode.ParseTask(result.Raw)
	}
}

func (t *taskRun) answer(ctx context.Context, questions lenient.Value) error {
	var fresh lenient.Object
	for key, question := range questions.Members() {
		if !t.answered[key] {
			t.answered[key], fresh = true, fresh.With(key, question)
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	answers, err := t.session.answerAll(ctx, fresh.Value())
	if err != nil {
		return err
	}
	t.restartClock()
	_, err = t.ask(ctx, methodTaskUpdate, lenient.Object{}.With("inputResponses", answers.Value()))
	return err
}
