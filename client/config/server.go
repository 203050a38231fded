package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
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

	source *source
	entry  definition
	// isLocal is set for an entry that one of the user's files has for the current project only.
	isLocal bool
	// projectEnv has the variables that it takes from an env file that the client finds in the project.
	projectEnv map[string]string
	// The env file is read once, so that what is approved is what is used.
	fileEnv     map[string]string
	fileEnvText string
	fileEnvErr  error
}

// OAuth is how to log in to a server, where the defaults do not do.
type OAuth struct {
	ClientID          string   `toml:"client_id" json:",omitempty"`
	ClientSecret      string   `toml:"client_secret" json:",omitempty"`
	MetadataURL       string   `toml:"metadata_url" json:",omitempty"`
	RedirectURL       string   `toml:"redirect_url" json:",omitempty"`
	Scopes            []string `toml:"scopes" json:",omitempty"`
	ClientCredentials bool     `toml:"client_credentials" json:",omitzero"`
	AssumePKCE        bool     `toml:"assume_pkce" json:",omitzero"`
	Issuer            string   `toml:"issuer" json:",omitempty"`
	NoResource        bool     `toml:"no_resource" json:",omitzero"`
}

func newServer(from *source, name string, entry definition) Server {
	s := Server{
		Name: name, Client: from.client.name, Source: from.path, source: from, entry: entry,
		Disabled: entry.Disabled || entry.Enabled != nil && !*entry.Enabled,
	}
	if entry.EnvFile != "" && !s.isRemote() {
		s.fileEnvErr = s.loadEnvFile()
	}
	if len(from.projectEnv) > 0 {
		s.projectEnv = s.survey().fromProject
	}
	return s
}

func (s Server) isRemote() bool {
	hasRemoteType := !slices.Contains([]string{"", "stdio", "local"}, strings.ToLower(s.entry.Type))
	return s.entry.Command.Path == "" || s.entry.address() != "" && hasRemoteType
}

func (s Server) newExpander() *expander {
	variables := &expander{source: s.source}
	if s.source.client.syntax&declaredOnly != 0 && s.isRemote() {
		variables.declared = append([]string{s.entry.ClientSecretKey}, s.entry.EnvKeys...)
		variables.own = s.entry.Env
	}
	return variables
}

// survey finds the variables and files that the definition would read. It opens none of those files.
func (s Server) survey() *expander {
	variables := s.newExpander()
	variables.skipsFiles = true
	_, _ = s.expand(variables)
	s.expandConnection(variables)
	return variables
}

// OAuth is the settings for a login. Target reports what is wrong with their variables.
func (s Server) OAuth() OAuth { return s.expandOAuth(s.newExpander()) }

func (s Server) expandOAuth(variables *expander) OAuth {
	oauth := s.login()
	fields := []*string{&oauth.ClientID, &oauth.ClientSecret, &oauth.MetadataURL, &oauth.RedirectURL, &oauth.Issuer}
	for _, field := range fields {
		*field = variables.expand(*field)
	}
	oauth.Scopes = append([]string(nil), strings.Fields(variables.expand(strings.Join(oauth.Scopes, " ")))...)
	return oauth
}

func (s Server) expandConnection(variables *expander) ConnectionSettings {
	settings := s.entry.connection.withPaths(variables.absolute)
	settings.LogLevel = variables.expand(settings.LogLevel)
	return settings
}

func (s *Server) loadEnvFile() error {
	variables := s.newExpander()
	path := variables.absolute(s.entry.EnvFile)
	if err := variables.err(); err != nil {
		return err
	}
	text, err := readText(path)
	if err != nil {
		return fmt.Errorf("its env file: %w", err)
	}
	s.fileEnvText = string(text)
	s.fileEnv, err = parseEnvFile(s.fileEnvText, s.entry.literalEnvFile, s.source.client.skipsOddEnvLines)
	if err != nil {
		return fmt.Errorf("its env file %s: %w", path, err)
	}
	return nil
}

// Target expands the definition's variables, reads its files and runs its headersHelper. It fails if a variable
// is unset, and with an *ApprovalError. The caller adds Auth, from OAuth.
func (s Server) Target() (client.Target, error) {
	if s.NeedsApproval {
		// It may have been approved since it was loaded.
		if stored, _ := loadApprovals(); !stored.allow(s) {
			return client.Target{}, &ApprovalError{s}
		}
	}
	target, err := s.allowedTarget()
	if err != nil {
		return client.Target{}, fmt.Errorf("%s (%s): %w", s.Name, s.Source, err)
	}
	return target, nil
}

func (s Server) allowedTarget() (client.Target, error) {
	variables := s.newExpander()
	target, err := s.expand(variables)
	settings := s.expandConnection(variables)
	if err := cmp.Or(variables.err(), err); err != nil {
		return target, err
	}
	connection, err := settings.Load()
	if err != nil {
		return target, err
	}
	connection.Apply(&target)
	if s.isRemote() && s.entry.HeadersHelper != "" {
		err = s.addHelperHeaders(&target)
	}
	return target, err
}

// expand starts nothing. What is wrong with a variable is left in variables.
func (s Server) expand(variables *expander) (target client.Target, err error) {
	target = client.Target{Name: s.Name, Protocol: s.entry.protocol}
	if s.isRemote() {
		err = s.fillRemote(&target, variables)
	} else {
		err = s.fillLocal(&target, variables)
	}
	return target, err
}

func (s Server) fillRemote(target *client.Target, variables *expander) (err error) {
	target.URL, target.Header = strings.TrimSpace(variables.expand(s.entry.address())), http.Header{}
	for name, value := range s.entry.Headers {
		target.Header.Set(name, variables.expand(string(value)))
	}
	for name, variable := range s.entry.EnvHTTPHeaders {
		if value, _ := variables.lookUp(variable); strings.TrimSpace(value) != "" {
			target.Header.Set(name, value)
		}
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
		target.Command = append(target.Command, variables.argument(string(arg)))
	}
	if line := target.Command[0]; len(target.Command) == 1 && strings.Contains(line, " ") {
		// Several clients take a whole command line as the command.
		if _, missing := exec.LookPath(line); missing != nil {
			if words, err := Split(line); err == nil {
				target.Command = words
			}
		}
	}
	target.Env = s.environment(variables)
	if s.entry.Cwd != "" {
		target.Dir = variables.absolute(s.entry.Cwd)
	} else if s.source.inProject {
		target.Dir = s.source.workspace
	}
	return s.fileEnvErr
}

// environment is what the definition adds to mcpview's own, as KEY=VALUE pairs.
func (s Server) environment(variables *expander) (pairs []string) {
	env := map[string]string{}
	if name := s.source.client.projectVariable; name != "" {
		env[name] = s.source.workspace
	}
	maps.Copy(env, s.fileEnv)
	for key, written := range s.entry.Env {
		value := variables.expand(string(written))
		if s.source.client.appendsPath && strings.EqualFold(key, "PATH") {
			inherited := cmp.Or(env[key], os.Getenv(key))
			value = strings.Trim(inherited+string(os.PathListSeparator)+value, string(os.PathListSeparator))
		}
		env[key] = value
	}
	for _, key := range s.entry.EnvKeys {
		if _, given := env[key]; !given {
			env[key] = variables.environment(key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(env)) {
		pairs = append(pairs, key+"="+env[key])
	}
	return pairs
}
