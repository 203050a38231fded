package workspace

import (
	"errors"
	"os"
	"strings"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/config"
)

// Typed is a server that the user typed as one line.
type Typed struct {
	// Target is for Add.
	Target client.Target
	// CanSave is set for a URL or a command. A path or a defined server has a name already.
	CanSave bool
	// written has neither the overrides nor the values of variables, since both may be secret.
	written client.Target
}

// ResolveTyped reads one line: a word as Resolve takes it, or else a command, which may start with KEY=VALUE words.
// A URL or a command goes through the code that reads config.toml, so it starts now as it will once it is saved.
func (w *Workspace) ResolveTyped(line string) (Typed, error) {
	line = strings.TrimSpace(line)
	switch {
	case line == "":
		return Typed{}, errors.New("give a URL, a folder or a command")
	case line == StandardInput:
		return Typed{}, errors.New("standard input can be opened only from the command line")
	case config.IsURL(line) || !w.isPathOrName(line):
		return w.resolveUnsaved(line)
	}
	targets, err := w.Resolve([]string{line}, nil)
	if err != nil {
		return Typed{}, err
	}
	return Typed{Target: targets[0]}, nil
}

func (w *Workspace) isPathOrName(line string) bool {
	if _, err := os.Stat(line); err == nil {
		return true
	}
	_, isName := w.Config().Find(line)
	return isName
}

func (w *Workspace) resolveUnsaved(line string) (Typed, error) {
	written, err := config.ParseServer(line)
	if err != nil {
		return Typed{}, err
	}
	written.Name = "server" // A URL is named below, since its host may be a variable.
	if len(written.Command) > 0 {
		written.Name = commandName(written.Command)
	}
	target, err := config.AsSaved(written)
	if err == nil && target.URL != "" {
		target.Name, err = urlName(target.URL)
	}
	if err != nil {
		return Typed{}, err
	}
	targets := []client.Target{w.withOverrides(target, config.OAuth{})}
	w.addHeader(targets)
	return Typed{Target: targets[0], CanSave: true, written: written}, nil
}

// Save adds the server to config.toml under a name.
func (t Typed) Save(name string) error {
	t.written.Name = name
	return config.AddTarget(t.written, config.ConnectionSettings{})
}
