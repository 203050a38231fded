package lastmarks

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// serverID is the same for the same server in another run, whatever it is called then. It is "" for a pipe.
func serverID(conn *client.Conn) string {
	var words []string
	switch target := conn.Target(); {
	case target.Embedded != nil:
		words = embeddedWords(conn)
	case target.URL != "":
		words = []string{withoutSecrets(target.URL)}
	default:
		words = commandWords(target)
	}
	if len(words) == 0 {
		return ""
	}
	hash := sha256.Sum256([]byte(strings.Join(words, "\x00")))
	return fmt.Sprintf("%x", hash[:16])
}

// withoutSecrets keeps a weak secret from being guessed from the hash, and a new key from making another server.
func withoutSecrets(word string) string {
	return secrets.HideInCommand(word, func(string) string { return "" })
}

// embeddedWords are the roots that the server declares. Only those of files say where they are.
func embeddedWords(conn *client.Conn) []string {
	roots := lenient.Value(conn.Status().Capabilities).Get("experimental", resource.MetaRoots, "uris").Words()
	hasRoot := func(prefix string) bool {
		return slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(root, prefix) })
	}
	if len(roots) == 0 || hasRoot("mcp://stream") {
		return nil
	}
	if hasRoot("file://") {
		return roots
	}
	current, _ := os.Getwd() // Without it, servers of one name are merely taken for the same.
	return append(roots, current)
}

// commandWords has whole paths for the words that are files, since "server ." is another server in each folder.
func commandWords(target client.Target) []string {
	words := make([]string, len(target.Command))
	for i, word := range target.Command {
		if i > 0 && secrets.IsSecretFlag(target.Command[i-1]) {
			continue
		}
		words[i] = withoutSecrets(word)
		path := word
		if !filepath.IsAbs(word) {
			path, _ = filepath.Abs(filepath.Join(target.Dir, word)) // If it fails, so does Stat.
		}
		if _, err := os.Stat(path); err == nil {
			words[i] = path
		}
	}
	return words
}
