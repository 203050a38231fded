package resource

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// Resource is one entry of a listing. It is kept small: there may be millions.
type Resource struct {
	URI, Name, Title, Description, MIMEType string
	// Size is in bytes, or UnknownSize.
	Size int64
	Annotations
	// Raw is the entry's JSON as the server sent it. It is empty when the fields
	// above are all that an in-process server gave.
	Raw string
}

// UnknownSize is the Size of a resource whose server gave none.
const UnknownSize = -1

// Annotations are a server's hints on how to use a resource. The zero value has none.
type Annotations struct {
	// ModifiedNanos is the last modification in Unix nanoseconds, or 0.
	ModifiedNanos int64
	Priority      float32
	HasPriority   bool
	Audience      Audience
}

// Modified is the time of the last modification, or the zero time.
func (a Annotations) Modified() time.Time {
	if a.ModifiedNanos == 0 {
		return time.Time{}
	}
	return time.Unix(0, a.ModifiedNanos)
}

// Audience is the set of roles that a resource is meant for. Empty means anyone.
type Audience uint8

// The roles of an Audience.
const (
	ForUser Audience = 1 << iota
	ForAssistant
)

// Includes reports whether the resource is meant for role.
func (a Audience) Includes(role Audience) bool { return a == 0 || a&role != 0 }

func (a Audience) String() string {
	return [...]string{"", "user", "assistant", "user, assistant"}[a&(ForUser|ForAssistant)]
}

// Template describes a family of resources by an RFC 6570 URI template.
type Template struct {
	URITemplate, Name, Title, Description, MIMEType string
	Raw                                             string
}

// AsResource describes the template in a resource's terms, so that it can be listed and matched as one.
func (t Template) AsResource() Resource {
	return Resource{
		URI: t.URITemplate, Name: t.Name, Title: t.Title, Description: t.Description, MIMEType: t.MIMEType,
		Size: UnknownSize, Raw: t.Raw,
	}
}

// Tool is the definition of a tool.
type Tool struct {
	Name, Title, Description  string
	InputSchema, OutputSchema jsontext.Value
	// ReadOnly and Destructive are the server's hints, with the specification's defaults.
	ReadOnly, Destructive bool
	// NeedsTask is set when it can be run only as a task.
	NeedsTask bool
	// AppPage is the URI of the page that shows its result, if it has one.
	AppPage string
	// AppOnly is set when only such a page may call it, so that a model never sees it.
	AppOnly bool
	Raw     string
}

// Prompt is the definition of a prompt.
type Prompt struct {
	Name, Title, Description string
	Arguments                []PromptArgument
	Raw                      string
}

// PromptArgument is one argument of a prompt.
type PromptArgument struct {
	Name, Description string
	Required          bool
}

// DirectoryType is the MIME type of a resource that has children.
const DirectoryType = "inode/directory"

// IsDirectory reports whether the resource has children that resources/directory/read may list.
func (r *Resource) IsDirectory() bool { return r.MIMEType == DirectoryType }

// Unlisted describes a resource of which only the URI is known.
func Unlisted(uri string) Resource { return Resource{URI: uri, Size: UnknownSize} }
