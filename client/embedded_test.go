package client_test

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/transport"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/files"
)

const folderArgument = "serve-a-folder"

func init() {
	if len(os.Args) == 3 && os.Args[1] == folderArgument {
		if server, err := folderServer(os.Args[2]); err == nil {
			_ = server.ServeStdio(context.Background(), os.Stdin, os.Stdout)
		}
		syscall.Exit(0)
	}
}

func folderServer(dir string) (*embeddedserver.Server, error) {
	provider, err := files.New(files.Options{Live: true}, dir)
	if err != nil {
		return nil, err
	}
	return embeddedserver.New(embeddedserver.Options{}, provider), nil
}

func TestParallelListensOnOurOwnServerMissNothing(t *testing.T) {
	t.Parallel()
	for _, kind := range []transport.Kind{transport.InProcess, transport.Stdio} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			dir := ok(filepath.EvalSymlinks(t.TempDir()))(t)
			write := func(number int, text string) string {
				path := filepath.Join(dir, fmt.Sprint(100+number))
				wantEqual(t, os.WriteFile(path, []byte(text), 0o600), nil)
				return "file://" + ok(url.JoinPath("/", filepath.ToSlash(path)))(t)
			}
			var uris []string
			for i := range 12 {
				uris = append(uris, write(i, "first"))
			}
			target := client.Target{
				Command: []string{ok(os.Executable())(t), folderArgument, dir}, Protocol: resource.ModernProtocol,
			}
			if kind == transport.InProcess {
				server := ok(folderServer(dir))(t)
				target.Command, target.Embedded, target.Release = nil, server.MCP(), func() { _ = server.Close() }
			}
			conn := dial(t, target, client.Options{})
			listing := followResources(t, conn)
			listing.shows(uris...)
			var followers []followed
			for _, uri := range uris {
				followers = append(followers, follow(t, conn, uri, automatic))
			}
			for _, f := range followers {
				f.shows("first", resource.Live)
			}
			// The end of a listen must not silence the others.
			for round := range 4 {
				text := fmt.Sprint("round ", round)
				for i := range followers {
					write(i, text)
				}
				uris = append(uris, write(len(uris), "new"))
				for _, f := range followers {
					f.shows(text, resource.Live)
				}
				listing.shows(uris...)
				followers[len(followers)-1].stop()
				followers = followers[:len(followers)-1]
			}
		})
	}
}
