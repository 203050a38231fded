package resource

import (
	"bytes"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// This file spells every key that mcpview adds to a _meta. Other servers may use them too.

// MetaPrefix starts each of the keys.
const MetaPrefix = "mcpview/"

// The keys in the _meta of a whole result, and in a server's experimental capabilities.
const (
	// MetaPolling is Meta.Polling, in the reply to a subscription.
	MetaPolling = MetaPrefix + "polling"
	// MetaProblems lists what a listing had to leave out.
	MetaProblems = MetaPrefix + "problems"
	// MetaWithheld lists the credential files that a listing leaves out on purpose.
	MetaWithheld = MetaPrefix + "withheld"
	// MetaRoots is a capability. Its member "uris" has the URIs whose subscriptions cover all that is listed.
	MetaRoots = MetaPrefix + "roots"
)

// Meta is what mcpview knows of the _meta of a Part or a Resource. Every field is optional.
type Meta struct {
	// Columns is set when the content is a page of a table: a JSON array of objects with these members, in this order.
	Columns []string  `json:"mcpview/columns,omitempty"`
	Created Timestamp `json:"mcpview/created,omitzero"`
	// Dropped counts the bytes that a stream has lost from its start.
	Dropped int64     `json:"mcpview/dropped,omitzero"`
	File    *FileInfo `json:"mcpview/file,omitzero"`
	// Links are the foreign keys of a page of a table, or of one row.
	Links []RowLink `json:"mcpview/links,omitempty"`
	// Lines is the range, such as "10-20", that the content is of a longer text.
	Lines string `json:"mcpview/lines,omitzero"`
	// Masked counts the secrets that were masked in the content, by kind.
	Masked map[string]int `json:"mcpview/masked,omitempty"`
	// Partial says in words what the content lacks.
	Partial string `json:"mcpview/partial,omitzero"`
	// Converted names the format, such as "PDF", of a document whose text the content is.
	Converted string `json:"mcpview/converted,omitzero"`
	// Next is the URI of the page that follows, and Offset counts the rows on the pages before.
	Next   string `json:"mcpview/next,omitzero"`
	Offset int64  `json:"mcpview/offset,omitzero"`
	// Polling is set when the server finds changes only by looking from time to time.
	Polling bool `json:"mcpview/polling,omitzero"`
	// Schema is a JSON Schema that the content should satisfy.
	Schema jsontext.Value `json:"mcpview/schema,omitzero"`
	// SHA256 is the hash of the content, in hex.
	SHA256  string    `json:"mcpview/sha256,omitzero"`
	Tags    []string  `json:"mcpview/tags,omitempty"`
	Updated Timestamp `json:"mcpview/updated,omitzero"`
	// Version grows with each write.
	Version int64 `json:"mcpview/version,omitzero"`
}

// RowLink says that the values in some columns of a row name another resource.
type RowLink struct {
	Columns []string `json:"columns"`
	// URITemplate has a variable for each column: {0}, {1} and so on.
	URITemplate string `json:"uriTemplate"`
}

// LinkFrom returns the URI that a column of a row leads to, or "". The row is a JSON object.
func (m *Meta) LinkFrom(row lenient.Object, column string) string {
	for _, link := range m.Links {
		if !slices.Contains(link.Columns, column) {
			continue
		}
		values := map[string]string{}
		for _, member := range row {
			if i := slices.Index(link.Columns, member.Name); i >= 0 && member.Value != "null" {
				values[strconv.Itoa(i)] = member.Value.Word()
			}
		}
		uri, err := Template{URITemplate: link.URITemplate}.Expand(values)
		if err == nil && len(values) == len(link.Columns) {
			return uri
		}
	}
	return ""
}

// FileInfo describes a file or a folder. A link is described by its target.
type FileInfo struct {
	Name         string    `json:"name"`
	Path         string    `json:"path"`
	Size         int64     `json:"size"`
	LastModified Timestamp `json:"lastModified"`
	// CreationTime is nil if the file system does not record it.
	CreationTime   *Timestamp `json:"creationTime"`
	IsDirectory    bool       `json:"isDirectory"`
	IsRegularFile  bool       `json:"isRegularFile"`
	IsSymbolicLink bool       `json:"isSymbolicLink"`
	IsHidden       bool       `json:"isHidden"`
	IsReadable     bool       `json:"isReadable"`
	IsWritable     bool       `json:"isWritable"`
	IsExecutable   bool       `json:"isExecutable"`
}

var metaOptions = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// MayBePartial reports whether a _meta might set Next, Offset or Dropped. It is much cheaper than ParseMeta, which
// would slow a search of many small files.
func MayBePartial(raw jsontext.Value) bool {
	return bytes.Contains(raw, []byte(`next"`)) || bytes.Contains(raw, []byte(`offset"`)) ||
		bytes.Contains(raw, []byte(`dropped"`))
}

// ParseMeta reads a _meta, which may be nil. A key with a value of the wrong type does not spoil the others.
func ParseMeta(raw jsontext.Value) (meta Meta) {
	if len(raw) > 0 && json.Unmarshal(raw, &meta, metaOptions) != nil {
		// Decoding stops at the first error, so take the members one by one.
		for _, member := range lenient.Value(raw).Object() {
			_ = json.Unmarshal(lenient.Object{member}.AppendTo(nil), &meta, metaOptions)
		}
	}
	if meta.Schema.Kind() == 'n' {
		meta.Schema = nil
	}
	return meta
}

// Members yields the key and the value of each field that is set, for a library that wants them apart. It saves
// encoding the whole and parsing it again, which would slow every read of a small file.
func (m *Meta) Members() iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for field, value := range reflect.ValueOf(m).Elem().Fields() {
			if value.IsZero() || value.Kind() == reflect.Slice && value.Len() == 0 {
				continue
			}
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if !yield(key, value.Interface()) {
				return
			}
		}
	}
}

// WithMeta returns a copy that has this _meta. Set the other fields first, since it fills Raw from them.
func (r Resource) WithMeta(meta Meta) Resource {
	encoded, _ := json.Marshal(&meta, metaOptions) // Only a Schema that is not JSON could fail.
	r.Raw = string(lenient.Value(r.JSON()).Object().With("_meta", lenient.Value(encoded)).Value())
	return r
}

// Timestamp is a time in ISO 8601, or empty.
type Timestamp string

// NewTimestamp writes a time in UTC, to the millisecond. The zero time is the empty Timestamp.
func NewTimestamp(t time.Time) Timestamp {
	if t.IsZero() {
		return ""
	}
	return Timestamp(t.UTC().Truncate(time.Millisecond).Format(time.RFC3339Nano))
}

// Time is the zero time for a Timestamp that is empty or malformed.
func (t Timestamp) Time() time.Time {
	parsed, _ := time.Parse(time.RFC3339Nano, string(t))
	return parsed
}

// MaxPages is how many pages of one resource are followed, since a server can make up a Meta.Next without end.
const MaxPages = 100_000
