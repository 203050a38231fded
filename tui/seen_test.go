package tui

import (
	"testing"
	"time"

	"github.com/mcpview/mcpview/client/mcptest"
)

func TestARowSeenBeforeIsMarkedAndCannotBeCopiedUntilItIsConfirmed(t *testing.T) {
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		server.Put("demo://r/a", "the old text")
		server.Put("demo://r/b", "another text")
		d := drive(t, server).wait("the old text").press("j").wait("another text")
		server.Put("demo://r/a", "the new text")
		answer := make(chan struct{})
		server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
			<-answer
			return r.Default()
		})
		d.press("k").wait("the old text", "◌ checking", "· checking")
		d.press("y").wait("has not confirmed this text")
		close(answer)
		d.wait("the new text", "● live").lacks("checking")

		server.Handle("resources/read", mcptest.Fail(&mcptest.Error{Code: -32603, Message: "no access"}))
		d.Pass(time.Second)
		d.press("j").wait("Cannot read it").lacks("another text")
	})
}
