package check

import (
	"github.com/mcpview/mcpview/client/resource"
)

// rule is a kind of finding that the client does not record itself.
type rule struct {
	code     string
	severity resource.Severity
	remedy   string
}

var (
	unreachable = &rule{"unreachable", resource.SeverityError,
		"Check the address or the command."}
	needsLogin = &rule{"needs-login", resource.SeverityError,
		"Give a key, or log in."}
	listFailed = &rule{"list-failed", resource.SeverityError,
		"Answer every page of the listing, up to its end."}
	invalidURI = &rule{"invalid-uri", resource.SeverityError,
		"Use an absolute URI, with a scheme, and percent-encode what RFC 3986 does not allow."}
	unreadable = &rule{"unreadable", resource.SeverityError,
		"Serve the resource, or leave it out of the listing."}
	schemaViolation = &rule{"schema-violation", resource.SeverityError,
		"Correct the content, or the schema in its _meta."}
	skillsWithoutResources = &rule{"skills-without-resources", resource.SeverityError,
		"Declare the resources capability too; the files of a skill are read as resources."}
	invalidSkill = &rule{"invalid-skill", resource.SeverityError,
		"Follow the Skills extension and the Agent Skills format; a host may refuse to load this skill."}
	skillMismatch = &rule{"skill-mismatch", resource.SeverityError,
		"Make the entry's sizes, digests and front matter from the very bytes that are served."}
	skillGetFailed = &rule{"skill-get-failed", resource.SeverityError,
		"Answer skills/get for every skill, with the entry that skills/list has."}
	brokenAppLink = &rule{"broken-app-link", resource.SeverityError,
		"Link the tool to a ui:// resource that the server can read out; it need not be listed."}
	wrongAppType = &rule{"wrong-app-type", resource.SeverityError,
		"Send the page as " + resource.AppPageType + "; a host shows no other type."}

	fragileURI = &rule{"fragile-uri", resource.SeverityWarning,
		"List the URI in its normal form; clients that parse it will ask for that."}
	noContents = &rule{"no-contents", resource.SeverityWarning,
		"Send one part, with empty text if the resource is empty."}
	sizeMismatch = &rule{"size-mismatch", resource.SeverityWarning,
		"Give the size in bytes before any base64, or leave it out."}
	typeMismatch = &rule{"mime-mismatch", resource.SeverityWarning,
		"Give the MIME type that the content has, in the listing and in the read."}
	textInBlob = &rule{"text-in-blob", resource.SeverityWarning,
		"Send UTF-8 text in text; many clients do not decode a blob for the model."}
	tooLarge = &rule{"too-large", resource.SeverityWarning,
		"Offer it in pieces through a template."}
	skillTooLarge = &rule{"skill-too-large", resource.SeverityWarning,
		"Split the skill; no host has to load one of this size."}
	noisyStderr = &rule{"noisy-stderr", resource.SeverityWarning,
		"Log less by default; the server blocks when a client does not drain stderr."}
	secret = &rule{"secret", resource.SeverityWarning,
		"Keep credentials out of what is served, and replace one that has been."}
	hiddenCharacters = &rule{"hidden-characters", resource.SeverityWarning,
		"Remove them; a model or a terminal obeys what a person cannot see."}

	largest = &rule{"largest", SeverityInfo,
		"Offer a summary or pieces too, if a model is to read it."}
	slowest = &rule{"slowest", SeverityInfo,
		"Cache it, or prepare it before it is asked for."}
	needsInput = &rule{"needs-input", SeverityInfo,
		"Open it in the browser, which can answer; its content was not checked."}
	needsCapability = &rule{"needs-capability", SeverityInfo,
		"Answer without the capability if you can; many clients lack it."}
	noResources = &rule{"no-resources", SeverityInfo,
		"Declare the resources capability if the server is meant to have any."}
	noSubscriptions = &rule{"no-subscriptions", SeverityInfo,
		"Declare and implement subscribe if resources change, so that clients need not poll."}
)

func (r *rule) finding(uri, detail string, count int) Finding {
	return Finding{Code: r.code, Severity: r.severity, URI: uri, Detail: detail, Remedy: r.remedy, Count: count}
}
