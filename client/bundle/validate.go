package bundle

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle/secrets"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/schema"
)

// validate checks each JSON part against the schema that it or its resource names, and against extra.
func validate(resource client.Resource, parts []decoded, extra *schema.Schema) (found []schema.Violation) {
	for _, part := range parts {
		source := hintsIn(part.Meta).schema()
		if source == nil && resource.Raw != "" {
			source = hintsIn(resource.Meta()).schema()
		}
		if !part.isText || source == nil && extra == nil || !isJSON(resource, part) {
			continue
		}
		if source != nil {
			if own, err := schema.Compile(source); err != nil {
				found = append(found, schema.Violation{Message: "its schema cannot be used: " + err.Error()})
			} else {
				found = append(found, own.Validate(part.text)...)
			}
		}
		if extra != nil {
			found = append(found, extra.Validate(part.text)...)
		}
	}
	if len(found) > 0 {
		mask := maskerFor(resource, parts)
		for i := range found {
			found[i].Pointer, found[i].Message = mask.Replace(found[i].Pointer), mask.Replace(found[i].Message)
		}
	}
	return found
}

func invalid(resource client.Resource, parts []decoded, extra *schema.Schema) (findings []Finding) {
	for _, violation := range validate(resource, parts, extra) {
		findings = append(findings, Finding{Kind: Invalid, Detail: violation.String()})
	}
	return findings
}

// maskerFor masks the content's secrets in a message that quotes them without the name that gave them away.
func maskerFor(resource client.Resource, parts []decoded) *strings.Replacer {
	var pairs []string
	for _, part := range parts {
		for match := range secrets.Find(resource.URI, part.text) {
			pairs = append(pairs, part.text[match.Start:match.End], match.Mask())
		}
	}
	return strings.NewReplacer(pairs...)
}

// isJSON goes by the declared type, and by the URI or the text itself when that type says little.
func isJSON(resource client.Resource, part decoded) bool {
	mimeType := cmp.Or(part.MIMEType, resource.MIMEType)
	switch content.MediaType(mimeType) {
	case "", "text/plain", "application/octet-stream":
		return strings.HasSuffix(strings.ToLower(resource.URI), ".json") || content.StartsAsJSON(part.text) && jsontext.Value(part.text).IsValid()
	}
	return content.IsJSONType(mimeType)
}
