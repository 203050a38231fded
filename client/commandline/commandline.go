// Package commandline writes a request as an mcpview command for a POSIX shell, which makes the same request.
//
// A command is often pasted into a chat or a bug report, so the credentials of the connection are not in it. A server
// from a config file goes by its name, and any other credential becomes a variable of the shell.
package commandline

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// Request is the part of a command that says what is asked for.
type Request struct {
	command string
	// words follow the command.
	words []string
	// input, if not empty, is piped to it.
	input string
}

// Read asks for a resource.
func Read(uri string) (Request, error) {
	if !strings.Contains(uri, "**") && !strings.HasPrefix(uri, "-") {
		return Request{command: "cat", words: []string{uri}}, nil
	}
	// cat would take this for a glob or a flag, but reads what a template makes as it is.
	anyURI := resource.Template{URITemplate: "{+uri}"}
	if made, err := anyURI.Expand(map[string]string{"uri": uri}); err != nil || made != uri {
		return Request{}, errors.New("this URI cannot be written on a command line")
	}
	return Request{command: "cat", words: []string{anyURI.URITemplate, "uri=" + uri}}, nil
}

// Template asks for what a template makes of an object of strings. With a nil one, each variable is left to fill in.
func Template(template resource.Template, values jsontext.Value) (Request, error) {
	request := Request{command: "cat", words: []string{template.URITemplate}}
	for _, name := range template.Variables() {
		if value := lenient.Value(values).Get(name); value != "" || values == nil {
			request.words = append(request.words, name+"="+value.String())
		}
	}
	texts := map[string]string{}
	for name, value := range lenient.Value(values).Members() {
		texts[name] = value.String()
	}
	isAwkward := func(word string) bool { return strings.HasPrefix(word, "-") || strings.Contains(word, "\x00") }
	if len(request.words) > 1 && strings.Contains(template.URITemplate, ":") &&
		!slices.ContainsFunc(request.words, isAwkward) {
		return request, nil
	}
	uri, err := template.Expand(texts)
	if err != nil {
		return Request{}, err
	}
	return Read(uri)
}

// Tool calls a tool. With nil arguments, the required ones are left to fill in.
func Tool(tool resource.Tool, arguments jsontext.Value) (Request, error) {
	return call("call", tool.Name, tool.InputSchema, schema.Fields(tool.InputSchema), arguments)
}

// Prompt is Tool for a prompt.
func Prompt(prompt resource.Prompt, arguments jsontext.Value) (Request, error) {
	return call("prompt", prompt.Name, schema.PromptSchema(prompt), schema.PromptFields(prompt), arguments)
}

// maxWord is well within the 128 kB that Linux allows one word of a command.
const maxWord = 100_000

func call(command, name string, source jsontext.Value, fields []schema.Field, object jsontext.Value) (Request, error) {
	if strings.HasPrefix(name, "-") {
		return Request{}, fmt.Errorf("a command line would take the name %s for a flag", name)
	}
	request := Request{command: command, words: []string{name}}
	if object == nil {
		for _, field := range fields {
			if field.Required && field.Default == nil && !strings.HasPrefix(field.Name, "-") {
				request.words = append(request.words, field.Name+"=")
			}
		}
		return request, nil
	}
	whole := asPrintableJSON(schema.Text(object))
	switch pairs, areExact := asPairs(source, fields, object); {
	case len(whole) > maxWord:
		request.words, request.input = append(request.words, "--args", "-"), whole
	case areExact:
		request.words = append(request.words, pairs...)
	default:
		request.words = append(request.words, "--args", whole)
	}
	return request, nil
}

// asPairs spells an object as KEY=VALUE words, and reports whether the command would make just that object of them.
func asPairs(source jsontext.Value, fields []schema.Field, object jsontext.Value) (words []string, areExact bool) {
	var pairs []schema.Pair
	for name, value := range lenient.Value(object).Members() {
		text := schema.Text(jsontext.Value(value))
		if i := slices.IndexFunc(fields, func(field schema.Field) bool { return field.Name == name }); i >= 0 {
			text = fields[i].Spell(jsontext.Value(value))
		}
		if strings.HasPrefix(name, "-") || strings.Contains(name, "=") || !isPrintable(name+text) {
			return nil, false
		}
		pairs, words = append(pairs, schema.Pair{Key: name, Value: text}), append(words, name+"="+text)
	}
	made, err := schema.Arguments(source, "", pairs)
	return words, err == nil && schema.Same(made, object)
}

// Server is how a command is to reach a server.
type Server struct {
	Target client.Target
	// Defined has the servers of the config files.
	Defined *config.Config
	// Flags are words to repeat as they are, such as --root and its folder.
	Flags []string
	// Environment is this process's. A variable that holds a credential already is used for it.
	Environment []string
}

// Command is a line for a shell.
type Command struct {
	Line string
	// Unset names the variables that stand for credentials, and are not in the environment.
	Unset []string
	// HasSecret is set if the request itself holds what looks like a secret.
	HasSecret bool
}

// Write makes the command that sends a request to a server. It may read files.
func Write(request Request, server Server) (Command, error) {
	reach, err := server.words()
	if err != nil {
		return Command{}, err
	}
	if slices.ContainsFunc(request.words, func(word string) bool { return strings.Contains(word, "\x00") }) {
		return Command{}, errors.New("a command line cannot hold the NUL character that this request has")
	}
	hidden := findCredentials(server.Target, server.Environment)
	words := []string{"mcpview", request.command}
	if request.input != "" {
		// printf is built into the shell, so no limit on a command's length applies to it.
		words = slices.Insert(words, 0, "printf %s", hidden.quoteKnown(request.input), "|")
	}
	for _, word := range request.words {
		words = append(words, hidden.quoteKnown(word))
	}
	asked := strings.Join(words, " ")
	for _, word := range server.Flags {
		words = append(words, quote(word))
	}
	for _, word := range reach {
		if word.mayHoldCredential {
			words = append(words, hidden.quoteAll(word.text))
		} else {
			words = append(words, quote(word.text))
		}
	}
	return Command{Line: strings.Join(words, " "), Unset: hidden.unset, HasSecret: secrets.Masked(asked) != asked}, nil
}
