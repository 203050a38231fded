package wirelog

import (
	"sync"

	"github.com/mcpview/mcpview/client/secrets"
)

// lineMasker masks a secret that a server prints over several lines, such as a private key.
type lineMasker struct {
	mu sync.Mutex
	// before is the last line, or all the lines of a secret that may go on.
	before string
}

// mask hides the part of a line that is known for a secret by the lines before it.
func (m *lineMasker) mask(line string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	text, start := m.before+line+"\n", len(m.before)
	m.before = line + "\n"
	for match := range secrets.Find("", text) {
		if match.End <= start {
			continue
		}
		if match.End >= len(text)-2 && len(text) < 4*longestSecret {
			m.before = text
		}
		return text[start:max(match.Start, start)] + match.Mask() + text[min(match.End, len(text)-1):len(text)-1]
	}
	return line
}
