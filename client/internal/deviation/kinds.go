package deviation

import (
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/resource"
)

// Kind is one way to depart from the specification. docs/check.md lists the codes.
type Kind struct {
	code     string
	severity resource.Severity
	remedy   string
}

func (k *Kind) deviation(uri, detail string) resource.Deviation {
	return resource.Deviation{
		Code: k.code, Severity: k.severity, URI: strings.Clone(uri), Detail: detail, Remedy: k.remedy, Count: 1,
	}
}

// codes is filled as the kinds are declared.
var codes []string

// Codes lists the codes of all kinds.
func Codes() []string { return slices.Clone(codes) }

func newKind(code string, severity resource.Severity, remedy string) *Kind {
	codes = append(codes, code)
	return &Kind{code, severity, remedy}
}

func fault(code, remedy string) *Kind   { return newKind(code, resource.SeverityError, remedy) }
func warning(code, remedy string) *Kind { return newKind(code, resource.SeverityWarning, remedy) }

// information is for what the official SDKs do themselves, so that an author can hardly help it.
func information(code, remedy string) *Kind { return newKind(code, resource.SeverityInfo, remedy) }

// The kinds, each with what the server's author can do about it.
var (
	StdoutNoise = fault("log-on-stdout",
		"Write logs to stderr; stdout is for messages only.")
	MalformedMessage = fault("malformed-message",
		"Send each message as one complete JSON-RPC 2.0 object.")
	ChangedID = fault("changed-id",
		"Return the id of a request exactly as it came.")
	WrongContentType = fault("wrong-content-type",
		"Answer with application/json or text/event-stream, whichever the body is.")
	WrongEndpoint = fault("wrong-endpoint",
		"Announce the message endpoint in an endpoint event, with the path that clients see.")
	MissingStream = warning("no-notification-stream",
		"Serve the GET stream, or stop declaring subscribe and listChanged.")
	UnansweredRequest = fault("unanswered-request",
		"Answer every request; use error -32601 for a method that is not known.")
	MishandledUnknown = warning("mishandled-unknown-method",
		"Answer a method that is not known with error -32601.")
	UnknownProtocol = warning("unknown-protocol",
		"Answer initialize with a released protocol revision.")
	LostSession = warning("expired-session",
		"Keep a session for as long as its client is using it.")
	RefusedCapability = fault("capability-refused",
		"Implement the method, or stop declaring the capability.")
	UndeclaredCapability = fault("capability-undeclared",
		"Add resources to the capabilities that the server declares.")
	MissingTemplates = warning("templates-refused",
		"Answer resources/templates/list, with an empty list if there are none.")
	WrongNotFound = information("wrong-not-found-code",
		"Answer a missing resource with error -32002, or -32602 from 2026-07-28 on.")
	EmptyCursor = warning("empty-cursor",
		"Use a cursor that is not empty; many clients stop at an empty one.")
	CursorAtEnd = warning("cursor-at-end",
		"Leave nextCursor out of the last page.")
	InvalidCursor = fault("invalid-cursor",
		"Send nextCursor as a string, and leave it out of the last page.")
	CursorLoop = fault("cursor-loop",
		"Give each page a cursor that leads forward, and the last page none.")
	EndlessList = fault("endless-list",
		"Leave nextCursor out of the last page; offer very large sets as templates.")
	InvalidList = fault("invalid-list",
		"Send an array, an empty one if there is nothing.")
	InvalidEntry = fault("invalid-entry",
		"Send each entry as an object with the field that identifies it.")
	InvalidField = fault("invalid-field",
		"Give the field the type that the specification has; leave an unknown one out.")
	MissingResultField = fault("missing-result-field",
		"From 2026-07-28 on, give every result a resultType, and lists and reads a ttlMs and a cacheScope.")
	DuplicateURI = fault("duplicate-uri",
		"List each URI once.")
	DuplicateName = fault("duplicate-name",
		"List each name once.")
	InvalidTemplate = fault("invalid-template",
		"Write the template as RFC 6570 has it; names hold letters, digits, _ and dots.")
	InvalidHeaderName = fault("invalid-tool-header",
		"Use x-mcp-header once per name, on a string, integer or boolean property.")
	UnusualBase64 = fault("non-standard-base64",
		"Encode with the standard alphabet, with padding and nothing else.")
	InvalidBase64 = fault("invalid-base64",
		"Put base64 in blob, and text in text.")
	Base64InText = warning("base64-in-text",
		"Send binary content in blob, with its plain MIME type.")
)
