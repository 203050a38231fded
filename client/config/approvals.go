package config

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	approvalsFile    = "approvals.json"
	approvalsVersion = 1
)

// approvals is the format of approvals.json.
type approvals struct {
	Version  int        `json:"version"`
	Approved []approval `json:"approved"`
}

type approval struct {
	Source string `json:"source"`
	Name   string `json:"name"`
	SHA256 string `json:"sha256"`
}

// Approve remembers that the user has read the Definition and allows it, until it changes.
func (s Server) Approve() error {
	return s.setApproval(true)
}

// Revoke forgets an approval.
func (s Server) Revoke() error {
	return s.setApproval(false)
}

// FromCheckout reports whether the definition was found in the project's folder, approved or not.
func (s Server) FromCheckout() bool { return s.source.scope == checkout }

func (s Server) setApproval(approved bool) error {
	return rewrite(approvalsFile, func(string) ([]byte, error) {
		stored, err := loadApprovals()
		if err != nil {
			return nil, err
		}
		stored.Approved = slices.DeleteFunc(stored.Approved, func(a approval) bool { return a.Source == s.Source && a.Name == s.Name })
		if approved {
			stored.Approved = append(stored.Approved, s.approval())
		}
		data, err := json.Marshal(stored, jsontext.WithIndent("  "))
		return append(data, '\n'), err
	})
}

func (a approvals) allow(s Server) bool {
	return len(a.Approved) > 0 && slices.Contains(a.Approved, s.approval())
}

// approval covers all that the checkout decides, and nothing of the file's
// layout. Empty fields are left out so that a new one keeps old approvals valid.
func (s Server) approval() approval {
	e := s.entry
	covered := struct {
		Command      string            `json:",omitempty"`
		Args         []scalar          `json:",omitempty"`
		Env          map[string]scalar `json:",omitempty"`
		EnvFile, Cwd string            `json:",omitempty"`
		FileEnv      map[string]string `json:",omitempty"`
		URL, Bearer  string            `json:",omitempty"`
		Headers      map[string]scalar `json:",omitempty"`
		EnvHeaders   map[string]string `json:",omitempty"`
		OAuth        []string          `json:",omitempty"`
		Inputs       map[string]string `json:",omitempty"`
		Remote       bool              `json:",omitzero"`
	}{
		e.Command.Path, e.Args, e.Env, e.EnvFile, e.Cwd, s.fileEnv, e.address(), e.BearerTokenEnv, e.Headers, e.EnvHTTPHeaders,
		append([]string{e.OAuth.ClientID, e.OAuth.ClientSecret, e.OAuth.MetadataURL}, e.OAuth.Scopes...), s.source.inputs, s.isRemote(),
	}
	// Strings, and lists and maps of them, always encode.
	data, _ := json.Marshal(covered, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	return approval{s.Source, s.Name, fmt.Sprintf("%x", sha256.Sum256(data))}
}

func loadApprovals() (approvals, error) {
	none := approvals{Version: approvalsVersion}
	path, err := ownFile(approvalsFile)
	if err != nil {
		return none, nil
	}
	text, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return none, nil
	} else if err != nil {
		return none, err
	}
	var stored approvals
	if err := json.Unmarshal(text, &stored); err != nil {
		return none, fmt.Errorf("%s is damaged; delete it and approve again: %w", path, err)
	}
	if stored.Version != approvalsVersion {
		return none, fmt.Errorf("%s has version %d, and this mcpview reads version %d; upgrade mcpview", path, stored.Version, approvalsVersion)
	}
	return stored, nil
}
