package config

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/joho/godotenv"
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

// Untrusted reports whether the definition came with a checkout and is not approved.
// Any other server of the same name then wins.
func (s Server) Untrusted() bool { return s.NeedsApproval && s.FromCheckout() }

func (s Server) setApproval(approved bool) error {
	return rewrite(approvalsFile, func(string) ([]byte, error) {
		stored, err := loadApprovals()
		if err != nil {
			return nil, err
		}
		stored.Approved = slices.DeleteFunc(stored.Approved, func(a approval) bool {
			return a.Source == s.Source && a.Name == s.Name
		})
		if approved {
			stored.Approved = append(stored.Approved, s.approval())
		}
		data, err := json.Marshal(stored, jsontext.WithIndent("  "))
		return append(data, '\n'), err
	})
}

func (a approvals) allow(s Server) bool {
	if len(a.Approved) == 0 {
		return false
	}
	if slices.Contains(a.Approved, s.approval()) {
		return true
	}
	// Earlier approvals do not cover the additions, so they hold only where those run and reveal nothing.
	if !s.hasHarmlessAdditions() {
		return false
	}
	if slices.Contains(a.Approved, s.approvalWith(s.fileEnv, nil, nil)) {
		return true
	}
	// The first release stored a hash of the env file's values as godotenv expands them.
	expanded, err := godotenv.Unmarshal(s.fileEnvText)
	sameKeys := maps.EqualFunc(expanded, s.fileEnv, func(string, string) bool { return true })
	return err == nil && sameKeys && slices.Contains(a.Approved, s.approvalWith(nil, expanded, nil))
}

// approval has a hash of all that the definition would run or send. The layout of its file does not count.
func (s Server) approval() approval { return s.approvalWith(s.fileEnv, nil, new(s.additions())) }

// additions are the parts of a definition that the first release did not read.
type additions struct {
	Helper     string             `json:",omitempty"`
	Connection ConnectionSettings `json:",omitempty"`
	ProjectEnv map[string]string  `json:",omitempty"`
	EnvKeys    []string           `json:",omitempty"`
	Login      OAuth              `json:",omitempty"`
}

func (s Server) additions() additions {
	return additions{s.entry.HeadersHelper, s.entry.connection, s.projectEnv, s.entry.EnvKeys, s.login()}
}

func (s Server) hasHarmlessAdditions() bool {
	more := s.additions()
	sent := append([]string{more.Login.RedirectURL}, more.Login.Scopes...)
	if more.Login.ClientID != s.entry.OAuth.ClientID {
		sent = append(sent, more.Login.ClientID)
	}
	return more.Helper == "" && len(more.Connection.Roots)+len(more.ProjectEnv)+len(more.EnvKeys) == 0 &&
		more.Login.ClientSecret == s.entry.OAuth.ClientSecret && !references().MatchString(strings.Join(sent, " "))
}

// approvalWith leaves out empty fields, so that stored approvals stay valid when a field is added.
func (s Server) approvalWith(envValues, firstReleaseEnv map[string]string, more *additions) approval {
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
		EnvValues    map[string]string `json:",omitempty"`
		Restrictions []restriction     `json:",omitempty"`
		Additions    *additions        `json:",omitzero"`
	}{
		e.Command.Path, e.Args, e.Env, e.EnvFile, e.Cwd, firstReleaseEnv, e.address(), e.BearerTokenEnv,
		e.Headers, e.EnvHTTPHeaders,
		append([]string{e.OAuth.ClientID, e.OAuth.ClientSecret, e.OAuth.ClientMetadataURL}, e.OAuth.Scopes...),
		s.source.inputs, s.isRemote(), envValues, s.restrictions(), more,
	}
	// Strings, and lists and maps of them, always encode.
	data, _ := json.Marshal(
		covered, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true),
	)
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
		return none, fmt.Errorf(
			"%s has version %d, and this mcpview reads version %d; upgrade mcpview", path, stored.Version,
			approvalsVersion,
		)
	}
	return stored, nil
}
