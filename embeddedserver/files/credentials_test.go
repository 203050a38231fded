package files_test

import (
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/mcpview/mcpview/embeddedserver/files"
)

func TestOtherProgramsLoginsAreWithheld(t *testing.T) {
	served := []string{".codex/config.toml", "app/auth.json", "docker/config.json", "gcloud/main.go"}
	withheld := []string{
		".claude.json", ".claude.json.backup.17", ".claude/.credentials.json", ".codex/auth.json",
		".gemini/oauth_creds.json", ".gemini/mcp-oauth-tokens.json", ".mcp-auth/x/a_tokens.json",
		".mcp-inspector/storage/oauth.json", ".local/share/opencode/auth.json", ".config/goose/secrets.yaml",
		".config/github-copilot/apps.json", ".config/Cursor/User/globalStorage/state.vscdb",
		"AppData/Roaming/GitHub CLI/hosts.yml", "AppData/Roaming/gcloud/credentials.db",
		"AppData/Roaming/postgresql/pgpass.conf", "AppData/Local/Microsoft/Credentials/DFBE70",
		"Library/Keychains/x/keychain-2.db", "Library/Application Support/Claude/config.json",
	}
	p := newProject(t, slices.Concat(served, withheld)...).serve(files.Options{})
	p.wantNames(served...)
	for _, name := range withheld {
		p.WantRefusal(p.uri(name), "withheld")
	}
}

func TestARootInsideAPlaceOfCredentials(t *testing.T) {
	p := newProject(t, ".codex/auth.json", ".codex/config.toml", ".aws/sso/cache/a.json", "dotfiles/hosts.yml")
	p.serve(files.Options{}, ".codex").wantNames(".codex/config.toml")
	p.WantRefusal("mcp://file/auth.json", "withheld")
	p.serve(files.Options{}, ".aws/sso").wantNames()
	p.WantRefusal("mcp://file/cache/a.json", "withheld")
	p.serve(files.Options{All: true}, ".aws/sso").wantNames(".aws/sso/cache/a.json")
	p.link("gh", "dotfiles")
	p.link("alias", ".aws")
	p.serve(files.Options{}, "gh", "alias").wantNames()
}

// The names need not exist: a refusal as withheld comes before any look at the file.
func TestEverySpellingIsWithheld(t *testing.T) {
	p := newProject(t, ".git/HEAD")
	p.write(".git/config", "[core]\nignoreCase\n")
	p.write(".gitignore", "secrets\ncafé\n")
	p.serve(files.Options{Exclude: []string{"notes"}})
	for _, name := range []string{
		".ſſh/config", ".ßh/config", ".\u212aube/config", ".g\u200cit/config", "\ufeff.env", "a.tf\ufb06ate",
		".env.", ".netrc ", ".codex./AUTH.JSON", "ſecrets", "CAFE\u0301", "noteſ",
	} {
		p.WantRefusal(p.uri(name), "withheld")
	}
	for _, name := range []string{".netrc::$DATA", ".aws::$INDEX_ALLOCATION/credentials"} {
		if runtime.GOOS != "windows" { // there, no path with a colon counts as inside the root
			p.WantRefusal(p.uri(name), "withheld")
		}
	}
}

func TestLoginsThatAVariableMovesAreWithheld(t *testing.T) {
	served := []string{"app/auth.json", "work/codex/config.toml", "work/codex/auth.json.md", "work/claude/notes.md"}
	withheld := []string{
		"work/codex/auth.json", "work/codex/auth.json.bak", "work/codex/secrets/a", "work/claude/backups/a",
		"work/claude/.credentials.json", "xdg/gcloud/credentials.db", "keys/private/a", "clusters/one", "clusters/two",
	}
	p := newProject(t, slices.Concat(served, withheld)...)
	p.link("../codex-link", p.path("work/codex"))
	t.Setenv("CODEX_HOME", p.path("../codex-link"))
	t.Setenv("CLAUDE_CONFIG_DIR", p.path("work/claude")+"/")
	t.Setenv("XDG_CONFIG_HOME", p.path("xdg"))
	t.Setenv("GNUPGHOME", p.path("keys"))
	t.Setenv("KUBECONFIG", p.path("clusters/one")+string(os.PathListSeparator)+p.path("clusters/two"))
	p.serve(files.Options{}).wantNames("app/auth.json", "work/claude/notes.md", served[2], served[1])
	for _, name := range withheld {
		p.WantRefusal(p.uri(name), "withheld")
	}
	p.serve(files.Options{}, "keys/private").wantNames()
	p.serve(files.Options{All: true}, "keys").wantNames("keys/private/a")
}
