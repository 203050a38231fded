package workspace

import (
	"context"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
)

// ReadFilled is ReadNamed for words among which a template is followed by KEY=VALUE for its variables. A template is
// written out, or given by its name. The error is that of wrong usage, and then nothing is read.
func (w *Workspace) ReadFilled(ctx context.Context, words []string) (iter.Seq[NamedReading], error) {
	listed := sync.OnceValue(func() []Offer[resource.Template] { return w.templates(ctx) })
	var steps []iter.Seq[NamedReading]
	var names []string
	endNames := func() {
		if len(names) > 0 {
			steps, names = append(steps, w.ReadNamed(ctx, names, TwoStars)), nil
		}
	}
	for len(words) > 0 {
		word, rest := words[0], words[1:]
		template, isTemplate := templateFor(word, rest, listed)
		if !isTemplate {
			names, words = append(names, word), rest
			continue
		}
		uri, used, err := fill(template.Definition, rest)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", word, err)
		}
		endNames()
		steps, words = append(steps, w.readExpanded(ctx, template, uri)), rest[used:]
	}
	endNames()
	return func(yield func(NamedReading) bool) {
		for _, step := range steps {
			for reading := range step {
				if !yield(reading) {
					return
				}
			}
		}
	}, nil
}

// templates lists the templates of all servers. A failure is in the log, and the word is then taken for a name.
func (w *Workspace) templates(ctx context.Context) (all []Offer[resource.Template]) {
	for _, conn := range w.Conns() {
		for page := range conn.Templates(ctx) {
			for _, template := range page {
				all = append(all, Offer[resource.Template]{conn, template.Name, template})
			}
		}
	}
	return all
}

// templateFor decides whether a word stands for a template, by the words that follow it. Only a template that was
// given by its name has a Conn.
func templateFor(
	word string, rest []string, listed func() []Offer[resource.Template],
) (template Offer[resource.Template], isTemplate bool) {
	if len(rest) == 0 || !strings.Contains(rest[0], "=") || isOnDisk(word) {
		return template, false
	}
	template.Definition.URITemplate = word
	if key, _, _ := strings.Cut(rest[0], "="); strings.Contains(word, "{") {
		// Braces are also those of a glob, as in *.{go,md}, so a slip in the key is noticed only after a whole URI.
		isVariable := slices.Contains(template.Definition.Variables(), key)
		return template, isVariable && (mayBeURI(word) || word[0] == '{') || isURI(word) && isPair(rest[0])
	}
	if isURI(word) {
		return template, false
	}
	for _, template := range listed() {
		key, _, _ := strings.Cut(rest[0], "=")
		if template.Name == word && (slices.Contains(template.Definition.Variables(), key) || isPair(rest[0])) {
			return template, true
		}
	}
	return template, false
}

func isOnDisk(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// isPair reports whether a word can only be meant as KEY=VALUE, and not as a URI or a path.
func isPair(word string) bool {
	key, _, hasValue := strings.Cut(word, "=")
	return hasValue && !strings.ContainsAny(key, `:/\*`) && !isOnDisk(word)
}

// fill expands a template with the pairs that words start with, and says how many those are.
func fill(template resource.Template, words []string) (uri string, used int, err error) {
	variables, values := template.Variables(), map[string]string{}
	for _, word := range words {
		key, value, hasValue := strings.Cut(word, "=")
		if isVariable := hasValue && slices.Contains(variables, key); !isVariable && isPair(word) {
			return "", 0, &schema.UnknownArgumentError{Name: key, Known: variables}
		} else if !isVariable {
			break
		}
		if _, isGiven := values[key]; isGiven {
			return "", 0, fmt.Errorf("%s is given twice; a list is a JSON array", key)
		}
		values[key] = value
	}
	uri, err = template.Expand(values)
	return uri, len(values), err
}

// readExpanded reads a URI exactly as it is: never as a glob, a path or a range of lines.
func (w *Workspace) readExpanded(
	ctx context.Context, template Offer[resource.Template], uri string,
) iter.Seq[NamedReading] {
	return func(yield func(NamedReading) bool) {
		conns := w.Conns()
		if template.Conn != nil {
			conns = append(conns[:0], template.Conn)
		}
		result := NamedReading{ReadResult: w.readFirst(ctx, conns, uri)}
		if result.Err == nil {
			result.Item.Conn, result.Item.Resource = result.Conn, resource.Unlisted(uri)
		}
		yield(result)
	}
}
