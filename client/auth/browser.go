package auth

import (
	"errors"
	"net/url"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/cli/browser"
)

// openerPatience is how long an opener has to fail. Some last as long as the browser.
const openerPatience = 500 * time.Millisecond

var silenceOpener = sync.OnceFunc(func() { browser.Stdout, browser.Stderr = nil, nil })

// OpenBrowser shows a web address in the user's browser. It fails over SSH and
// without a display, where the caller must show the address instead.
func OpenBrowser(address string) error {
	parsed, err := url.Parse(address)
	switch {
	case err != nil || !isWeb(parsed):
		return errors.New("only http and https addresses are opened")
	case os.Getenv("SSH_CONNECTION") != "" || os.Getenv("SSH_TTY") != "":
		return errors.New("a browser cannot be opened over SSH")
	case runtime.GOOS != "darwin" && runtime.GOOS != "windows" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY")+os.Getenv("WSL_DISTRO_NAME") == "":
		return errors.New("there is no display to open a browser on")
	}
	silenceOpener()
	failed := make(chan error, 1)
	go func() { failed <- browser.OpenURL(parsed.String()) }()
	select {
	case err := <-failed:
		return err
	case <-time.After(openerPatience):
		return nil
	}
}
