//go:build unix

package main

import "testing"

func TestAGatewayRunsAFailedCommandAgain(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("docs/b.txt", "local")
	w.write("server.sh", "test -e tried || { : > tried; exit 1; }")
	attach, _ := w.serveOnHTTP(append([]string{"docs", "--no-auth"}, authored(t, "server.sh")...)...)
	w.eventually("the command's resource is served", func() bool {
		return w.run("cat", "demo://a.txt", "-s", attach).stdout == "it is up"
	})
}
