package frame

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/support/bulk"
)

func TestTheChunksOfAVeryLongLineStayAsTheyWereRead(t *testing.T) {
	stream := strings.Repeat("0123456", 2*bulk.Large/5) + "\nnext\n"
	var chunks []string
	err := Copy(strings.NewReader(stream), func(chunk string) bool {
		chunks = append(chunks, chunk)
		return true
	})
	if err != nil || bulk.Join(chunks) != stream || slices.Contains(chunks, "") {
		t.Errorf("%d chunks differ from the stream: %v", len(chunks), err)
	}
}
