package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// definition has the fields that any client gives a server. Variables are not yet expanded.
type definition struct {
	Command program           `json:"command"`
	Args    []scalar          `json:"args"`
	Env     map[string]scalar `json:"env"`
	EnvFile string            `json:"envFile"`
	Cwd     string            `json:"cwd"`
	Roots   roots             `json:"roots"`

	Type          string            `json:"type"`
	URL           string            `json:"url"`
	HTTPURL       string            `json:"httpUrl"`
	ServerURL     string            `json:"serverUrl"`
	Headers       map[string]scalar `json:"headers"`
	HeadersHelper string            `json:"headersHelper"`
	OAuth         foreignOAuth      `json:"oauth"`
	Auth          foreignOAuth      `json:"auth"`

	// Transport is a name, or in Cline's files an object with the rest of the definition.
	Transport     jsontext.Value `json:"transport"`
	TransportType string         `json:"transportType"`

	// Codex has these.
	HTTPHeaders    map[string]scalar `json:"http_headers"`
	EnvHTTPHeaders map[string]string `json:"env_http_headers"`
	BearerTokenEnv string            `json:"bearer_token_env_var"`
	Scopes         words             `json:"scopes"`

	// OpenCode has this.
	Environment map[string]scalar `json:"environment"`

	// Goose has these. EnvKeys and ClientSecretKey name its secrets.
	Cmd             string            `json:"cmd"`
	URI             string            `json:"uri"`
	Envs            map[string]scalar `json:"envs"`
	EnvKeys         []string          `json:"env_keys"`
	ClientID        string            `json:"client_id"`
	ClientSecretKey string            `json:"client_secret_key"`

	// Copilot CLI, Devin and Kiro have these.
	OAuthClientID     string `json:"oauthClientId"`
	OAuthClientSecret string `json:"oauthClientSecret"`
	OAuthGrantType    string `json:"oauthGrantType"`
	OAuthScopes       words  `json:"oauthScopes"`
	OAuthRedirectPort scalar `json:"oauthRedirectPort"`

	Enabled  *bool `json:"enabled"`
	Disabled bool  `json:"disabled"`

	Restrictions restrictionFields `json:",embed"` //nolint:staticcheck // it knows the option by an older name
	Unknown      entries           `json:",embed"` //nolint:staticcheck // likewise

	// Only mcpview's own file sets these.
	transport, protocol string
	literalEnvFile      bool
	ownOAuth            *OAuth
	connection          ConnectionSettings
}

// decodeDefinition moves what clients spell differently into one field each.
func decodeDefinition(text jsontext.Value) (d definition, err error) {
	err = json.Unmarshal(text, &d, lenientOptions)
	var transportName string
	if d.Transport.Kind() == '{' {
		err = cmp.Or(err, json.Unmarshal(d.Transport.Clone(), &d, lenientOptions))
	} else {
		_ = json.Unmarshal(d.Transport, &transportName) // there may be none
	}
	d.Type = cmp.Or(d.Type, transportName, d.TransportType)
	d.Command.Path, d.URL = cmp.Or(d.Command.Path, d.Cmd), cmp.Or(d.URL, d.URI)
	d.Args = slices.Concat(d.Command.Args, d.Args)
	d.Env = merged(d.Command.Env, d.Environment, d.Envs, d.Env)
	d.Headers = merged(d.HTTPHeaders, d.Headers)
	d.connection.Roots = d.Roots
	if d.Auth.ClientID != "" {
		d.OAuth, d.Auth = d.Auth, d.OAuth
	}
	if strings.EqualFold(d.Type, "sse") {
		// Clients that are told "http" fall back to SSE, so only "sse" pins the transport.
		d.transport = "sse"
	}
	return d, wrongType(err)
}

