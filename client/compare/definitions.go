package compare

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/tokens"
)

// Definitions is what a server says about itself, apart from its resources.
type Definitions struct {
	Name, Version, Instructions string
	Offers                      resource.Offers
	Templates                   []resource.Template
	Tools                       []resource.Tool
	Prompts                     []resource.Prompt
	Skills                      []resource.Skill

	// incomplete has the kinds whose listing failed. What they lack may be there all the same.
	incomplete []Kind
}

// ReadDefinitions asks a server for its definitions. With an error it still returns what it got.
func ReadDefinitions(ctx context.Context, conn *client.Conn) (Definitions, error) {
	if err := conn.Ready(ctx); err != nil {
		return Definitions{incomplete: []Kind{Server, Template, Tool, Prompt, Skill}}, err
	}
	status := conn.Status()
	d := Definitions{Name: status.ServerName, Version: status.ServerVersion, Instructions: status.Instructions}
	d.Offers = status.Offers
	if status.Snapshot != nil { // The server that replays it has a version of its own.
		d.Version = status.Snapshot.Version
	}
	var failures []error
	failed := func(kind Kind) func(error) {
		return func(err error) { d.incomplete, failures = append(d.incomplete, kind), append(failures, err) }
	}
	d.Tools = collect(conn.Tools(ctx), failed(Tool))
	d.Prompts = collect(conn.Prompts(ctx), failed(Prompt))
	d.Templates = collect(conn.Templates(ctx), failed(Template))
	return d, errors.Join(failures...)
}

func collect[T any](pages iter.Seq2[[]T, error], failed func(error)) (all []T) {
	for page, err := range pages {
		all = append(all, page...)
		if err != nil {
			failed(err)
		}
	}
	return all
}

// DefinitionChanges compares two sets of definitions. It does no I/O, but counts tokens.
func DefinitionChanges(old, new Definitions) []Difference {
	return definitionChanges(old, new, masking{})
}

func definitionChanges(old, new Definitions, mask masking) (differences []Difference) {
	for _, kind := range definitionKinds {
		pair := definitionLists{
			definitionKind: kind, old: kind.list(&old), new: kind.list(&new), mask: mask,
			oldIsWhole: !slices.Contains(old.incomplete, kind.kind),
			newIsWhole: !slices.Contains(new.incomplete, kind.kind),
		}
		differences = append(differences, pair.compare()...)
	}
	return differences
}

// definition is one tool, prompt or the like, as JSON.
type definition struct {
	id  string
	raw lenient.Value
	// cost is the text that a model is given.
	cost string
	// listed is the tool, prompt, template or skill itself.
	listed any
}

// definitionKind says how one kind is listed and compared.
type definitionKind struct {
	kind Kind
	// idMember is the member that names it.
	idMember string
	list     func(*Definitions) []definition
	// compareOwn takes out and compares the members that have rules of their own.
	compareOwn func(old, new members) []Field
}

var definitionKinds = []definitionKind{
	{Server, "", listServer, compareOffers},
	{Tool, "name", func(d *Definitions) []definition {
		return listOf(d.Tools, func(t resource.Tool) (id, raw, cost string) {
			if t.AppOnly { // A model never sees it.
				return t.Name, t.Raw, ""
			}
			return t.Name, t.Raw, bundle.ToolText(t)
		})
	}, compareTools},
	{Prompt, "name", func(d *Definitions) []definition {
		return listOf(d.Prompts, func(p resource.Prompt) (id, raw, cost string) { return p.Name, p.Raw, p.Raw })
	}, comparePrompts},
	{Template, "uriTemplate", func(d *Definitions) []definition {
		return listOf(d.Templates, func(t resource.Template) (id, raw, cost string) {
			return t.URITemplate, t.Raw, t.Raw
		})
	}, func(_, _ members) []Field { return nil }},
	{Skill, "uri", func(d *Definitions) []definition {
		return listOf(d.Skills, func(s resource.Skill) (id, raw, cost string) {
			return s.URI, s.Raw, s.Name + " " + s.Description
		})
	}, func(old, new members) []Field {
		delete(old, "resources") // The files are compared as resources.
		delete(new, "resources")
		return nil
	}},
}

