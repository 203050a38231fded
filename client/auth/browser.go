package auth

import (
	"errors"
	"net/url"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/cli/browser"

	"github.com/mcpview/mcpview/client/resource"
)

// openerTimeout is how long to wait for the program that opens the browser to fail. Some run until it closes.
const openerTimeout = 500 * time.Millisecond

var silenceOpener = sync.OnceFunc(func() { browser.Stdout, browser.Stderr = nil, nil })

// escapeQuery escapes what package url leaves in a query although no address may
// have it. Windows puts the address between quotes in the browser's command line.
var escapeQuery = strings.NewReplacer(
	`"`, "%22", " ", "%20", "<", "%3C", ">", "%3E", `\`, "%5C", "^", "%5E", "`", "%60", "|", "%7C",
)

// Site is where an address leads, for a user who must decide whether to go there.
type Site struct {
	Host string
	// Warning is what is suspect about it, if anything.
	Warning string
	address string
}

// SiteOf fails for anything but a web address.
func SiteOf(address string) (Site, error) {
	parsed, err := url.Parse(address)
	if err != nil || !isWeb(parsed) {
		return Site{}, errors.New("only http and https addresses are opened")
	}
	site := Site{Host: strings.ToLower(parsed.Host), address: escapeQuery.Replace(parsed.String())}
	switch {
	case strings.Contains(site.Host, "xn--") || utf8.RuneCountInString(site.Host) != len(site.Host):
		site.Warning = "This name has letters that can imitate others."
	case parsed.User != nil:
		site.Warning = "What stands before the @ is not the site."
	case parsed.Scheme == "http" && !resource.IsLoopback(parsed.Hostname()):
		site.Warning = "The connection is not encrypted."
	}
	return site, nil
}

// OpenBrowser shows a web address in the user's browser. It fails over SSH and
// without a display, where the caller must show the address instead.
func OpenBrowser(address string) error {
	site, err := SiteOf(address)
	switch {
	case err != nil:
		return err
	case os.Getenv("SSH_CONNECTION") != "" || os.Getenv("SSH_TTY") != "":
		return errors.New("a browser cannot be opened over SSH")
	case !hasDisplay():
		return errors.New("there is no display to open a browser on")
	}
	silenceOpener()
	failed := make(chan error, 1)
	go func() { failed <- browser.OpenURL(site.address) }()
	select {
	case err := <-failed:
		return err
	case <-time.After(openerTimeout):
		return nil
	}
}

func hasDisplay() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" ||
		os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "" || os.Getenv("WSL_DISTRO_NAME") != ""
}
