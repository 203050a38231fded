package files

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// credentialPlaces are the ends of the paths of files and folders that hold credentials, in lower case.
// A place without its leading folders, such as gh/hosts.yml, covers Linux, macOS and Windows at once.
var credentialPlaces = []string{
	// Keys, password stores and the systems' own stores.
	".ssh", ".gnupg", "roaming/gnupg", ".password-store", "share/keyrings", "share/kwalletd", "library/keychains",
	"microsoft/credentials", "roaming/microsoft/protect", "local/microsoft/vault", "roaming/microsoft/crypto",
	"microsoft/usersecrets", ".microsoft/usersecrets", "sops/age/keys.txt",
	// Clouds.
	".aws", ".azure", ".kube", ".oci", ".config/gcloud", "roaming/gcloud", "application_default_credentials.json",
	".s3cfg", ".boto", ".vault-token", ".terraformrc", "terraform.rc", "credentials.tfrc.json", "rclone.conf",
	".pulumi/credentials.json", "doctl/config.yaml", ".databrickscfg", ".dev.vars",
	".docker/config.json", ".dockercfg", "containers/auth.json",
	// Code hosts and package registries.
	".netrc", "_netrc", ".git-credentials", ".config/git/credentials", "gh/hosts.yml", "github cli/hosts.yml",
	"glab-cli/config.yml", ".npmrc", ".pypirc", "pypoetry/auth.toml", ".cargo/credentials", ".cargo/credentials.toml",
	".gem/credentials", "composer/auth.json", ".composer/auth.json", "huggingface/token", "huggingface/stored_tokens",
	// Databases and web servers.
	".pgpass", "pgpass.conf", ".my.cnf", ".mylogin.cnf", ".htpasswd",
	// MCP clients.
	"mcpview/logins", ".mcp-auth", ".mcp-inspector", ".fastmcp/oauth-mcp-client-cache",
	".credentials.json", ".claude.json", ".claude/backups", "claude_desktop_config.json",
	"application support/claude/config.json", "roaming/claude/config.json", ".config/claude/config.json",
	".codex/auth.json", ".codex/secrets",
	"oauth_creds.json", "mcp-oauth-tokens.json", "mcp-oauth-tokens-v2.json", "a2a-oauth-tokens.json",
	"gemini-credentials.json",
	"state.vscdb", "state.vscdb-wal", "state.vscdb-journal", // VS Code, Cursor and their relatives
	"cursor/auth.json", ".cursor/auth.json", "mcp-auth.json",
	"github-copilot/apps.json", "github-copilot/hosts.json", "github-copilot/oauth.json", "github-copilot/auth.db",
	".copilot/config.json", ".copilot/mcp-oauth-config", ".copilot/mcp-secrets",
	"opencode/auth.json", "goose/secrets.yaml", "goose/config/secrets.yaml", "amp/secrets.json", ".amp/oauth",
	".cline/data/secrets.json", ".continue/auth.json",
}

// placesByName holds the folders of each place, innermost first, under the place's last name.
var placesByName = sync.OnceValue(func() map[string][][]string {
	places := map[string][][]string{}
	for _, place := range credentialPlaces {
		names := strings.Split(place, "/")
		slices.Reverse(names)
		places[names[0]] = append(places[names[0]], names[1:])
	}
	return places
})

// isCredential recognises a well-known credential file or folder. root and rel are folded, with forward slashes.
func isCredential(root, rel string, isFolder bool) bool {
	folder, name := split(rel)
	name = originalName(name)
	return name == ".env" || isCredentialPlace(root, folder, name) || !isFolder && isCredentialName(name)
}

// isInCredentialPlace reports whether a folded path, or any folder above it, is one of credentialPlaces.
func isInCredentialPlace(path string) bool {
	for path != "" {
		folder, name := split(path)
		if isCredentialPlace(folder, "", originalName(name)) {
			return true
		}
		path = folder
	}
	return false
}

// originalName undoes the naming of a backup, which holds what its original does.
func originalName(name string) string {
	name = trimWindowsSuffix(name)
	for _, suffix := range [...]string{"~", ".bak", ".backup", ".old", ".orig"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}

func isCredentialPlace(root, folder, name string) bool {
	for _, wanted := range placesByName()[name] {
		if endsWithFolders(strings.TrimSuffix(root+"/"+folder, "/"), wanted) {
			return true
		}
	}
	return false
}

func endsWithFolders(path string, innermostFirst []string) bool {
	for _, wanted := range innermostFirst {
		folder, name := split(path)
		if originalName(name) != wanted {
			return false
		}
		path = folder
	}
	return true
}

// isCredentialName recognises the files that hold credentials wherever they are.
func isCredentialName(name string) bool {
	startsWith := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
	switch path.Ext(name) {
	case ".env", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".tfstate",
		".keychain", ".keychain-db":
		return true
	case ".example", ".sample", ".template", ".dist":
		return false
	case "":
		isHostKey := startsWith("ssh_host_") && strings.HasSuffix(name, "_key")
		return isHostKey || startsWith("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
	}
	return startsWith(".env.", ".env-", ".env_", ".dev.vars.", ".claude.json.")
}
