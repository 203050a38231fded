package schema

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// Caller is a server, as much of it as is needed to call a tool. A *client.Conn is one.
type Caller interface {
	Name() string
	Call(
		ctx context.Context, tool resource.Tool, arguments jsontext.Value, progress func(resource.Progress),
	) (*resource.Reading, error)
}

// ArgumentsError says why a tool was not called.
type ArgumentsError struct {
	Server, Tool string
	Violations   []Violation
}

func (e *ArgumentsError) Error() string {
	faults := make([]string, len(e.Violations))
	for i, violation := range e.Violations {
		faults[i] = strings.TrimPrefix(violation.String(), "/")
	}
	return fmt.Sprintf("%s: %s was not called: %s", e.Server, e.Tool, strings.Join(faults, "; "))
}

// Check validates a document. A schema that is absent or unusable finds no
// fault: the server checks too, and its tool must stay usable. Unchecked tells the user.
func Check(source, document jsontext.Value) []Violation { return check(source, document, false) }

// CheckAnswer is Check for the answer to a request for input, where formats
// such as email and date are rules and not hints.
func CheckAnswer(source, answer jsontext.Value) []Violation { return check(source, answer, true) }

func check(source, document jsontext.Value, assertFormats bool) []Violation {
	compiled, err := compile(source, assertFormats)
	if err != nil {
		return nil
	}
	return compiled.Validate(string(document))
}

// Unchecked says why Check will pass any value of this kind, such as "arguments". It is "" if the
// schema is usable, or if there is none.
func Unchecked(what string, source jsontext.Value) string {
	if source.Kind() != '{' {
		return ""
	}
	if _, err := Compile(source); err != nil {
		return fmt.Sprintf("the %s cannot be checked: %v", what, err)
	}
	return ""
}

// PromptSchema is a schema for a prompt's arguments, whose values are all strings.
func PromptSchema(prompt resource.Prompt) jsontext.Value {
	const text = `{"type":"string"}`
	var properties lenient.Object
	for _, argument := range prompt.Arguments {
		properties = append(properties, lenient.Member{Name: argument.Name, Value: text})
	}
	source := lenient.Object{{Name: "properties", Value: properties.Value()}}
	if len(properties) == 0 {
		source = lenient.Object{{Name: "additionalProperties", Value: text}}
	}
	return source.AppendTo(nil)
}

// PromptArguments is Arguments for a prompt.
func PromptArguments(prompt resource.Prompt, base string, pairs []Pair) (map[string]string, error) {
	object, err := Arguments(PromptSchema(prompt), base, pairs)
	if err != nil {
		return nil, err
	}
	arguments := map[string]string{}
	for name, value := range lenient.Value(object).Members() {
		if !value.Absent() {
			arguments[name] = Text(jsontext.Value(value))
		}
	}
	for _, argument := range prompt.Arguments {
		if _, given := arguments[argument.Name]; argument.Required && !given {
			return nil, &MissingArgumentError{argument.Name}
		}
	}
	return arguments, nil
}

// Call runs a tool, unless its arguments break its input schema: that is an
// *ArgumentsError. The violations are the result's, against the output schema.
func Call(
	ctx context.Context, conn Caller, tool resource.Tool, arguments jsontext.Value, progress func(resource.Progress),
) (*resource.Reading, []Violation, error) {
	if len(arguments) == 0 {
		arguments = jsontext.Value("{}")
	}
	if found := Check(tool.InputSchema, arguments); len(found) > 0 {
		return nil, nil, &ArgumentsError{conn.Name(), tool.Name, found}
	}
	return Send(ctx, conn, tool, arguments, progress)
}

// Send is Call with the arguments left unchecked, for a schema that is wrong.
func Send(
	ctx context.Context, conn Caller, tool resource.Tool, arguments jsontext.Value, progress func(resource.Progress),
) (*resource.Reading, []Violation, error) {
	result, err := conn.Call(ctx, tool, arguments, progress)
	switch {
	case err != nil || result.IsError || tool.OutputSchema.Kind() != '{':
		return result, nil, err
	case len(result.Structured) == 0:
		return result, []Violation{{Message: "the tool has an output schema but sent no structured content"}}, nil
	}
	return result, Check(tool.OutputSchema, result.Structured), nil
}
