package config

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"path/filepath"
	"slices"
	"testing"
)

// newCertificate returns a certificate and its key in PEM form.
func newCertificate(m machine) (cert, key string) {
	public, private, _ := ed25519.GenerateKey(nil)
	signed, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, public, private)
	m.must(err)
	encoded, _ := x509.MarshalPKCS8PrivateKey(private)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})),
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))
}

func TestConnectionSettingsInADefinition(t *testing.T) {
	m := newMachine(t)
	cert, key := newCertificate(m)
	m.write("@/mcpview/both.pem", "\ufeff"+cert+key)
	m.write("@/mcpview/config.toml", "[servers.s]\nurl = 'https://a.test'\ncacert = 'both.pem'\ncert = 'both.pem'\n"+
		"roots = ['~']\nlog_level = 'Debug'")
	target := m.target("s")
	if target.TLS.RootCAs == nil || len(target.TLS.Certificates) != 1 || target.LogLevel != "debug" ||
		!slices.Equal(target.Roots, []string{m.home}) {
		t.Errorf("target = %+v", target)
	}
	path := m.write(".cursor/mcp.json", `{"mcpServers": {"r": {"command": "x", "roots": [".", {"uri": ".cursor"}]}}}`)
	if got := m.target("r", path).Roots; !slices.Equal(got, []string{m.project, filepath.Dir(path)}) {
		t.Errorf("roots = %q", got)
	}
}

func TestBadConnectionSettingsNameTheCause(t *testing.T) {
	m := newMachine(t)
	certText, keyText := newCertificate(m)
	_, otherKey := newCertificate(m)
	cert, key := m.write("a.crt", certText), m.write("a.key", keyText)
	locked := m.write("locked.key", string(pem.EncodeToMemory(&pem.Block{Type: "ENCRYPTED PRIVATE KEY"})))
	for want, settings := range map[string]ConnectionSettings{
		"cannot read the client key": {Cert: cert, Key: "missing.key"},
		"is encrypted":               {Cert: cert, Key: locked},
		"does not match":             {Cert: cert, Key: m.write("other.key", otherKey)},
		"holds no private key":       {Cert: cert},
		"without its certificate":    {Key: key},
		"holds no certificate":       {CACert: key},
		"not in PEM form":            {Cert: m.write("a.p12", "\x30\x82")},
		"is not a folder":            {Roots: []string{cert}},
		"is not one of debug":        {LogLevel: "loud"},
	} {
		_, err := settings.Load()
		m.mentions(err, want)
	}
}
