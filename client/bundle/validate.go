package bundle

import (
	"cmp"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/client/secrets"
)

// validate checks each JSON part against the schema that it or its resource names, and against extra.
// unchecked is set if there was a schema for a part that is not JSON.
func validate(
	listed resource.Resource, parts []decodedPart, extra *schema.Schema,
) (found []schema.Violation, unchecked bool) {
	for _, part := range parts {
		source := resource.ParseMeta(part.Meta).Schema
		if source == nil && listed.Raw != "" {
			source = resource.ParseMeta(listed.Meta()).Schema
		}
		if part.Link || source == nil && extra == nil {
			continue
		}
		part = part.unconverted()
		check := (*schema.Schema).Validate
		switch jsonKindOf(listed, part, source != nil) {
		case content.NotJSON:
			unchecked = true
			continue
		case content.JSONLines:
			check = (*schema.Schema).ValidateLines
		case content.JSONDocument:
			// A file such as tsconfig.json is JSON to its readers. What names a schema of its own promises more.
			if source == nil && content.BlankJSONComments(part.text) != part.text {
				part.text = content.StandardJSON(part.text)
			}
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

func schemaFindings(listed resource.Resource, parts []decodedPart, extra *schema.Schema) (findings []Finding) {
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

// maskerFor masks the content's secrets in a message that quotes them without the name by which they were found.
func maskerFor(listed resource.Resource, parts []decodedPart) *strings.Replacer {
	var pairs []string
	for _, part := range parts {
		part = part.unconverted()
		for match := range secrets.Find(listed.URI, part.text) {
			pairs = append(pairs, part.text[match.Start:match.End], match.Mask())
		}
	}
	return strings.NewReplacer(pairs...)
}

// jsonKindOf takes a part of a generic type for a JSON document if it has a schema of its own.
func jsonKindOf(listed resource.Resource, part decodedPart, hasOwnSchema bool) content.JSONKind {
	mimeType := cmp.Or(part.MIMEType, listed.MIMEType)
	kind := content.ClassifyJSON(mimeType, resource.FileName(listed.URI), part.text)
	if kind == content.NotJSON && hasOwnSchema && content.IsGenericType(mimeType) {
		return content.JSONDocument
	}
	return kind
}
