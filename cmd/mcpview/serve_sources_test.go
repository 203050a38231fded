package main

import (
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpview/mcpview/client/mcptest"
)

func TestServeMasksFilesAndTablesUnlessToldNotTo(t *testing.T) {
	t.Parallel()
	const password = "hunter2secret99"
	w := newWorld(t)
	w.write("docs/app.yml", "password: "+password+"\n")
	db, err := sqlite3.Open(w.path("shop.db"))
	w.must(err)
	w.must(db.Exec("CREATE TABLE users(id INTEGER PRIMARY KEY, password); INSERT INTO users VALUES (1, '" + password +
		"')"))
	w.must(db.Close())
	for _, uri := range []string{w.uri("docs/app.yml"), "mcp://database/shop/users", "mcp://database/shop/users/1"} {
		w.run("cat", uri, "--", program, "serve", "docs", "shop.db").exits(0).shows("masked").hides(password)
		w.run("cat", uri, "--", program, "serve", "docs", "shop.db", "--no-mask").exits(0).shows(password)
	}
	guess := "mcp://database/shop/users?PASSWORD=" + password
	w.run("cat", guess, "--", program, "serve", "shop.db").exits(1).says("masked column")
	w.run("cat", guess, "--", program, "serve", "shop.db", "--no-mask").exits(0).shows(password)
	w.run("cat", "docs/app.yml").exits(0).shows(password)
}

func TestServeASelectionOfAFolderAndAServer(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	remote := mcptest.New(t, mcptest.Stdio)
	remote.Put("demo://wanted", "remote")
	remote.Put("demo://diary", "PRIVATE")
	w.write("a.txt", "ONE\nTWO\n")
	w.write("b.txt", "PRIVATE")
	w.write("../chosen", "a.txt:2-2\ndemo://wanted\nlater.txt\n")
	gateway := append([]string{"--", program, "serve", ".", "--from", "../chosen"}, remote.Args()...)
	run := func(args ...string) outcome { return w.run(append(args, gateway...)...) }
	run("cat", w.uri("a.txt"), "demo://wanted").exits(0).prints("TWO\nremote")
	run("ls", "--templates").exits(0).prints("")
	for _, uri := range []string{w.uri("b.txt"), "mcp://file/a.txt", "demo://diary"} {
		run("cat", uri).exits(1).prints("")
	}
	watch := w.start(append([]string{"watch"}, gateway...)...)
	watch.line("watching")
	w.write("later.txt", "now it exists")
	watch.line("created", "later.txt")
}

func TestServeRefusesWhatCannotBeMeant(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("bad", "a.txt\t\t9-1\n")
	w.run("serve", "--from", "bad").exits(1).says("bad", "line 1")
	w.run("serve", "--from", "missing").exits(1).says("missing")
	w.run("serve", "--from", "-").exits(2).says("--http")
	w.run("serve", "--from", "bad", "--memory").exits(2).says("--memory")
	w.env = append(w.env, gatewaysVariable+"=xxxx")
	w.run("serve", "--", program, "serve").exits(1).says("started itself")
}

func TestServeHidesTheSecretsThatACommandInherits(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.env = append(
		w.env, "WIKI_API_KEY=k7Qp2mXz91Lw", "DESKTOP_SESSION=ubuntu", "SSH_AUTH_SOCK=/run/agent", "OLDPWD=/srv/shop",
	)
	remote := mcptest.New(t, mcptest.Stdio)
	remote.Put("demo://me", "k7Qp2mXz91Lw on ubuntu, /run/agent, /srv/shop")
	w.run(append([]string{"cat", "demo://me", "--", program, "serve"}, remote.Args()...)...).exits(0).
		prints("[hidden] on ubuntu, /run/agent, /srv/shop")
}
