package hosttools

import (
	"testing"

	"github.com/mcpview/mcpview/client/hostlimits"
)

func TestAPageLeavesATenthOfEveryHostsLimitFree(t *testing.T) {
	ours := map[hostlimits.Unit]int{
		hostlimits.Tokens: maxTokens, hostlimits.Bytes: maxBytes, hostlimits.Characters: maxBytes,
		hostlimits.Lines: maxLines,
	}
	for _, limit := range hostlimits.ResultLimits {
		// A page is plain text, and never an embedded resource.
		if limit != hostlimits.VSCodeResource && ours[limit.Unit] > limit.Max*9/10 {
			t.Errorf("a page may have %d, but %+v", ours[limit.Unit], limit)
		}
	}
}
