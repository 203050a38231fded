package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/auth/authtest"
	"github.com/mcpview/mcpview/cmd/internal/terminal"
)

// protected is a workshop behind a login. Calling a tool takes a scope of its own.
func protected(t *testing.T) (w *world, issuer *authtest.Issuer, address string) {
	w, issuer = newWorld(t), authtest.NewIssuer(t)
	w.env = append(w.env, "MCPVIEW_KEYRING=off")
	return w, issuer, w.host(issuer.Protect(newWorkshop(), func(r *http.Request) string {
		return map[string]string{"tools/call": "run"}[r.Header.Get("Mcp-Method")]
	}))
}

var loginAddress = regexp.MustCompile(`http://\S+/authorize[!-~]+`)

// loginOverSSH approves in a browser elsewhere, and pastes where that ends.
func (w *world) loginOverSSH(args ...string) {
	w.t.Helper()
	command := w.command(append([]string{"login"}, args...)...)
	command.Env = append(command.Env, "SSH_CONNECTION=set")
	s := w.openCommand(command, terminal.Options{Width: 600, Height: 20}).wait("Paste that page's address")
	s.Type(authtest.Approve(w.t, loginAddress.FindString(s.Screen())))
	s.Press("enter")
	s.exits(0).wait("logged in to")
}

func TestLoginUseStepUpAndLogout(t *testing.T) {
	t.Parallel()
	w, issuer, at := protected(t)
	w.run("tools", "-s", at).exits(1).says("mcpview login")
	w.loginOverSSH(at)
	issuer.Revoke("access")
	w.run("tools", "-s", at, "--log", "wire.log").exits(0).shows("echo")
	if log, err := os.ReadFile(w.path("wire.log")); err != nil || strings.Contains(string(log), "access-") ||
		strings.Contains(string(log), "refresh-") {
		t.Errorf("%v: %s", err, log)
	}
	w.run("tools", "-s", at, "-H", "Authorization: Bearer mine").exits(1).says("401")

	w.run("call", "echo", "text=a", "-s", at).exits(1).says("mcpview login")
	w.loginOverSSH(at)
	w.run("call", "echo", "text=a", "-s", at).exits(0)

	w.run("logout", at).exits(0).says("logged out")
	w.run("logout", at).exits(0).says("no login")
	w.run("tools", "-s", at).exits(1).says("mcpview login")
}

func TestLoginOpensTheBrowser(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the opener is replaced through PATH")
	}
	t.Parallel()
	w, issuer, at := protected(t)
	issuer.Clients["mine"] = authtest.Client{Secret: "hunter2", AuthMethod: "client_secret_basic"}
	opener := w.write("bin/xdg-open", "#!/bin/sh\necho \"$1\" > opened\n")
	w.must(os.Chmod(opener, 0o755))
	w.env = append(w.env, "PATH="+filepath.Dir(opener), "DISPLAY=:none", "MCPVIEW_CLIENT_SECRET=hunter2")
	login := w.start("login", at, "--client-id", "mine", "--scope", "run")
	var opened []byte
	w.eventually("the browser is opened", func() bool {
		opened, _ = os.ReadFile(w.path("opened"))
		return strings.HasSuffix(string(opened), "\n")
	})
	authtest.Visit(t, strings.TrimSpace(string(opened)))
	login.wait().exits(0).says("logged in to", "no keyring").hides("hunter2")
	w.run("call", "echo", "text=a", "-s", at).exits(0)
}

func TestClientCredentialsNeedNoLogin(t *testing.T) {
	t.Parallel()
	w, issuer, at := protected(t)
	issuer.Clients["robot"] = authtest.Client{Secret: "hunter2", AuthMethod: "client_secret_basic"}
	w.configure(fmt.Sprintf(
		"[servers.shop]\nurl = %q\noauth = { client_id = \"robot\", client_secret = \"${SECRET}\", "+
			"client_credentials = true }\n", at,
	))
	w.env = append(w.env, "SECRET=wrong-secret")
	w.run("tools", "-s", "shop").exits(1).says("invalid_client").hides("wrong-secret")
	w.env = append(w.env, "SECRET=hunter2")
	w.run("call", "echo", "text=a", "-s", "shop").exits(0)
}

func TestLoginWhereThereIsNone(t *testing.T) {
	t.Parallel()
	w, _, at := protected(t)
	w.run("login").exits(2).says("needs one SERVER")
	w.run("login", ".").exits(1).says("not an HTTP server")
	w.run("login", at, "-H", "Authorization: Bearer mine").exits(1).says("Authorization header")
	w.run("login", w.host(newWorkshop())).exits(1).says("asks for no login")
}

func TestLoginAndCallFromTheBrowser(t *testing.T) {
	t.Parallel()
	w, _, at := protected(t)
	s := w.openCommand(w.command(at), terminal.Options{Width: 600, Height: 24})
	logIn := func() {
		s.Press("L")
		s.wait("/authorize")
		s.Paste(authtest.Approve(t, loginAddress.FindString(s.Screen())))
		s.Press("enter")
		s.waitGone("/authorize").wait("draw_chart")
	}
	callEcho := func() {
		s.Press("enter")
		s.wait("Tool · echo")
		s.Press("down", "ctrl+u")
		s.Type("hello")
		s.Press("ctrl+s")
	}
	s.wait("Login needed")
	logIn()
	s.Type("/cho")
	s.Press("enter")
	s.wait("What to repeat")
	s.Press("esc")
	callEcho()
	s.wait("403")
	logIn()
	callEcho()
	s.wait(`"hello" <nil>`)
}
