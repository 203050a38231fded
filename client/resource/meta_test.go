package resource

import (
	"errors"
	"fmt"
	"testing"

	"github.com/mcpview/mcpview/client/support/lenient"
)

func TestAKeyOfTheWrongTypeSpoilsNoOther(t *testing.T) {
	meta := ParseMeta([]byte(`{"mcpview/tags":7,"other":{},"mcpview/schema":null,"mcpview/next":"a://2"}`))
	if meta.Next != "a://2" || meta.Schema != nil || meta.Tags != nil {
		t.Errorf("got %+v", meta)
	}
}

func TestAResourceKeepsItsFieldsBesideItsMeta(t *testing.T) {
	listed := Resource{URI: "a://1", Name: "one", Size: UnknownSize}.WithMeta(Meta{Schema: []byte(`{"b":1,"a":2}`)})
	if want := `{"uri":"a://1","name":"one","_meta":{"mcpview/schema":{"b":1,"a":2}}}`; listed.JSON() != want {
		t.Errorf("got %s, want %s", listed.JSON(), want)
	}
}

func TestARefusalArrivesAsItsOwnKindOnly(t *testing.T) {
	for _, sent := range refusals {
		refusal := RefusalFor(fmt.Errorf("%w: with a detail", sent.kind))
		data := lenient.Object{}.With("reason", lenient.Quote(refusal.Reason))
		arrived := &RPCError{Code: refusal.Code, Data: data.AppendTo(nil)}
		for _, other := range refusals {
			if got := errors.Is(arrived, other.kind); got != (other == sent) {
				t.Errorf("%s is %s: %v", sent.Reason, other.Reason, got)
			}
		}
	}
	if errors.Is(&RPCError{Code: 413, Data: []byte(`{"reason":"too-large"}`)}, ErrFileTooLarge) {
		t.Error("another server's reason was taken for ours")
	}
}