func merged(layers ...map[string]scalar) map[string]scalar {
	all := map[string]scalar{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}

func (d definition) address() string { return cmp.Or(d.HTTPURL, d.URL, d.ServerURL) }

// login gathers the OAuth settings, wherever the client has them. Variables are not yet expanded.
func (s Server) login() OAuth {
	d := s.entry
	if d.ownOAuth != nil {
		return *d.ownOAuth
	}
	oauth := OAuth{
		ClientID:     cmp.Or(d.OAuth.ClientID, d.OAuthClientID, d.ClientID),
		ClientSecret: cmp.Or(d.OAuth.ClientSecret, d.OAuthClientSecret),
		MetadataURL:  d.OAuth.ClientMetadataURL,
		RedirectURL:  cmp.Or(d.OAuth.RedirectURI, d.OAuth.CallbackURL),
		Scopes: slices.Concat(
			d.OAuth.Scopes, d.OAuth.Scope, d.OAuth.OAuthScopes, d.Auth.Scopes, d.OAuthScopes, d.Scopes,
		),
		ClientCredentials: d.OAuthGrantType == "client_credentials",
	}
	if d.ClientSecretKey != "" {
		oauth.ClientSecret = "${" + d.ClientSecretKey + "}"
	}
	port := cmp.Or(d.OAuth.CallbackPort, d.OAuth.RedirectPort, d.Auth.RedirectPort, d.OAuthRedirectPort)
	switch {
	case oauth.RedirectURL == "" && port != "":
		oauth.RedirectURL = fmt.Sprintf(cmp.Or(s.source.client.redirect, "http://localhost:%s/callback"), port)
	case oauth.RedirectURL == "":
		oauth.RedirectURL = s.source.redirectURL
	case strings.HasPrefix(oauth.RedirectURL, "127.0.0.1:"), strings.HasPrefix(oauth.RedirectURL, "localhost:"):
		oauth.RedirectURL = "http://" + oauth.RedirectURL // Kiro takes a host and a port alone.
	}
	return oauth
}

// program is a command, which Zed may give as an object, and OpenCode as a list.
type program struct {
	Path string            `json:"path"`
	Args []scalar          `json:"args"`
	Env  map[string]scalar `json:"env"`
}

func (p *program) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	switch decoder.PeekKind() {
	case '{':
		type plain program
		return json.UnmarshalDecode(decoder, (*plain)(p))
	case '[':
		var line []scalar
		err := json.UnmarshalDecode(decoder, &line)
		if len(line) > 0 {
			p.Path, p.Args = string(line[0]), line[1:]
		}
		return err
	}
	return json.UnmarshalDecode(decoder, &p.Path)
}

// foreignOAuth is another client's OAuth settings.
type foreignOAuth struct {
	ClientID, ClientSecret, ClientMetadataURL string
	RedirectURI, CallbackURL                  string
	CallbackPort, RedirectPort                scalar
	Scopes, Scope, OAuthScopes                words

	Unknown entries `json:",embed"` //nolint:staticcheck // it knows the option by an older name
}

// UnmarshalJSON takes any shape, since some clients have a word or a boolean here, and most servers work without.
func (o *foreignOAuth) UnmarshalJSON(data []byte) error {
	type plain foreignOAuth
	_ = json.Unmarshal(data, (*plain)(o), lenientOptions)
	return nil
}

// words are a list, or one string with spaces in it. Anything else is no words.
type words []string

func (w *words) UnmarshalJSON(data []byte) error {
	if spaced := ""; json.Unmarshal(data, &spaced) == nil {
		*w = strings.Fields(spaced)
	} else {
		_ = json.Unmarshal(data, (*[]string)(w))
	}
	return nil
}

// roots are folders, each given as a path, a file URI, or an object with a uri as in the protocol.
type roots []string

func (r *roots) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	var items []jsontext.Value
	err := json.UnmarshalDecode(decoder, &items)
	for _, item := range items {
		var root struct{ URI string }
		if json.Unmarshal(item, &root.URI) != nil {
			err = cmp.Or(err, json.Unmarshal(item, &root, lenientOptions))
		}
		*r = append(*r, root.URI)
	}
	return err
}

// scalar is a string that may be written as a number, a boolean or null.
type scalar string

func (s *scalar) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if kind := decoder.PeekKind(); kind != '0' && kind != 't' && kind != 'f' {
		return json.UnmarshalDecode(decoder, (*string)(s))
	}
	value, err := decoder.ReadValue()
	*s = scalar(value)
	return err
}

// UnmarshalText is for TOML, which hands over any scalar as text.
func (s *scalar) UnmarshalText(text []byte) error {
	*s = scalar(text)
	return nil
}
