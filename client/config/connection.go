package config

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/resource"
)

// ConnectionSettings can be given both by flags and by a definition.
type ConnectionSettings struct {
	// CACert, Cert and Key are PEM files. Without Key, the key is in Cert.
	CACert string `toml:"cacert,omitempty" json:",omitempty"`
	Cert   string `toml:"cert,omitempty" json:",omitempty"`
	Key    string `toml:"key,omitempty" json:",omitempty"`
	// Roots are the folders that the server is told of.
	Roots    []string `toml:"roots,omitempty" json:",omitempty"`
	LogLevel string   `toml:"log_level,omitempty" json:",omitempty"`
}

// withPaths returns a copy in which each file and folder has gone through change.
func (s ConnectionSettings) withPaths(change func(string) string) ConnectionSettings {
	s.Roots = slices.Clone(s.Roots)
	paths := []*string{&s.CACert, &s.Cert, &s.Key}
	for i := range s.Roots {
		paths = append(paths, &s.Roots[i])
	}
	for _, path := range paths {
		if *path != "" {
			*path = change(*path)
		}
	}
	return s
}

// Connection is ConnectionSettings with the files read. The zero value changes nothing.
type Connection struct {
	authorities  *x509.CertPool
	certificates []tls.Certificate
	roots        []string
	logLevel     string
}

// Load reads the files and checks the rest.
func (s ConnectionSettings) Load() (Connection, error) {
	s = s.withPaths(absolutePath)
	loaded := Connection{roots: s.Roots, logLevel: strings.ToLower(s.LogLevel)}
	if loaded.logLevel != "" && !slices.Contains(resource.LogLevels, loaded.logLevel) {
		levels := strings.Join(resource.LogLevels, ", ")
		return Connection{}, fmt.Errorf("the log level %q is not one of %s", s.LogLevel, levels)
	}
	for _, root := range s.Roots {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			return Connection{}, fmt.Errorf("the root %q is not a folder", root)
		}
	}
	var authorityErr, certificateErr error
	if s.CACert != "" {
		loaded.authorities, authorityErr = loadAuthorities(s.CACert)
	}
	if s.Cert != "" || s.Key != "" {
		loaded.certificates, certificateErr = loadCertificate(s.Cert, s.Key)
	}
	return loaded, cmp.Or(authorityErr, certificateErr)
}

// Apply puts each setting that is given in the place of the target's own.
func (c Connection) Apply(target *client.Target) {
	target.LogLevel = cmp.Or(c.logLevel, target.LogLevel)
	if len(c.roots) > 0 {
		target.Roots = c.roots
	}
	if target.URL == "" || c.authorities == nil && c.certificates == nil {
		return
	}
	target.TLS = cmp.Or(target.TLS.Clone(), &tls.Config{})
	target.TLS.RootCAs = cmp.Or(c.authorities, target.TLS.RootCAs)
	if c.certificates != nil {
		target.TLS.Certificates = c.certificates
	}
}

func absolutePath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

func readPEM(what, path string) ([]byte, error) {
	text, err := readText(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read the %s: %w", what, err)
	case !bytes.Contains(text, []byte("-----BEGIN ")):
		return nil, fmt.Errorf("the %s %s is not in PEM form; openssl converts DER and PKCS #12 files", what, path)
	}
	return text, nil
}

// loadAuthorities adds to the system's, since a login may lead to a public provider.
func loadAuthorities(path string) (*x509.CertPool, error) {
	text, err := readPEM("authority's certificate", path)
	if err != nil {
		return nil, err
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	if !pool.AppendCertsFromPEM(text) {
		return nil, fmt.Errorf("%s holds no certificate", path)
	}
	return pool, nil
}

func loadCertificate(certPath, keyPath string) ([]tls.Certificate, error) {
	if certPath == "" {
		return nil, errors.New("a client key is given without its certificate")
	}
	keyPath = cmp.Or(keyPath, certPath)
	cert, certErr := readPEM("client certificate", certPath)
	key, keyErr := readPEM("client key", keyPath)
	if err := cmp.Or(certErr, keyErr); err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(cert, key)
	switch {
	case err == nil:
		return []tls.Certificate{pair}, nil
	case !bytes.Contains(cert, []byte("CERTIFICATE-----")):
		return nil, fmt.Errorf("%s holds no certificate", certPath)
	case !bytes.Contains(key, []byte("PRIVATE KEY-----")):
		return nil, fmt.Errorf("%s holds no private key, which a client certificate needs", keyPath)
	case bytes.Contains(key, []byte("ENCRYPTED")):
		return nil, fmt.Errorf("the client key %s is encrypted; `openssl pkey` writes a copy that is not", keyPath)
	case strings.Contains(err.Error(), "does not match"): // The library has no kinds of error.
		return nil, fmt.Errorf("the key in %s does not match the certificate in %s", keyPath, certPath)
	}
	return nil, fmt.Errorf("cannot use %s with the key in %s: %w", certPath, keyPath, err)
}
