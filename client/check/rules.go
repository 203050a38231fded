package check

import (
	"slices"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/resource"
)

// rule is a kind of finding that the client does not record itself.
type rule struct {
	code     string
	severity resource.Severity
	remedy   string
}

// ruleCodes is filled as the rules are declared.
var ruleCodes []string

func newRule(code string, severity resource.Severity, remedy string) *rule {
	ruleCodes = append(ruleCodes, code)
	return &rule{code, severity, remedy}
}

// Codes lists every code that a finding can have.
func Codes() []string { return slices.Concat(ruleCodes, client.DeviationCodes()) }

// MeansUnchecked reports whether a code says that nothing could be checked. To ignore it would pass any server.
func MeansUnchecked(code string) bool { return code == unreachable.code || code == needsLogin.code }

var (
	unreachable = newRule("unreachable", resource.SeverityError,
		"Check the address or the command.")
	needsLogin = newRule("needs-login", resource.SeverityError,
		"Give a key, or log in.")
	listFailed = newRule("list-failed", resource.SeverityError,
		"Answer every page of the listing, up to its end.")
	invalidURI = newRule("invalid-uri", resource.SeverityError,
		"Use an absolute URI, with a scheme, and percent-encode what RFC 3986 does not allow.")
	unreadable = newRule("unreadable", resource.SeverityError,
		"Serve the resource, or leave it out of the listing.")
	schemaViolation = newRule("schema-violation", resource.SeverityError,
		"Correct the content, or the schema in its _meta.")
	skillsWithoutResources = newRule("skills-without-resources", resource.SeverityError,
		"Declare the resources capability too; the files of a skill are read as resources.")
	invalidSkill = newRule("invalid-skill", resource.SeverityError,
		"Follow the Skills extension and the Agent Skills format; a host may refuse to load this skill.")
	skillMismatch = newRule("skill-mismatch", resource.SeverityError,
		"Make the entry's sizes, digests and front matter from the very bytes that are served.")
	skillGetFailed = newRule("skill-get-failed", resource.SeverityError,
		"Answer skills/get for every skill, with the entry that skills/list has.")
	brokenAppLink = newRule("broken-app-link", resource.SeverityError,
		"Link the tool to a ui:// resource that the server can read out; it need not be listed.")
	wrongAppType = newRule("wrong-app-type", resource.SeverityError,
		"Send the page as "+resource.AppPageType+"; a host shows no other type.")
	invalidToolSchema = newRule("invalid-tool-schema", resource.SeverityError,
		"Give a valid JSON Schema of the type object, with all that it refers to inside it.")

	invalidToolName = newRule("invalid-tool-name", resource.SeverityWarning,
		"Use 1 to 128 ASCII letters, digits, _, - and dots; hosts rename or drop other tools.")
	fragileToolSchema = newRule("fragile-tool-schema", resource.SeverityWarning,
		`Give every array its items, {} if any will do; VS Code refuses the tool otherwise.`)
	descriptionCut = newRule("description-cut", resource.SeverityWarning,
		"Shorten it, and put what matters first; the model is not given the rest.")
	uriMismatch = newRule("uri-mismatch", resource.SeverityWarning,
		"Answer with the URI that was asked for; clients find the content by it.")
	completionNotFound = newRule("completion-not-found", resource.SeverityWarning,
		"Suggest only values that go with the arguments in the completion's context.")
	concealedText = newRule("concealed-text", resource.SeverityWarning,
		"Remove it, or make it visible; a model reads what a person who reviews it does not see.")
	fragileURI = newRule("fragile-uri", resource.SeverityWarning,
		"List the URI in its normal form; clients that parse it will ask for that.")
	noContents = newRule("no-contents", resource.SeverityWarning,
		"Send one part, with empty text if the resource is empty.")
	sizeMismatch = newRule("size-mismatch", resource.SeverityWarning,
		"Give the size in bytes before any base64, or leave it out.")
	typeMismatch = newRule("mime-mismatch", resource.SeverityWarning,
		"Give the MIME type that the content has, in the listing and in the read.")
	textInBlob = newRule("text-in-blob", resource.SeverityWarning,
		"Send UTF-8 text in text; many clients do not decode a blob for the model.")
	tooLarge = newRule("too-large", resource.SeverityWarning,
		"Offer it in pieces through a template.")
	skillTooLarge = newRule("skill-too-large", resource.SeverityWarning,
		"Split the skill; no host has to load one of this size.")
	noisyStderr = newRule("noisy-stderr", resource.SeverityWarning,
		"Log less by default; the server blocks when a client does not drain stderr.")
	secret = newRule("secret", resource.SeverityWarning,
		"Keep credentials out of what is served, and replace one that has been.")
	hiddenCharacters = newRule("hidden-characters", resource.SeverityWarning,
		"Remove them; a model or a terminal obeys what a person cannot see.")

	largest = newRule("largest", resource.SeverityInfo,
		"Offer a summary or pieces too, if a model is to read it.")
	hostLimit = newRule("host-limit", resource.SeverityInfo,
		"Put what matters first, or offer it in pieces.")
	webOnly = newRule("web-only", resource.SeverityInfo,
		"Serve it too, if it is to reach clients that do not fetch from the web; its content was not checked.")
	needsInput = newRule("needs-input", resource.SeverityInfo,
		"Open it in the browser, which can answer; its content was not checked.")
	needsCapability = newRule("needs-capability", resource.SeverityInfo,
		"Answer without the capability if you can; many clients lack it.")
	noResources = newRule("no-resources", resource.SeverityInfo,
		"Declare the resources capability if the server is meant to have any.")
	noSubscriptions = newRule("no-subscriptions", resource.SeverityInfo,
		"Declare and implement subscribe if resources change, so that clients need not poll.")
)

func (r *rule) finding(uri, detail string) Finding {
	return Finding{Code: r.code, Severity: r.severity, URI: uri, Detail: detail, Remedy: r.remedy, Count: 1}
}
