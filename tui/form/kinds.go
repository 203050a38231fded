package form

import (
	"cmp"
	"context"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/themes"
)

// maxFields is the most that a form shows. A larger schema is edited as JSON.
const maxFields = 200

// ForTemplate asks for a template's variables, and shows the URI that they make.
func ForTemplate(ctx context.Context, theme *themes.Theme, source Completer, template resource.Template) *Model {
	m := &Model{
		theme: theme, title: "Template · " + cmp.Or(template.Title, template.Name, template.URITemplate),
		intro: template.Description, verb: "open", template: &template,
		suggestions: &suggestions{ctx: ctx, source: source, about: resource.Completion{Template: template.URITemplate}},
	}
	m.setFields(schema.TemplateFields(template))
	m.collect = func() Outcome {
		values := m.texts(len(m.fields))
		uri, err := template.Expand(values)
		if err != nil {
			m.problem = err.Error()
		}
		return Outcome{URI: uri, Arguments: values}
	}
	return m
}

// ForPrompt asks for a prompt's arguments.
func ForPrompt(ctx context.Context, theme *themes.Theme, source Completer, prompt resource.Prompt) *Model {
	m := &Model{
		theme: theme, title: "Prompt · " + prompt.Name, intro: prompt.Description, verb: "get",
		suggestions: &suggestions{ctx: ctx, source: source, about: resource.Completion{Prompt: prompt.Name}},
	}
	m.setFields(schema.PromptFields(prompt))
	m.collect = func() Outcome {
		m.object(true)
		return Outcome{Arguments: m.texts(len(m.fields))}
	}
	return m
}

// ForTool asks for a tool's arguments, and then for confirmation unless the tool is read-only.
func ForTool(theme *themes.Theme, tool resource.Tool) *Model {
	m := &Model{theme: theme, title: "Tool · " + tool.Name, intro: tool.Description, verb: "run", offersJSON: true}
	if !tool.ReadOnly {
		m.question = fmt.Sprintf("Run %s? It %s.", tool.Name, schema.Effect(tool))
	}
	m.noteUnchecked("arguments", tool.InputSchema)
	m.noteUnchecked("result", tool.OutputSchema)
	m.fromSchema(tool.InputSchema, schema.Check, func(arguments jsontext.Value) Outcome {
		return Outcome{JSON: arguments}
	})
	return m
}

// ForInput puts a server's request to the user: fields to fill in, or an address to visit.
func ForInput(theme *themes.Theme, request resource.InputRequest) *Model {
	m := &Model{
		theme: theme, title: request.Server + " asks for input", intro: request.Message,
		verb: "accept", isRequest: true,
	}
	if request.URL != "" {
		m.title, m.link = request.Server+" asks you to open a page", newLink(request.URL)
		return m
	}
	m.noteUnchecked("answer", request.Schema)
	m.fromSchema(request.Schema, schema.CheckAnswer, func(answer jsontext.Value) Outcome {
		return Outcome{Input: resource.InputResponse{Action: "accept", Content: answer}}
	})
	return m
}

// noteUnchecked says why a schema cannot be used, if so. The note goes above the description, which may be long.
func (m *Model) noteUnchecked(what string, source jsontext.Value) {
	if reason := schema.Unchecked(what, source); reason != "" {
		m.intro = "Note: " + reason + "\n" + m.intro
	}
}

// checker finds where a document breaks a schema.
type checker func(source, document jsontext.Value) []schema.Violation

// fromSchema makes the fields of a JSON Schema, and has submitting check them against it.
func (m *Model) fromSchema(source jsontext.Value, check checker, outcome func(jsontext.Value) Outcome) {
	if definitions := schema.Fields(source); len(definitions) > maxFields {
		m.editAsJSON()
	} else {
		m.setFields(definitions)
	}
	m.collect = func() Outcome {
		object := m.object(true)
		if object != nil {
			for _, violation := range check(source, object) {
				m.reject(violation)
			}
		}
		return outcome(object)
	}
}

// wholeObject is the one field of a form that is edited as JSON.
const wholeObject = `{"properties":{"":{"title":"arguments","type":"object"}}}`

// editAsJSON moves what has been entered into one editor, which takes any JSON object.
func (m *Model) editAsJSON() {
	m.clearProblems()
	object := m.object(false)
	if m.focusOnProblem() {
		return
	}
	whole := schema.Fields(jsontext.Value(wholeObject))[0]
	whole.Default = object
	m.setFields([]schema.Field{whole})
	m.offersJSON, m.isWhole = false, true
	if len(object) == len("{}") {
		m.editor().at = 1
	}
}

// object joins the values given, and marks the fields that are at fault.
func (m *Model) object(needRequired bool) jsontext.Value {
	var members lenient.Object
	for _, field := range m.fields {
		value, err := field.control.value()
		switch {
		case err != nil:
			field.problem = err.Error()
		case m.isWhole && value.Kind() != '{':
			field.problem = "is not a JSON object"
		case m.isWhole:
			return value
		case value != nil:
			members = append(members, lenient.Member{Name: field.Name, Value: lenient.Value(value)})
		case needRequired && field.Required && field.Kind == schema.String:
			field.problem = `is required (type "" to send it empty)`
		case needRequired && field.Required:
			field.problem = "is required"
		}
	}
	if m.isWhole {
		return nil
	}
	return jsontext.Value(members.Value())
}

// texts are the values given in the first n fields, which hold strings.
func (m *Model) texts(n int) map[string]string {
	texts := map[string]string{}
	for _, field := range m.fields[:n] {
		if value, _ := field.control.value(); value != nil {
			texts[field.Name] = schema.Text(value)
		}
	}
	return texts
}
