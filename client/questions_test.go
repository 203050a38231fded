package client_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
)

const askingURI = "demo://asks"

// askDuringReads makes every read slow, and one of them ask a question and then ignore the answer.
func askDuringReads(server *mcptest.Server) {
	server.Put(askingURI, "made up without an answer")
	server.Put(hello, "hi")
	server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
		time.Sleep(time.Second)
		if r.Params.URI == askingURI {
			_, _ = r.Ask("elicitation/create", mcptest.Object{"message": "Which ship?"})
		}
		time.Sleep(time.Second)
		return r.Default()
	})
}

func TestUnansweredQuestionFailsOnlyItsOwnRead(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.HTTP, func(t *testing.T, server *mcptest.Server) {
		askDuringReads(server)
		conn := server.Connect(client.Options{})
		var other sync.WaitGroup
		other.Go(func() {
			reading, err := conn.Read(t.Context(), hello)
			if err != nil || textOf(reading) != "hi" {
				t.Errorf("the other read got %v, %v", reading, err)
			}
		})
		_, err := conn.Read(t.Context(), askingURI)
		other.Wait()
		wantError(t, err, resource.ErrNeedsInput, "Which ship?")
		time.Sleep(time.Minute) // The server's handler ends.
	})
}

func TestReadThatAsksIsNotPolled(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.HTTP, func(t *testing.T, server *mcptest.Server) {
		server.Configure(func(s *mcptest.Settings) { s.Capabilities = `{"resources":{}}` })
		askDuringReads(server)
		var questions atomic.Int32
		accept := func(context.Context, resource.InputRequest) (resource.InputResponse, error) {
			questions.Add(1)
			return resource.InputResponse{Action: "accept"}, nil
		}
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
		defer cancel()
		for update := range server.Connect(client.Options{Input: accept}).Follow(
			ctx, askingURI, resource.FollowOptions{},
		) {
			wantEqual(t, update.Err, nil)
		}
		wantEqual(t, questions.Load(), 1)
	})
}
