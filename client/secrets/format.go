package secrets

import (
	"net/url"
	"path"
	"strings"
)

// syntax says what an unquoted value is likely to be.
type syntax int

const (
	prose    syntax = iota // anything
	code                   // an expression
	settings               // a literal
)

// language is set for the formats that have a rule of their own.
type language int

const (
	otherFile language = iota
	yamlFile
	jsonFile
	tomlFile
	xmlFile
	csvFile
	pgpassFile
	envFile
)

// format is what the scan knows about a kind of file.
type format struct {
	syntax   syntax
	language language
	style    maskStyle
}

var anyText = format{}

// formats go by a file's extension, and a few by its name.
var formats = func() map[string]format {
	byName := map[string]format{}
	for names, format := range map[string]format{
		"env envrc": {syntax: settings, language: envFile},
		"ini cfg cnf properties npmrc pypirc credentials": {syntax: settings},
		"conf netrc dockerfile containerfile":             {syntax: settings, style: asWord},
		"yaml yml kubeconfig":                             {syntax: settings, language: yamlFile},
		"json jsonl ndjson ipynb har tfstate":             {language: jsonFile},
		"toml":                                            {language: tomlFile},
		"xml config plist csproj":                         {language: xmlFile},
		"csv tsv":                                         {language: csvFile},
		"pgpass":                                          {language: pgpassFile},
		"go py js mjs cjs jsx ts tsx java kt scala rs c h cc cpp": {syntax: code},
		"hpp cs rb php swift dart lua ex exs vue svelte proto tf": {syntax: code},
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = format
		}
	}
	return byName
}()

// formatOf takes a file's name, its path or its URI.
func formatOf(name, text string) format {
	format := formatOfFile(name, text)
	if format == anyText && strings.ContainsAny(name, "?#%") { // A query or an escape may hide the extension.
		return formatOfFile(NameOf(name), text)
	}
	return format
}

func formatOfFile(name, text string) format {
	base := strings.ToLower(path.Base(name))
	base = strings.TrimSuffix(base, ".gz")
	for range 2 { // values.yaml.example is YAML
		extension := path.Ext(base)
		if format, ok := formats[strings.TrimPrefix(extension, ".")]; ok {
			return format
		}
		if extension == ".md" || extension == ".txt" {
			return anyText
		}
		if len(extension) < len(base) {
			base = strings.TrimSuffix(base, extension)
		}
	}
	text = strings.TrimPrefix(text, byteOrderMark)
	switch {
	case base == "credentials", base == "dockerfile", base == "containerfile", base == "kubeconfig":
		return formats[base]
	case strings.HasPrefix(base, ".env"), strings.Contains(strings.ToLower(path.Base(name)), ".dev.vars"):
		return formats["env"]
	case strings.HasPrefix(text, "apiVersion:"), strings.HasPrefix(text, "---\n") && name != "":
		return formats["yaml"]
	}
	return anyText
}

// NameOf is the same however a client spells the URI, because the rules depend on the kind of file.
func NameOf(uri string) string {
	if end := strings.IndexAny(uri, "?#"); end >= 0 {
		uri = uri[:end]
	}
	if plain, err := url.PathUnescape(uri); err == nil {
		return plain
	}
	return uri
}
