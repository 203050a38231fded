package commandline

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client"
)

// word is one word of a command, not yet quoted.
type word struct {
	text              string
	mayHoldCredential bool
}

// words are those that choose the server, and give it what its definition does not.
func (s Server) words() ([]word, error) {
	target := s.Target
	name, defined := s.definition()
	var words []word
	if target.Protocol != defined.Protocol {
		words = append(words, word{text: "--protocol"}, word{text: target.Protocol})
	}
	if target.URL != "" && target.Transport != defined.Transport {
		words = append(words, word{text: "--transport"}, word{text: string(target.Transport)})
	}
	for _, header := range slices.Sorted(maps.Keys(target.Header)) {
		if !slices.Equal(target.Header[header], defined.Header[header]) {
			for _, value := range target.Header[header] {
				words = append(words, word{text: "-H"}, word{header + ": " + value, true})
			}
		}
	}
	for _, setting := range target.Env {
		if !slices.Contains(defined.Env, setting) {
			words = append(words, word{text: "-e"}, word{setting, true})
		}
	}
	switch {
	case name != "":
		return append(words, word{text: "-s"}, word{text: name}), nil
	case target.URL != "":
		return append(words, word{text: "-s"}, word{target.URL, true}), nil
	case target.Dir != "":
		return nil, fmt.Errorf("the definition of %s has changed since it was started", target.Name)
	case len(target.Command) > 0:
		words = append(words, word{text: "--"})
		for _, text := range target.Command {
			words = append(words, word{text, true})
		}
		return words, nil
	case target.Path == "" || target.Path == "-":
		return nil, errors.New("no other command can reach " + target.Name + ", which lives only in this one")
	}
	path, err := filepath.Abs(target.Path)
	return append(words, word{text: "-s"}, word{text: path}), err
}

// definition finds the defined server that the target was made of, and the word that stands for it.
func (s Server) definition() (name string, defined client.Target) {
	for _, server := range s.Defined.Servers {
		// A name that is taken gets a number.
		if s.Target.Name != server.Name && !strings.HasPrefix(s.Target.Name, server.Name+"-") {
			continue
		}
		defined, err := server.Target()
		if err != nil || !isMadeOf(s.Target, defined) {
			continue
		}
		if _, err := os.Lstat(server.Name); err == nil || server.Shadowed {
			return server.ID, defined
		}
		return server.Name, defined
	}
	return "", client.Target{}
}

// isMadeOf reports whether flags alone could turn a defined server into the target.
func isMadeOf(target, defined client.Target) bool {
	for header := range defined.Header {
		if target.Header[header] == nil {
			return false
		}
	}
	return target.URL == defined.URL && slices.Equal(target.Command, defined.Command) && target.Dir == defined.Dir &&
		len(target.Env) >= len(defined.Env) && slices.Equal(target.Env[:len(defined.Env)], defined.Env)
}
