package wirelog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// message is the start of a whole JSON-RPC message. It is masked only when it is asked for, since few ever are.
type message struct {
	writer *Writer
	uri    string
	// text is emptied, under the Log's lock, when the message makes room for newer ones.
	text string
}

// KeepMessages has the Log keep whole messages from now on, for Whole. A command has no use for them.
func (l *Log) KeepMessages() { l.keepsMessages.Store(true) }

func (w *Writer) newMessage(entry Entry) *message {
	members := slices.Concat(lenient.Object{{Name: "jsonrpc", Value: `"2.0"`}}, entry.Members())
	for i, member := range members {
		members[i].Value = member.Value[:min(len(member.Value), MaxMessage+longestSecret)]
	}
	return &message{writer: w, uri: strings.Clone(entry.URI), text: string(members.Value())}
}

func (m *message) size() int { return len(m.text) + len(m.uri) }

func (l *Log) keepMessage(m *message) {
	if m == nil {
		return
	}
	l.messages, l.kept = append(l.messages, m), l.kept+m.size()
	for l.kept > maxKept || len(l.messages) > MaxEntries {
		oldest := l.messages[0]
		l.messages, l.kept = l.messages[1:], l.kept-oldest.size()
		oldest.text, oldest.uri = "", ""
	}
}

// Whole is all that is known of an entry, masked.
type Whole struct {
	// Text is a JSON-RPC message if IsMessage is set, and otherwise the entry's own Text.
	Text      string
	IsMessage bool
	// IsCut is set if Text is only the start of the message.
	IsCut bool
	// Note says what Text lacks, if anything.
	Note string
}

// Whole returns an entry's message. It takes time that grows with the message.
func (l *Log) Whole(entry Entry) Whole {
	if entry.message == nil {
		return Whole{Text: entry.Text}
	}
	l.mu.Lock()
	m := *entry.message
	l.mu.Unlock()
	if m.text == "" {
		return Whole{Text: entry.Text, Note: "the whole message is no longer kept"}
	}
	whole := Whole{Text: m.writer.Masker.Mask(maskContents(m.text, m.uri)), IsMessage: true}
	switch {
	case len(m.text) > MaxMessage:
		whole.IsCut = true
		whole.Text, whole.Note = Clip(whole.Text, MaxMessage), fmt.Sprintf("only the first %d MB", MaxMessage/1_000_000)
	case entry.Lacks != "":
		whole.Note = "without " + entry.Lacks
	}
	return whole
}

// Partners gives, for each entry, the index of its reply or its request, or -1. Each side of a connection numbers its
// own requests, and starts again when it is restarted, so a reply belongs to the last request with its id.
func Partners(entries []Entry) []int {
	type request struct {
		server string
		id     lenient.Value
		isOurs bool
	}
	partners, waiting := make([]int, len(entries)), map[request]int{}
	for i, entry := range entries {
		partners[i] = -1
		switch {
		case entry.ID == "":
		case entry.Kind == Request:
			waiting[request{entry.Server, entry.ID, entry.Direction == Sent}] = i
		case entry.Kind == Reply:
			key := request{entry.Server, entry.ID, entry.Direction != Sent}
			if asked, found := waiting[key]; found {
				partners[i], partners[asked] = asked, i
				delete(waiting, key)
			}
		}
	}
	return partners
}
