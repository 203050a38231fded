package auth

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gofrs/flock"

	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/support/atomicfile"
)

// login is all that is kept about one server.
type login struct {
	Issuer            string       `json:"issuer"`
	TokenEndpoint     string       `json:"tokenEndpoint"`
	Resource          string       `json:"resource"`
	Client            registration `json:"client"`
	ClientSecret      string       `json:"clientSecret,omitempty"`
	ClientCredentials bool         `json:"clientCredentials,omitzero"`
	// AssumePKCE and NoResource are the Exceptions that it was made with. IssuerFoundAt is set if Issuer is one too.
	AssumePKCE    bool   `json:"assumePkce,omitzero"`
	NoResource    bool   `json:"noResource,omitzero"`
	IssuerFoundAt string `json:"issuerFoundAt,omitempty"`
	// Scopes were asked for. Wanted are those that the server has demanded since.
	Scopes       []string  `json:"scopes,omitempty"`
	Wanted       []string  `json:"wantedScopes,omitempty"`
	AccessToken  string    `json:"accessToken,omitempty"`
	RefreshToken string    `json:"refreshToken,omitempty"`
	RenewAt      time.Time `json:"renewAt,omitzero"`

	// key seals the login; nil where there is no keyring.
	key []byte
	// isNew is set until the first save, the only one that looks for a keyring.
	isNew bool
}

func (l *login) expired() bool   { return !l.RenewAt.IsZero() && time.Now().After(l.RenewAt) }
func (l *login) renewable() bool { return l.RefreshToken != "" || l.ClientCredentials }

// loginFile holds a login either as it is or sealed. docs/login.md describes it.
type loginFile struct {
	Version int    `json:"version"`
	Server  string `json:"server"`
	Login   *login `json:"login,omitempty"`
	Sealed  []byte `json:"sealed,omitempty"`
}

const fileVersion = 1

// store is one server's file. The keyring is not asked about a server that has none.
type store struct {
	id, server, path string
	pathErr          error
	keys             *keyStore
}

func newStore(server *url.URL, options Options) *store {
	// The query may choose a tenant, so it is part of a server's identity.
	sum := sha256.Sum256([]byte(publicURL(server) + "?" + server.RawQuery))
	s := &store{id: fmt.Sprintf("%x", sum[:16]), server: publicURL(server), keys: newKeyStore(options.Keyring)}
	dir := options.Dir
	if dir == "" {
		dir, s.pathErr = config.Dir()
		dir = filepath.Join(dir, "logins")
	}
	s.path = filepath.Join(dir, s.id+".json")
	return s
}

func (s *store) exists() bool {
	_, err := os.Stat(s.path)
	return s.pathErr == nil && err == nil
}

// lock keeps out other copies of mcpview.
func (s *store) lock(ctx context.Context) (*flock.Flock, error) {
	if s.pathErr != nil {
		return nil, s.pathErr
	}
	lock := flock.New(s.path + ".lock")
	err := os.MkdirAll(filepath.Dir(s.path), 0o700)
	if err == nil {
		_, err = lock.TryLockContext(ctx, 20*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot lock the stored login: %w", err)
	}
	return lock, nil
}

// update saves what edit returns, unless that is nil, and returns what is stored then.
func (s *store) update(ctx context.Context, edit func(context.Context, login) (*login, error)) (*login, error) {
	lock, err := s.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	stored, err := s.read()
	if err != nil {
		return nil, err
	}
	edited, err := edit(ctx, stored)
	if edited == nil {
		return &stored, err
	}
	if err := s.write(edited); err != nil {
		return nil, fmt.Errorf("cannot store the login: %w", err)
	}
	return edited, nil
}

// read returns an empty login if the stored one is damaged or its key is missing, so that logging in replaces it.
func (s *store) read() (login, error) {
	data, err := os.ReadFile(s.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return login{}, fmt.Errorf("cannot read the stored login: %w", err)
	}
	var file loginFile
	err = decode(data, &file)
	switch {
	case file.Version > fileVersion:
		return login{}, fmt.Errorf("%s %w", s.path, ErrNewerLogin)
	case err != nil || file.Server != s.server:
		return login{}, nil
	case file.Login != nil:
		return *file.Login, nil
	}
	opened := login{key: s.keys.get(s.id)}
	if plain, err := unseal(opened.key, file.Sealed, s.server); err != nil || decode(plain, &opened) != nil {
		return login{}, nil
	}
	return opened, nil
}

func (s *store) write(l *login) error {
	if l.isNew {
		l.key, l.isNew = s.keys.create(s.id), false
	}
	file := loginFile{Version: fileVersion, Server: s.server, Login: l}
	if l.key != nil {
		plain, err := json.Marshal(l, jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return err
		}
		file.Login = nil
		file.Sealed, err = seal(l.key, plain, s.server)
		if err != nil {
			return err
		}
	}
	data, err := json.Marshal(file, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return atomicfile.Write(s.path, append(data, '\n'), 0o600)
}

// remove returns the login that was stored, which is empty if it could not be read.
func (s *store) remove() (login, error) {
	if s.pathErr == nil {
		_ = os.Remove(s.refusalPath()) // there may be none
	}
	if !s.exists() {
		return login{}, ErrNotLoggedIn
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	lock, err := s.lock(ctx)
	if err != nil {
		return login{}, err
	}
	defer lock.Close()
	stored, _ := s.read()
	var file loginFile
	if data, err := os.ReadFile(s.path); err == nil && decode(data, &file) == nil && file.Sealed != nil {
		defer s.keys.remove(s.id)
	}
	return stored, os.Remove(s.path)
}
