package main

import (
	"errors"
	"strings"

	"github.com/mcpview/mcpview/client/resource"
)

// advice says which flag or command helps with each kind of failure. The first that applies is given.
var advice = []struct {
	kind error
	text string
}{
	{resource.ErrNeedsLogin, "log in with `mcpview login`, or give a key with -H 'Authorization: Bearer …'"},
	{resource.ErrNobodyToAsk, "use the browser, `mcpview SERVER`"},
	{resource.ErrTimeout, "if the server is only slow, raise --timeout"},
	{resource.ErrTooLarge, "raise --max-message"},
	{resource.ErrWrongProtocol, "leave out --protocol"},
	{resource.ErrWrongTransport, "use --transport sse"},
	{resource.ErrNotFound, "`mcpview ls` shows what the server has"},
}

// withAdvice is the text of an error, followed by what to try.
func withAdvice(err error) string {
	text := err.Error()
	for _, entry := range advice {
		if !errors.Is(err, entry.kind) {
			continue
		}
		if strings.Contains(text, "\n") { // The last line may be the server's own.
			return text + "\n" + entry.text
		}
		return text + "; " + entry.text
	}
	return text
}
