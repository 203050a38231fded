package main

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"

	"github.com/mcpview/mcpview/client/advice"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/client/workspace"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/files"
)

// The packages below this one say what went wrong. This file adds which flag or command would help.

// adviceByKind has what only commands say for every error of a kind. The first that applies is given, and package
// advice has the rest.
var adviceByKind = []struct {
	kind error
	text string
}{
	{resource.ErrCredential, "--all includes them"},
	{resource.ErrGitData, "--all includes it"},
	{resource.ErrIgnoredFolder, "write a slash after the name to take it"},
	{resource.ErrLinkLeadsOut, "name what it leads to"},
	{resource.ErrOutside, "add its folder with -s"},
	{content.ErrUnknownEncoding, "try --encoding NAME"},
	{files.ErrGitIndex, "repair it with git, or use --all"},
	{embeddedserver.ErrPartial, "check the permissions, or use --exclude"},
	{embeddedserver.ErrHostNotAllowed, "the server needs --allow-host"},
	{resource.ErrNeedsRoots, "offer a folder with --root DIR"},
	{resource.ErrNobodyToAsk, "run this in a terminal to answer"},
}

// checkRemedies replace the remedies of those findings of 'check' that a flag helps with.
var checkRemedies = map[string]string{
	"unreachable": "Check the address or the command; --log FILE records what was said.",
	"needs-login": "Give a key with -H, or run 'mcpview login'.",
	"too-large":   "Offer it in pieces through a template; --max-message lets mcpview read it.",
}

// joinType is the type of what errors.Join returns. Unwrap does not tell it from one message with several %w in it.
var joinType = reflect.TypeOf(errors.Join(errors.ErrUnsupported))

// splitJoined undoes errors.Join, at any depth. For nil it returns nothing.
func splitJoined(err error) []error {
	if err == nil {
		return nil
	}
	joined, wrapsSeveral := err.(interface{ Unwrap() []error })
	if !wrapsSeveral || reflect.TypeOf(err) != joinType {
		return []error{err}
	}
	var all []error
	for _, each := range joined.Unwrap() {
		all = append(all, splitJoined(each)...)
	}
	return all
}

// withAdvice is the text of an error, followed by what to try. Each of several joined errors gets its own advice.
func withAdvice(err error) string {
	var lines []string
	for _, each := range splitJoined(err) {
		lines = append(lines, advice.Append(each, adviceFor(each)).Error())
	}
	return strings.Join(lines, "\n")
}

// adviceFor says what to try after one error, or "".
func adviceFor(err error) string {
	if text := adviceFromDetails(err); text != "" {
		return text
	}
	for _, entry := range adviceByKind {
		if errors.Is(err, entry.kind) {
			return entry.text
		}
	}
	return advice.For(err, advice.Words{
		LogIn: "log in with `mcpview login`", List: "`mcpview ls` shows what the server has",
	})
}

// adviceFromDetails has the advice that depends on an error's fields.
func adviceFromDetails(err error) string {
	if text := loginAdvice(err); text != "" {
		return text
	}
	if miss, ok := errors.AsType[*workspace.NoMatchError](err); ok && miss.NotGlob == nil && miss.Nearest == "" {
		return patternAdvice(miss.Pattern)
	}
	if unknown, ok := errors.AsType[*workspace.UnknownServerError](err); ok {
		return serverAdvice(unknown.Word)
	}
	if unknown, ok := errors.AsType[*workspace.UnknownNameError](err); ok {
		if len(unknown.Known) == 0 {
			return "it offers none, and -s SERVER or -- COMMAND chooses another server"
		}
		return suggest(unknown.Name, unknown.Known, fmt.Sprintf("'mcpview %ss' lists them", unknown.Noun))
	}
	if unknown, ok := errors.AsType[*schema.UnknownArgumentError](err); ok {
		if len(unknown.Known) == 0 {
			return "it takes none"
		}
		return suggest(unknown.Name, unknown.Known, fmt.Sprintf("it takes %.500s", strings.Join(unknown.Known, ", ")))
	}
	if missing, ok := errors.AsType[*schema.MissingArgumentError](err); ok {
		return "add " + missing.Name + "=VALUE"
	}
	if unapproved, ok := errors.AsType[*config.ApprovalError](err); ok {
		return "read it with `mcpview servers approve " + unapproved.QuotedID() + "`"
	}
	switch {
	case errors.As(err, new(*workspace.AmbiguousNameError)):
		return "choose one with -s"
	case errors.As(err, new(*workspace.NotConnectedError)):
		return "add it with -s"
	}
	return ""
}

// patternAdvice guesses what was meant by a name that matches nothing.
func patternAdvice(pattern string) string {
	if config.IsURL(pattern) {
		return "a server's URL goes after -s"
	}
	if _, err := os.Stat(pattern); err == nil {
		return "to use the path as a server, write -s " + pattern
	}
	return "'mcpview ls' shows what is there"
}

// serverAdvice guesses what was meant by a SERVER that does not exist.
func serverAdvice(word string) string {
	host, _, _ := strings.Cut(word, "/")
	switch {
	case strings.Contains(word, "://"):
		return "'mcpview cat' reads a resource's URI"
	case strings.Contains(host, ":"):
		return "a URL starts with http:// or https://"
	}
	return "'mcpview servers' lists the names, and a command goes after --"
}

// explain is withAdvice for one error, but it also notices a mistyped command, which is taken for a SERVER.
func (a *app) explain(err error) string {
	unknown, ok := errors.AsType[*workspace.UnknownServerError](err)
	if ok && !strings.Contains(unknown.Word, ":") && !a.root.PersistentFlags().Changed("server") {
		if near := a.root.SuggestionsFor(unknown.Word); len(near) > 0 {
			return advice.Append(err, fmt.Sprintf("did you mean 'mcpview %s'?", near[0])).Error()
		}
	}
	return withAdvice(err)
}
