package bundle

import (
	"cmp"
	"path"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/client/secrets"
)

// validate checks each JSON part against the schema that it or its resource names, and against extra.
// unchecked is set if there was a schema for a part that is not JSON.
func validate(
	listed resource.Resource, parts []decoded, extra *schema.Schema,
) (found []schema.Violation, unchecked bool) {
	for _, part := range parts {
		source := resource.ParseMeta(part.Meta).Schema
		if source == nil && listed.Raw != "" {
			source = resource.ParseMeta(listed.Meta()).Schema
		}
		if part.Link || source == nil && extra == nil {
			continue
		}
		check := (*schema.Schema).Validate
		switch jsonKindOf(listed, part, source != nil) {
		case notJSON:
			unchecked = true
			continue
		case jsonLines:
			check = (*schema.Schema).ValidateLines
		}
		if !part.isText {
			found = append(found, schema.Violation{Message: "not JSON: it is binary"})
			continue
		}
		if source != nil {
			if own, err := schema.Compile(source); err != nil {
				found = append(found, schema.Violation{Message: "its schema cannot be used: " + err.Error()})
			} else {
				found = append(found, check(own, part.text)...)
			}
		}
		if extra != nil {
			found = append(found, check(extra, part.text)...)
		}
	}
	if len(found) > 0 {
		mask := maskerFor(listed, parts)
		for i := range found {
			found[i].Pointer, found[i].Message = mask.Replace(found[i].Pointer), mask.Replace(found[i].Message)
		}
	}
	return found, unchecked
}

func invalid(listed resource.Resource, parts []decoded, extra *schema.Schema) (findings []Finding) {
	violations, unchecked := validate(listed, parts, extra)
	if unchecked {
		const detail = "not checked against the schema, since it is not JSON"
		findings = append(findings, Finding{Kind: Unchecked, Detail: detail})
	}
	for _, violation := range violations {
		findings = append(findings, Finding{Kind: Invalid, Detail: violation.String()})
	}
	return findings
}

// maskerFor masks the content's secrets in a message that quotes them without the name that gave them away.
func maskerFor(listed resource.Resource, parts []decoded) *strings.Replacer {
	var pairs []string
	for _, part := range parts {
		for match := range secrets.Find(listed.URI, part.text) {
			pairs = append(pairs, part.text[match.Start:match.End], match.Mask())
		}
	}
	return strings.NewReplacer(pairs...)
}

type jsonKind int

const (
	notJSON jsonKind = iota
	jsonDocument
	jsonLines
)

// jsonKindOf goes by the declared type or the URI, and by the text itself when they say little.
func jsonKindOf(listed resource.Resource, part decoded, namesSchema bool) jsonKind {
	mediaType := content.MediaType(cmp.Or(part.MIMEType, listed.MIMEType))
	name, _, _ := strings.Cut(strings.ToLower(listed.URI), "?")
	saysLines := func(text string) bool {
		return strings.HasSuffix(text, "jsonl") || strings.HasSuffix(text, "ndjson") ||
			strings.HasSuffix(text, "jsonlines")
	}
	saysLittle := mediaType == "" || mediaType == "text/plain" || mediaType == "application/octet-stream"
	switch {
	case saysLines(mediaType) || saysLines(path.Ext(name)), saysLittle && startsAsJSONLines(part.text):
		return jsonLines
	case content.IsJSONType(mediaType):
		return jsonDocument
	case !saysLittle:
		return notJSON
	case namesSchema || path.Ext(name) == ".json", isJSONObjectOrArray(part.text):
		return jsonDocument
	}
	return notJSON
}

// startsAsJSONLines reports whether each of the first two lines is a document.
func startsAsJSONLines(text string) bool {
	first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	second, _, _ := strings.Cut(strings.TrimSpace(rest), "\n")
	return isJSONObjectOrArray(second) && isJSONObjectOrArray(first)
}

func isJSONObjectOrArray(text string) bool {
	return content.StartsAsJSON(text) && jsontext.Value(text).IsValid(content.LenientJSON)
}