func listOf[T any](items []T, describe func(T) (id, raw, cost string)) []definition {
	list := make([]definition, len(items))
	for i, item := range items {
		id, raw, cost := describe(item)
		list[i] = definition{id, canonical(lenient.Value(raw)), cost, item}
	}
	return list
}

func listServer(d *Definitions) []definition {
	if slices.Contains(d.incomplete, Server) {
		return nil
	}
	server := members{}
	for name, text := range map[string]string{"name": d.Name, "version": d.Version, "instructions": d.Instructions} {
		if text != "" {
			server[name] = lenient.Quote(text)
		}
	}
	server["subscriptions"] = lenient.Encode(d.Offers.Subscribe)
	server["completions"] = lenient.Encode(d.Offers.Completions)
	return []definition{{raw: server.value(), cost: d.Instructions}}
}

func compareOffers(old, new members) (fields []Field) {
	for _, name := range []string{"completions", "subscriptions"} {
		switch a, b := old.take(name), new.take(name); {
		case a != b && b.True():
			fields = append(fields, changed(name, a, b).saying("now offered"))
		case a != b:
			fields = append(fields, changed(name, a, b).saying("no longer offered").breakingIf(true))
		}
	}
	return fields
}

func compareTools(old, new members) []Field {
	fields := compareArguments(old.take("inputSchema"), new.take("inputSchema"))
	switch a, b := old.take("outputSchema"), new.take("outputSchema"); {
	case a.Absent() && b.Absent():
	case a.Absent():
		fields = append(fields, outlineSchema(b, "now has a schema", true)...)
	case b.Absent():
		fields = append(fields, changed("result", a, "").saying("no longer has a schema").breakingIf(true))
	default:
		fields = append(fields, compareSchemas(a, b, true)...)
	}
	execution := func(tool members) members {
		settings := membersOf(tool.take("execution"))
		settings["taskSupport"] = cmp.Or(settings["taskSupport"], `"forbidden"`) // the protocol's default
		return settings
	}
	for _, field := range compareMembers("execution.", execution(old), execution(new), 0) {
		needsTask := field.Path == "execution.taskSupport" && string(field.New) == `"required"`
		fields = append(fields, field.breakingIf(needsTask))
	}
	return fields
}

func compareArguments(old, new lenient.Value) []Field {
	fields := compareSchemas(old, new, false)
	if old != "" {
		return fields
	}
	// What SDKs write into every schema is not worth a line for a new tool.
	return slices.DeleteFunc(fields, func(field Field) bool {
		return field.Path == "arguments $schema" || field.Path == "arguments additionalProperties"
	})
}

func comparePrompts(old, new members) []Field {
	return compareSchemas(asSchema(old.take("arguments")), asSchema(new.take("arguments")), false)
}

// asSchema spells a prompt's arguments as a tool's would be.
func asSchema(arguments lenient.Value) lenient.Value {
	properties, required := members{}, []string{}
	for argument := range arguments.Elements() {
		keywords := membersOf(argument)
		name := keywords.take("name").Word()
		if keywords.take("required").True() {
			required = append(required, name)
		}
		keywords["type"] = `"string"`
		properties[name] = keywords.value()
	}
	return members{"properties": properties.value(), "required": lenient.Encode(required)}.value()
}

// definitionLists are two servers' definitions of one kind.
type definitionLists struct {
	definitionKind
	old, new               []definition
	oldIsWhole, newIsWhole bool
	mask                   masking
}

