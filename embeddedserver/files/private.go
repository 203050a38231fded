package files

import (
	"path"
	"slices"
	"strings"
)

// isPrivate recognises git's own data and well-known credentials by a lower-case path.
func isPrivate(rel string, isFolder bool) bool {
	folder, name := split(rel)
	// An editor's backup holds what its original does.
	for _, suffix := range [...]string{"~", ".bak", ".backup", ".old", ".orig"} {
		name = strings.TrimSuffix(name, suffix)
	}
	switch name {
	case ".git", ".ssh", ".aws", ".azure", ".gnupg", ".kube", ".password-store", ".env", ".dev.vars",
		".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".s3cfg", ".my.cnf", ".htpasswd", ".git-credentials", ".vault-token", ".credentials.json":
		return true
	case "config.json", "gcloud", "hosts.yml", "credentials.toml", "logins":
		switch path.Base(folder) + "/" + name {
		case ".docker/config.json", ".config/gcloud", "gh/hosts.yml", ".cargo/credentials.toml", "mcpview/logins":
			return true
		}
	}
	if isFolder {
		return false
	}
	startsWith := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
	switch path.Ext(name) {
	case ".env", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".tfstate":
		return true
	case ".example", ".sample", ".template", ".dist":
		return false
	case "":
		return startsWith("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519") || startsWith("ssh_host_") && strings.HasSuffix(name, "_key")
	}
	return startsWith(".env.", ".env-", ".env_")
}
