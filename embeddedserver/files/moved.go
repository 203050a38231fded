package files

import (
	"os"
	"path/filepath"
	"strings"
)

// placeVariables are the environment variables that move credentials, each with the start of the credentialPlaces
// that it stands for. Programs whose files are known by their names alone need no entry.
var placeVariables = map[string]string{
	"CODEX_HOME": ".codex", "CLAUDE_CONFIG_DIR": ".claude", "COPILOT_HOME": ".copilot",
	"MCP_REMOTE_CONFIG_DIR": ".mcp-auth", "XDG_CONFIG_HOME": ".config", "XDG_DATA_HOME": "share",
	"GNUPGHOME": ".gnupg", "PASSWORD_STORE_DIR": ".password-store", "SOPS_AGE_KEY_FILE": "sops/age/keys.txt",
	"AWS_SHARED_CREDENTIALS_FILE": ".aws", "AZURE_CONFIG_DIR": ".azure", "KUBECONFIG": ".kube",
	"CLOUDSDK_CONFIG": ".config/gcloud", "GOOGLE_APPLICATION_CREDENTIALS": "application_default_credentials.json",
	"RCLONE_CONFIG": "rclone.conf", "PULUMI_HOME": ".pulumi", "DOCKER_CONFIG": ".docker",
	"REGISTRY_AUTH_FILE": "containers/auth.json", "NETRC": ".netrc", "PGPASSFILE": ".pgpass",
	"GH_CONFIG_DIR": "gh", "GLAB_CONFIG_DIR": "glab-cli", "NPM_CONFIG_USERCONFIG": ".npmrc", "CARGO_HOME": ".cargo",
	"COMPOSER_HOME": "composer", "HF_HOME": "huggingface", "HF_TOKEN_PATH": "huggingface/token",
}

// movedPlaces returns the absolute, folded paths to which the environment moves credentialPlaces.
func movedPlaces() (places []string) {
	for variable, usual := range placeVariables {
		for _, base := range pathsIn(variable) {
			for _, place := range credentialPlaces {
				if place == usual || strings.HasPrefix(place, usual+"/") {
					places = append(places, strings.TrimSuffix(base, "/")+place[len(usual):])
				}
			}
		}
	}
	return places
}

// pathsIn returns the folded paths in a variable, both as they are spelt and with their links resolved.
func pathsIn(variable string) (paths []string) {
	value := os.Getenv(variable)
	given := []string{value}
	if variable == "KUBECONFIG" {
		given = filepath.SplitList(value)
	}
	for _, path := range given {
		absolute, err := filepath.Abs(path)
		if path == "" || err != nil {
			continue
		}
		paths = append(paths, fold(filepath.ToSlash(absolute)))
		if real, err := filepath.EvalSymlinks(absolute); err == nil && real != absolute {
			paths = append(paths, fold(filepath.ToSlash(real)))
		}
	}
	return paths
}

// findMovedPlaces records which of the moved places lie beneath the root, and whether the root lies in one.
func (s *surroundings) findMovedPlaces() {
	for _, root := range s.folded {
		root = strings.TrimSuffix(root, "/") + "/"
		for _, place := range s.moved {
			if strings.HasPrefix(root, place+"/") {
				s.inCredentials = true
			} else if rel, beneath := strings.CutPrefix(place, root); beneath {
				s.movedRels = append(s.movedRels, rel)
			}
		}
	}
}

// isMoved reports whether an entry is one of the moved places, or a backup of one.
func (s *surroundings) isMoved(foldedRel string) bool {
	for _, rel := range s.movedRels {
		if strings.HasPrefix(foldedRel, rel) && (foldedRel == rel || originalName(foldedRel) == rel) {
			return true
		}
	}
	return false
}
