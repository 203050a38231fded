package views

import (
	"context"
	"fmt"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/preview/page"
)

var conversationView = View{Name: "messages", Applies: isConversation, Render: renderConversation}

func isConversation(in *Input) bool { return in.Messages != nil }

func renderConversation(_ context.Context, in *Input) (*page.Page, error) {
	var out page.Builder
	for i, message := range in.Messages {
		look := page.Accent
		if message.Role != "user" {
			look = page.Keyword
		}
		if i > 0 {
			out.Add("\n", page.Plain)
		}
		out.Add(content.Safe(message.Role), look|page.Bold)
		if message.URI != "" {
			out.Add("  "+content.Safe(message.URI), page.Muted)
		}
		out.Add("\n", page.Plain)
		for line := range strings.Lines(strings.TrimSuffix(messageText(message), "\n") + "\n") {
			out.Add("│ ", page.Border)
			out.Add(line, page.Plain)
		}
	}
	return &page.Page{Title: content.Count(len(in.Messages), "message"), Body: out.Text(), Prose: true}, nil
}

func messageText(message resource.Part) string {
	if message.Link {
		return "[link: " + message.URI + "]"
	}
	if text, isText := content.Decode(message); isText {
		return text
	}
	return fmt.Sprintf("[%s, %s]", content.Sniff(message.Data), content.Size(len(message.Data)))
}

// Transcript joins a prompt's messages into one text. A lone message is given as it is.
func Transcript(messages []resource.Part) string {
	if len(messages) == 1 {
		return messageText(messages[0])
	}
	turns := make([]string, len(messages))
	for i, message := range messages {
		turns[i] = message.Role + ":\n" + strings.TrimSuffix(messageText(message), "\n") + "\n"
	}
	return strings.Join(turns, "\n")
}