func (l definitionLists) compare() (differences []Difference) {
	olds, news := byID(l.old), byID(l.new)
	var removed, added []definition
	for _, id := range namesIn(olds, news) {
		old, wasThere := olds[id]
		new, isThere := news[id]
		switch {
		case wasThere && isThere && old.raw != new.raw:
			if d := l.difference(catalog.Changed, old, new); !d.isEmpty() {
				differences = append(differences, d)
			}
		case !isThere && l.newIsWhole:
			removed = append(removed, old)
		case !wasThere && l.oldIsWhole:
			added = append(added, new)
		}
	}
	origins, wasRenamed := findRenames(l.fingerprints(removed), l.fingerprints(added)), map[int]bool{}
	for to, new := range added {
		if from, found := origins[to]; found {
			differences = append(differences, l.difference(catalog.Renamed, removed[from], new))
			wasRenamed[from] = true
		} else {
			differences = append(differences, l.difference(catalog.Added, definition{}, new))
		}
	}
	for from, old := range removed {
		if !wasRenamed[from] {
			differences = append(differences, l.difference(catalog.Removed, old, definition{}))
		}
	}
	return differences
}

func byID(list []definition) map[string]definition {
	definitions := make(map[string]definition, len(list))
	for _, each := range list {
		definitions[each.id] = each
	}
	return definitions
}

func (l definitionLists) difference(change catalog.Change, old, new definition) Difference {
	d := Difference{Kind: l.kind, Change: change, id: cmp.Or(new.id, old.id)}
	d.Name = l.mask.name(d.id)
	d.Tokens = countTokens(context.Background(), new.cost) - countTokens(context.Background(), old.cost)
	switch change {
	case catalog.Removed:
		d.Breaking, d.removed = true, old.listed
		return d
	case catalog.Renamed:
		d.OldName = l.mask.name(old.id)
		d.Breaking = l.kind != Template || withoutVariableNames(old.id) != withoutVariableNames(new.id)
	}
	a, b := l.mask.json(old.raw, new.raw)
	fields := l.fields(a, b)
	if len(fields) == 0 && len(l.fields(old.raw, new.raw)) > 0 {
		d.Notes = append(d.Notes, onlySecretsDiffer)
	}
	for _, field := range fields {
		d.addFields(field.breakingIf(field.Breaking && change != catalog.Added))
	}
	return d
}

func (l definitionLists) fields(oldValue, newValue lenient.Value) []Field {
	old, new := membersOf(oldValue), membersOf(newValue)
	delete(old, l.idMember)
	delete(new, l.idMember)
	own := l.compareOwn(old, new)
	takeProse := func(from members) members {
		return members{"description": from.take("description"), "title": from.take("title")}
	}
	prose := compareMembers("", takeProse(old), takeProse(new), 0)
	return slices.Concat(prose, own, compareMembers("", old, new, 0))
}

var simpleVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{([+#./]?)\w+\}`) })

// withoutVariableNames is the same for templates that give the same URIs.
func withoutVariableNames(template string) string {
	return simpleVariable().ReplaceAllString(template, "{$1}")
}

// fingerprints go by the words of descriptions and names, since the rest of a definition is much like any other's.
func (l definitionLists) fingerprints(list []definition) []fingerprint {
	prints := make([]fingerprint, len(list))
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for i, each := range list {
		description := each.raw.Get("description").String()
		words := strings.FieldsFunc(strings.ToLower(description), isSeparator)
		words = append(words, namesIn(membersOf(each.raw.Get("inputSchema", "properties")), nil)...)
		name := strings.ToLower(withoutVariableNames(each.id))
		prints[i].name = strings.Join(strings.FieldsFunc(name, isSeparator), "")
		prints[i].nameIsEnough = true
		prints[i].addToSample(slices.Values(words))
		if description != "" {
			prints[i].digest = sha256.Sum256([]byte(description))
		}
	}
	return prints
}

// countTokens is 0 once ctx has ended, when the result is no longer wanted.
func countTokens(ctx context.Context, text string) int {
	if text == "" {
		return 0
	}
	count, _ := tokens.Count(ctx, text)
	return count
}
