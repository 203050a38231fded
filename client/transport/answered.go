package transport

import (
	"context"

	"github.com/mcpview/mcpview/client/transport/frame"
)

// AnsweredBy gives answer the first say on each request. It returns the reply, or "" to let the request pass.
func AnsweredBy(answer func(ctx context.Context, request []byte) string, open Opener) Opener {
	return func(ctx context.Context, to Receiver) (Transport, error) {
		next, err := open(ctx, to)
		if err != nil {
			return nil, err
		}
		return answered{Transport: next, answer: answer, to: to}, nil
	}
}

type answered struct {
	Transport
	answer func(context.Context, []byte) string
	to     Receiver
}

func (t answered) Send(ctx context.Context, message Outgoing) error {
	reply := t.answer(ctx, message.Body)
	if reply == "" {
		return t.Transport.Send(ctx, message)
	}
	t.to.Receive(Incoming{Object: frame.Object{Text: reply}, ReplyTo: message.ID})
	return nil
}
