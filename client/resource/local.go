package resource

import "errors"

// LocalFiles is the operator's side of mcpview's own server of files. No request can reach it: only the user who
// started the server can widen what it serves, by naming a path.
type LocalFiles interface {
	// Admit serves the file or folder at an absolute path, even if git ignores it, and returns its entry. That of a
	// folder IsDirectory, and its URI ends in a slash.
	Admit(path string, reach Reach) (Resource, error)
	// ListOnly limits later listings to these admitted URIs and what lies beneath them. Nil lifts the limit.
	ListOnly(uris []string)
}

// Reach says how far Admit goes.
type Reach struct {
	// Outside takes a path outside the served folder, if that is the current one.
	Outside bool
	// Deliberate takes an ignored folder, and a link that leads out. The shell's * names those by accident.
	Deliberate bool
}

// The reasons for which Admit refuses a path.
var (
	ErrOutside       = errors.New("it is outside the served folders")
	ErrCredential    = errors.New("withheld as credentials")
	ErrGitData       = errors.New("left out as git's own data")
	ErrExcluded      = errors.New("left out as excluded")
	ErrIgnoredFolder = errors.New("left out as a folder that git ignores")
	ErrLinkLeadsOut  = errors.New("left out as a link that leads out of the folder")
)

// StandardInputURI is the resource of what is piped in. Its name is always stdin.
const StandardInputURI = "mcp://stream/stdin"
