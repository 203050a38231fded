package advice

import (
	"errors"
	"fmt"
	"testing"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/keys"
)

func TestAdviceNamesTheFlagOrTheUsersOwnKey(t *testing.T) {
	bindings := keys.Defaults()
	if err := bindings.Rebind(keys.ListAgain, []string{"f5"}); err != nil {
		t.Fatal(err)
	}
	for want, err := range map[string]error{
		"the reply is too large; raise --max-message": resource.ErrTooLarge,
		"not found; f5 lists what the server has now": resource.ErrNotFound,
		"no reply\nstarting\nif the server is only slow, raise --timeout": fmt.Errorf(
			"%w\nstarting", resource.ErrTimeout,
		),
		"something else": errors.New("something else"),
	} {
		if got := Add(err, bindings); got.Error() != want || !errors.Is(got, err) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
