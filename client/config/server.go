package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os/exec"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client"
)

// ErrNeedsApproval is the kind of an ApprovalError.
var ErrNeedsApproval = errors.New("is not approved")

// ApprovalError is the refusal to use a definition that has an ApprovalReason and is not approved.
type ApprovalError struct{ Server Server }

func (e *ApprovalError) Error() string {
	s := e.Server
	return fmt.Sprintf("%s (%s) %s, and %v", s.Name, s.Source, s.ApprovalReason(), ErrNeedsApproval)
}

func (e *ApprovalError) Unwrap() error { return ErrNeedsApproval }

// QuotedID is the server's ID as one word that is safe to paste into a shell.
func (e *ApprovalError) QuotedID() string { return Quote(e.Server.ID) }

// Server is one definition in one file.
type Server struct {
	// Name is the key in the file. ID, such as "docs@vscode", also tells it from others of that name.
	Name, ID string
	// Client is the program that the file at Source belongs to.
	Client, Source string
	// NeedsApproval is set for a definition with an ApprovalReason, until Approve is called.
	NeedsApproval bool
	// Shadowed is set when Name stands for another definition.
	Shadowed bool
	// Disabled is set when its own client does not start it. It can still be used.
	Disabled bool
	OAuth    OAuth

	source *source
	entry  definition
	// The env file is read once, so that what is approved is what is used.
	fileEnv     map[string]string
	fileEnvText string
	fileEnvErr  error
}

// OAuth is how to log in to a server that does not register clients by itself.
type OAuth struct {
	ClientID          string   `toml:"client_id"`
	ClientSecret      string   `toml:"client_secret"`
	MetadataURL       string   `toml:"metadata_url"`
	Scopes            []string `toml:"scopes"`
	ClientCredentials bool     `toml:"client_credentials"`
}

func newServer(from *source, name string, entry definition) Server {
	entry.Args = slices.Concat(entry.Command.Args, entry.Args)
	entry.Env = merged(entry.Command.Env, entry.Env)
	entry.Headers = merged(entry.HTTPHeaders, entry.Headers)
	if entry.Auth.ClientID != "" {
		entry.OAuth = entry.Auth
	}
	if strings.EqualFold(entry.Type, "sse") {
		// Clients that are told "http" fall back to SSE, so only "sse" pins the transport.
		entry.transport = "sse"
	}
	s := Server{
		Name: name, Client: from.client.name, Source: from.path, source: from, entry: entry,
		Disabled: entry.Disabled || entry.Enabled != nil && !*entry.Enabled,
	}
	s.OAuth = s.expandOAuth(&expander{source: from})
	if entry.EnvFile != "" && !s.isRemote() {
		s.fileEnvErr = s.loadEnvFile()
	}
	return s
}

func merged(under, over map[string]scalar) map[string]scalar {
	all := map[string]scalar{}
	maps.Copy(all, under)
	maps.Copy(all, over)
	return all
}

func (s Server) isRemote() bool {
	hasRemoteType := s.entry.Type != "" && !strings.EqualFold(s.entry.Type, "stdio")
	return s.entry.Command.Path == "" || s.entry.address() != "" && hasRemoteType
}

func (s Server) expandOAuth(variables *expander) OAuth {
	oauth := OAuth(s.entry.OAuth)
	for _, field := range []*string{&oauth.ClientID, &oauth.ClientSecret, &oauth.MetadataURL} {
		*field = variables.expand(*field)
	}
	return oauth
}

func (s *Server) loadEnvFile() error {
	variables := &expander{source: s.source}
	path := variables.absolute(s.entry.EnvFile)
	if err := variables.err(); err != nil {
		return err
	}
	text, err := readText(path)
	if err != nil {
		return fmt.Errorf("its env file: %w", err)
	}
	s.fileEnvText = string(text)
	s.fileEnv, err = s.parseEnvFile(s.fileEnvText)
	if err != nil {
		return fmt.Errorf("its env file %s: %w", path, err)
	}
	return nil
}

// Target expands the definition's variables. It fails if one is unset, and
// with an *ApprovalError. The caller adds Auth, from OAuth.
func (s Server) Target() (client.Target, error) {
	if s.NeedsApproval {
		// It may have been approved since it was loaded.
		if stored, _ := loadApprovals(); !stored.allow(s) {
			return client.Target{}, &ApprovalError{s}
		}
	}
	return s.expand(&expander{source: s.source})
}

func (s Server) expand(variables *expander) (client.Target, error) {
	target := client.Target{Name: s.Name, Protocol: s.entry.protocol}
	var err error
	if s.isRemote() {
		err = s.fillRemote(&target, variables)
	} else {
		err = s.fillLocal(&target, variables)
	}
	err = cmp.Or(variables.err(), err)
	if err != nil {
		return client.Target{}, fmt.Errorf("%s (%s): %w", s.Name, s.Source, err)
	}
	return target, nil
}

func (s Server) fillRemote(target *client.Target, variables *expander) (err error) {
	target.URL, target.Header = strings.TrimSpace(variables.expand(s.entry.address())), http.Header{}
	for name, value := range s.entry.Headers {
		target.Header.Set(name, variables.expand(string(value)))
	}
	for name, variable := range s.entry.EnvHTTPHeaders {
		target.Header.Set(name, variables.environment(variable))
	}
	if s.entry.BearerTokenEnv != "" {
		target.Header.Set("Authorization", "Bearer "+variables.environment(s.entry.BearerTokenEnv))
	}
	s.expandOAuth(variables)
	if !IsURL(target.URL) {
		return errors.New("its url must start with http:// or https://")
	}
	target.Transport, err = ParseTransport(s.entry.transport)
	return err
}

func (s Server) fillLocal(target *client.Target, variables *expander) error {
	target.Command = []string{variables.path(strings.TrimSpace(s.entry.Command.Path))}
	for _, arg := range s.entry.Args {
		target.Command = append(target.Command, variables.expand(string(arg)))
	}
	if line := target.Command[0]; len(target.Command) == 1 && strings.Contains(line, " ") {
		// Several clients take a whole command line as the command.
		if _, missing := exec.LookPath(line); missing != nil {
			if words, err := Split(line); err == nil {
				target.Command = words
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(s.fileEnv)) {
		if _, overridden := s.entry.Env[key]; !overridden {
			target.Env = append(target.Env, key+"="+s.fileEnv[key])
		}
	}
	for _, key := range slices.Sorted(maps.Keys(s.entry.Env)) {
		target.Env = append(target.Env, key+"="+variables.expand(string(s.entry.Env[key])))
	}
	if s.entry.Cwd != "" {
		target.Dir = variables.absolute(s.entry.Cwd)
	} else if s.source.inProject {
		target.Dir = s.source.workspace
	}
	return s.fileEnvErr
}
