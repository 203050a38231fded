package schema

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
)

// A schema can refer to itself, so a description goes only so far.
const (
	maxDescribedDepth   = 4
	maxDescribedFields  = 500
	maxDescribedOptions = 50
)

// Effect says what a tool's hints promise: "read-only", "makes changes" or "may be destructive".
func Effect(tool resource.Tool) string {
	effect := "makes changes"
	switch {
	case tool.ReadOnly:
		effect = "read-only"
	case tool.Destructive:
		effect = "may be destructive"
	}
	if tool.AppOnly {
		effect += ", for its app only"
	}
	return effect
}

// DescribeTool writes a tool's definition as Markdown.
func DescribeTool(tool resource.Tool) string {
	var page markdown
	page.begin(cmp.Or(tool.Title, tool.Name), code(tool.Name)+" · "+Effect(tool), tool.Description)
	if tool.AppPage != "" {
		fmt.Fprintf(&page, "\nIts app's page is %s\n", code(tool.AppPage))
	}
	page.section("Arguments", Fields(tool.InputSchema))
	if output := Fields(tool.OutputSchema); len(output) > 0 {
		page.section("Result", output)
	}
	return page.String()
}

// DescribePrompt writes a prompt's definition as Markdown.
func DescribePrompt(prompt resource.Prompt) string {
	var page markdown
	page.begin(cmp.Or(prompt.Title, prompt.Name), code(prompt.Name), prompt.Description)
	page.section("Arguments", PromptFields(prompt))
	return page.String()
}

// DescribeTemplate writes a resource template's definition as Markdown.
func DescribeTemplate(template resource.Template) string {
	facts := code(template.URITemplate)
	if template.MIMEType != "" {
		facts += " · " + escape(template.MIMEType)
	}
	var page markdown
	page.begin(cmp.Or(template.Title, template.Name, template.URITemplate), facts, template.Description)
	page.section("Variables", TemplateFields(template))
	return page.String()
}

// PromptFields are a prompt's arguments, which are all strings.
func PromptFields(prompt resource.Prompt) (fields []Field) {
	for _, argument := range prompt.Arguments {
		field := stringField(argument.Name, argument.Required)
		field.Description = argument.Description
		fields = append(fields, field)
	}
	return fields
}

// TemplateFields are a template's variables. RFC 6570 lets any be left out.
func TemplateFields(template resource.Template) (fields []Field) {
	for _, name := range template.Variables() {
		fields = append(fields, stringField(name, false))
	}
	return fields
}

func stringField(name string, required bool) Field {
	return root(jsontext.Value(`{"type":"string"}`)).field(name, required)
}

// markdown is Markdown being written. fields counts those in the current section.
type markdown struct {
	strings.Builder
	fields int
}

func (p *markdown) begin(title, facts, description string) {
	fmt.Fprintf(p, "# %s\n\n%s\n", escape(content.Safe(title)), facts)
	description = strings.TrimSpace(description)
	if description != "" {
		fmt.Fprintf(p, "\n%s\n", paragraphs(description, ""))
	}
}

func (p *markdown) section(heading string, fields []Field) {
	fmt.Fprintf(p, "\n## %s\n\n", heading)
	if len(fields) == 0 {
		p.WriteString("None.\n")
	}
	p.fields = 0
	p.list(fields, 0)
}

func (p *markdown) list(fields []Field, depth int) {
	indent := strings.Repeat("  ", depth)
	for i, field := range fields {
		p.fields++
		if p.fields > maxDescribedFields {
			fmt.Fprintf(p, "%s- and %d more\n", indent, len(fields)-i)
			return
		}
		fmt.Fprintf(p, "%s- %s", indent, summary(field))
		if description := strings.TrimSpace(cmp.Or(field.Description, field.Title)); description != "" {
			fmt.Fprintf(p, "  \n%s", paragraphs(description, indent+"  "))
		}
		p.WriteByte('\n')
		if depth+1 < maxDescribedDepth {
			p.list(field.Members(), depth+1)
		}
	}
}

func summary(field Field) string {
	var facts []string
	if kind := field.Type(); kind != "any" || len(field.Options) == 0 {
		facts = append(facts, kind)
	}
	if field.Required {
		facts = append(facts, "**required**")
	}
	var options []string
	for _, option := range field.Options[:min(len(field.Options), maxDescribedOptions)] {
		options = append(options, code(Text(option.Value)))
	}
	if more := len(field.Options) - len(options); more > 0 {
		options = append(options, fmt.Sprintf("%d more", more))
	}
	if len(options) > 0 {
		facts = append(facts, strings.Join(options, ", "))
	}
	for _, limit := range field.Limits() {
		facts = append(facts, escape(content.Safe(limit)))
	}
	if field.Default != nil {
		facts = append(facts, "default "+code(Text(field.Default)))
	}
	return code(field.Name) + " " + strings.Join(facts, " · ")
}

// paragraphs writes text so that all of it shows, line for line. A comment or a
// link's target would otherwise hide from the reader what a model is told.
func paragraphs(text, indent string) string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\t", "    ").Replace(text), "\n")
	for i, line := range lines {
		words := strings.Trim(line, " ")
		lines[i] = ""
		if words != "" {
			lines[i] = indent + strings.Repeat("\u00a0", strings.Index(line, words)) + escape(words)
			if i > 0 && lines[i-1] != "" {
				lines[i-1] += "  "
			}
		}
	}
	return strings.Join(lines, "\n")
}

// escape makes Markdown show a line as it is.
func escape(line string) string {
	var out strings.Builder
	line = strings.NewReplacer("\r", " ", "\n", " ").Replace(line)
	afterDigits := len(line) - len(strings.TrimLeft(line, "0123456789"))
	for i, r := range line {
		startsBlock := i == 0 && strings.ContainsRune("-+=:", r)
		numbersList := i > 0 && i == afterDigits && (r == '.' || r == ')')
		if startsBlock || numbersList || strings.ContainsRune("\\`*_[]<>&#|~", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// code writes text as a code span, fenced by more backticks than it holds.
func code(text string) string {
	text = cmp.Or(content.Safe(text), `""`)
	if ticks := strings.Count(text, "`"); ticks > 0 {
		fence := strings.Repeat("`", ticks+1)
		return fence + " " + text + " " + fence
	}
	return "`" + text + "`"
}
