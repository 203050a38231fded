package main

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/transport"
)

// commonEncodings are offered by completion. Any name of the WHATWG Encoding Standard works.
var commonEncodings = []string{
	"big5", "euc-jp", "euc-kr", "gbk", "koi8-r", "shift_jis", "utf-16le",
	"windows-1250", "windows-1251", "windows-1252",
}

// sharedFlags are accepted by every command. flagUseOf says on which they act.
type sharedFlags struct {
	servers, headers, env, configFiles []string
	transport                          transport.Kind
	protocol, logPath, encoding        string
	timeout                            time.Duration
	maxMessage                         int64
	json                               bool
	embedded                           embeddedFlags
	connection                         connectionFlags
}

func (a *app) registerFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringArrayVarP(&a.servers, "server", "s", nil, "use this `SERVER`: a path, a URL or a name (repeatable)")
	flags.StringArrayVarP(&a.headers, "header", "H", nil, "send `'Name: value'` to HTTP servers (repeatable)")
	flags.StringArrayVarP(&a.env, "env", "e", nil, "set `KEY=VALUE` for stdio servers (repeatable)")
	flags.StringArrayVar(&a.configFiles, "config", nil, "also trust the servers in `FILE` (repeatable)")
	flags.Func("transport", "use only this `TRANSPORT`: http or sse", a.setTransport)
	flags.Func("protocol", "speak only this `REVISION`, such as 2025-11-25", a.setProtocol)
	flags.Func("timeout",
		fmt.Sprintf("wait this `DURATION` for a reply (default %gs)", client.DefaultTimeout.Seconds()),
		a.setTimeout)
	flags.Func("max-message",
		fmt.Sprintf("refuse a message over this `SIZE` (default %dMiB)", client.DefaultMaxMessage>>20),
		a.setMaxMessage)
	flags.StringVar(&a.logPath, "log", "", "append every message to `FILE`, as JSON Lines")
	flags.Func("encoding", "read text of unknown encoding as `CHARSET`, such as gbk",
		func(name string) error {
			a.encoding = name
			return content.AssumeEncoding(name)
		})
	flags.BoolVar(&a.json, "json", false, "print JSON Lines")
	a.embedded.register(flags)
	a.connection.register(root)

	for name, complete := range map[string]cobra.CompletionFunc{
		"server":    a.completeServers,
		"encoding":  cobra.FixedCompletions(commonEncodings, cobra.ShellCompDirectiveNoFileComp),
		"transport": cobra.FixedCompletions([]string{"http", "sse"}, cobra.ShellCompDirectiveNoFileComp),
		"protocol":  cobra.FixedCompletions(mcp.ValidProtocolVersions, cobra.ShellCompDirectiveNoFileComp),
	} {
		cobra.CheckErr(root.RegisterFlagCompletionFunc(name, complete))
	}
}

func (f *sharedFlags) setTransport(text string) (err error) {
	f.transport, err = config.ParseTransport(text)
	return err
}

func (f *sharedFlags) setProtocol(text string) error {
	if !slices.Contains(mcp.ValidProtocolVersions, text) {
		return fmt.Errorf("the revisions are %s", strings.Join(mcp.ValidProtocolVersions, ", "))
	}
	f.protocol = text
	return nil
}

func (f *sharedFlags) setTimeout(text string) (err error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	f.timeout, err = time.ParseDuration(text)
	if err != nil || f.timeout <= 0 {
		return errors.New("give a time above zero, such as 500ms, 10s or 2m")
	}
	return nil
}

func (f *sharedFlags) setMaxMessage(text string) (err error) {
	f.maxMessage, err = parseSize(text)
	return err
}

func parseSize(text string) (int64, error) {
	size, err := humanize.ParseBytes(text)
	if err != nil || size == 0 || size > math.MaxInt64/2 {
		return 0, errors.New("give a size above zero, such as 500kB or 1GiB")
	}
	return int64(size), nil
}

// parseHeaders checks -H. This is not left to the flag parser, which would quote the secret in its error.
func (f *sharedFlags) parseHeaders() (http.Header, error) {
	header := http.Header{}
	for _, line := range f.headers {
		name, value, ok := strings.Cut(line, ":")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		notToken := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/;<=>?@[\]{}`, r) }
		if !ok || name == "" || strings.ContainsFunc(name, notToken) || strings.ContainsAny(value, "\r\n") {
			return nil, usageError("-H takes one line in quotes, such as -H 'Authorization: Bearer TOKEN'")
		}
		header.Add(name, value)
	}
	return header, nil
}

func (f *sharedFlags) checkEnv() error {
	if slices.ContainsFunc(f.env, func(setting string) bool { return strings.Index(setting, "=") < 1 }) {
		return usageError("-e takes KEY=VALUE; a stdio server has the rest of the environment already")
	}
	return nil
}

// repeated returns the flags that a copied command needs and that a server's target does not tell. Paths are made
// absolute, since it may be pasted in another folder.
func (f *sharedFlags) repeated() (words []string) {
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, flag, value)
			}
		}
	}
	addPaths := func(flag string, paths ...string) {
		for _, path := range paths {
			if absolute, err := filepath.Abs(path); err == nil && path != "" {
				add(flag, absolute)
			}
		}
	}
	addPaths("--config", f.configFiles...)
	addPaths("--cacert", f.connection.CACert)
	addPaths("--cert", f.connection.Cert)
	addPaths("--key", f.connection.Key)
	addPaths("--root", f.connection.Roots...)
	add("--log-level", f.connection.LogLevel)
	add("--encoding", f.encoding)
	if f.timeout > 0 {
		add("--timeout", f.timeout.String())
	}
	if f.maxMessage > 0 {
		add("--max-message", strconv.FormatInt(f.maxMessage, 10))
	}
	if f.embedded.maxFile > 0 {
		add("--max-file", strconv.FormatInt(f.embedded.maxFile, 10))
	}
	add("--include", f.embedded.include...)
	add("--exclude", f.embedded.exclude...)
	if f.embedded.all {
		words = append(words, "--all")
	}
	return words
}
