package workspace

import (
	"path/filepath"
	"strings"
)

// withSlashes lets a name have Windows' separators there, also in a snapshot, a database or a remote server. In a URI,
// and in a name that git has quoted, a backslash means something else.
func withSlashes(word string) string {
	if !strings.Contains(word, `\`) || mayBeURI(word) && !filepath.IsAbs(word) || strings.HasPrefix(word, `"`) {
		return word
	}
	return filepath.ToSlash(word)
}
