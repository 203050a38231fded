package main

import "testing"

func TestLoginNamesTheFlagThatLiftsARefusal(t *testing.T) {
	t.Parallel()
	w, issuer, at := protected(t)
	issuer.Omit("code_challenge_methods_supported")
	w.run("login", at).exits(1).says("add --assume-pkce")
	w.loginOverSSH(at, "--assume-pkce")
	w.run("logout", at).exits(0).says("revoked")
}

func TestConnectionFlagsAreCheckedAndSaved(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("docs/a.txt", "a")
	w.run("ls", "--cert", "missing.crt").exits(2).says("cannot read the client certificate")
	w.run("servers", "add", "s", "--root", "docs", "--log-level", "debug", "--", "true").exits(0)
	w.run("servers", "show", "s").exits(0).shows("docs", "debug")
}
