package resource

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	stduritemplate "github.com/std-uritemplate/std-uritemplate/go/v2"

	"github.com/mcpview/mcpview/client/support/lenient"
)

var (
	expressionPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{([+#./;?&]?)([^{}]*)\}`)
	})
	variablePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\w|%[[:xdigit:]]{2})(\.?(\w|%[[:xdigit:]]{2}))*(\*|:[1-9]\d{0,3})?$`)
	})
)

// variable is one use of a name in a template.
type variable struct{ name, modifier string }

// rewrite replaces each variable of the template with what change returns for it.
func (t Template) rewrite(change func(variable) string) string {
	pattern := expressionPattern()
	return pattern.ReplaceAllStringFunc(t.URITemplate, func(expression string) string {
		match := pattern.FindStringSubmatch(expression)
		specs := strings.Split(match[2], ",")
		for i, spec := range specs {
			end := strings.IndexAny(spec+"*", ":*")
			specs[i] = change(variable{spec[:end], spec[end:]})
		}
		return "{" + match[1] + strings.Join(specs, ",") + "}"
	})
}

// Variables lists the template's variables in order, each once.
func (t Template) Variables() (names []string) {
	t.rewrite(func(v variable) string {
		if name := strings.TrimSpace(v.name); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
		return ""
	})
	return names
}

// Expand fills in the template as RFC 6570 says. A variable that values lacks is undefined. A value that is a JSON
// array or object is a list or a map. Any other value of an exploded variable such as {/path*} is a list of
// items that are separated by commas, or by slashes in a path.
func (t Template) Expand(values map[string]string) (string, error) {
	substitutions := stduritemplate.Substitutions{}
	// Servers use names that the RFC does not allow, so the library sees placeholders.
	var names []string
	template := t.rewrite(func(v variable) string {
		name := strings.TrimSpace(v.name)
		placeholder := fmt.Sprintf("mcpviewVariable%dx", len(names)/2)
		names = append(names, placeholder, name)
		if value, defined := values[name]; defined {
			substitutions[placeholder] = t.typed(v, value)
		}
		if !variablePattern().MatchString(placeholder + v.modifier) { // such as {path:path}
			return placeholder
		}
		return placeholder + v.modifier
	})
	uri, err := stduritemplate.Expand(template, substitutions)
	if err != nil {
		return "", fmt.Errorf("the template %s cannot be expanded: %w", t.URITemplate, err)
	}
	return strings.NewReplacer(names...).Replace(uri), nil
}

// typed turns the text of a value into the string, list or map that the library takes.
func (t Template) typed(v variable, value string) any {
	switch structured := lenient.Value(value); {
	case value == "":
		return ""
	case structured.IsArray() && jsontext.Value(value).IsValid():
		return structured.Words()
	case structured.IsObject() && jsontext.Value(value).IsValid():
		pairs := map[string]string{}
		for key, item := range structured.Members() {
			pairs[key] = item.Word()
		}
		return pairs
	case v.modifier != "*":
		return value
	}
	for _, match := range expressionPattern().FindAllStringSubmatch(t.URITemplate, -1) {
		if match[1] == "/" && slices.Contains(strings.Split(match[2], ","), v.name+v.modifier) {
			return strings.Split(strings.TrimPrefix(value, "/"), "/")
		}
	}
	return strings.Split(value, ",")
}

// Problem says how the template departs from RFC 6570, if it does.
func (t Template) Problem() (problem string) {
	t.rewrite(func(v variable) string {
		if spec := v.name + v.modifier; !variablePattern().MatchString(spec) {
			problem = fmt.Sprintf("has the invalid variable %q", spec)
		}
		return ""
	})
	if strings.ContainsAny(expressionPattern().ReplaceAllString(t.URITemplate, ""), "{}") {
		return "has an unmatched brace"
	}
	return problem
}
