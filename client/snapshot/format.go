// Package snapshot is the file format of a stored server: a Writer makes one, and a File reads one.
// docs/snapshots.md describes the format. Package capture fills it, and embeddedserver/replay serves it.
//
// Each line is a JSON object whose first member says what kind of line it is. A text has a line for each of its own,
// so that git's diff of two snapshots is that of their contents.
package snapshot

import (
	"hash/crc32"

	"github.com/go-json-experiment/json/jsontext"
)

// Version is the newest version of the format. Every earlier one must still open.
const Version = 1

const formatName = "mcpview-snapshot"

// Kind is the name of a line's first member.
type Kind string

// The kinds of entry, each of which a server has a listing of.
const (
	Template Kind = "template"
	Tool     Kind = "tool"
	Prompt   Kind = "prompt"
	Resource Kind = "resource"
	Skill    Kind = "skill"
)

// The other kinds of line.
const (
	formatLine       Kind = "format"
	serverLine       Kind = "server"
	instructionsLine Kind = "instructions"
	// pageLine starts a further page of the resource before it.
	pageLine Kind = "page"
	// A partLine starts a part of a resource or a page. The lines of text and of base64 after it are its bytes.
	partLine   Kind = "part"
	textLine   Kind = "text"
	base64Line Kind = "base64"
	// unreadLine stands in place of the parts.
	unreadLine     Kind = "unread"
	incompleteLine Kind = "incomplete"
	endLine        Kind = "end"
)

// header is the first line.
type header struct {
	Format   string   `json:"format"`
	Version  int      `json:"version"`
	Masked   bool     `json:"masked"`
	Local    bool     `json:"local,omitzero"`
	Files    bool     `json:"files,omitzero"`
	Patterns []string `json:"patterns,omitempty"`
	Where    []string `json:"where,omitempty"`
}

type identity struct {
	Name         string         `json:"name"`
	Version      string         `json:"version,omitzero"`
	Protocol     string         `json:"protocol,omitzero"`
	Capabilities jsontext.Value `json:"capabilities,omitzero"`
}

// Failure is why a resource could not be read, as a JSON-RPC error. Code is 0 if the server sent none.
type Failure struct {
	Code    int    `json:"code,omitzero"`
	Message string `json:"message"`
}

func (f *Failure) Error() string { return f.Message }

// UnreadPrefix starts the message with which a replay repeats a Failure.
const UnreadPrefix = "it could not be read when the snapshot was taken: "

// gap says why a listing is incomplete.
type gap struct {
	List    Kind   `json:"list"`
	Message string `json:"message"`
}

// addToSum extends the checksum of the lines so far.
func addToSum(sum uint32, lines []byte) uint32 {
	return crc32.Update(sum, crc32.MakeTable(crc32.Castagnoli), lines) // The table is made once.
}
