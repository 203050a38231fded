package resource

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// Reading is what one read of a resource, call of a tool or fetch of a prompt
// returned. It is shared between goroutines and never changed.
type Reading struct {
	Parts []Part
	// At is when the reply arrived.
	At time.Time
	// IsError is set when a tool reports that it failed.
	IsError bool
	// Structured is a tool's structured content.
	Structured jsontext.Value
	// Skill is set when the resource is a file of a skill.
	Skill *SkillCheck
	// Wire gives the result as JSON, as it came. It may be slow, and is nil
	// for a Reading that no server sent.
	Wire func() string
}

// Part is one piece of a Reading.
type Part struct {
	URI, MIMEType string
	// Data is the exact bytes, with any base64 decoded.
	Data string
	// Blob is set when the bytes came as base64.
	Blob bool
	// Link is set for a resource_link: URI names a resource, and there is no Data.
	Link bool
	// Role is the speaker of a prompt's message.
	Role string
	Meta jsontext.Value
}

// Size is the number of bytes in all parts.
func (r *Reading) Size() int {
	size := 0
	for _, part := range r.Parts {
		size += len(part.Data)
	}
	return size
}

// SameContent reports whether two readings hold the same, whenever they were read. The parts' Meta does not count,
// so a file that was only touched is the same. Nil equals nothing.
func (r *Reading) SameContent(other *Reading) bool {
	if r == nil || other == nil || r.IsError != other.IsError || !bytes.Equal(r.Structured, other.Structured) {
		return false
	}
	return slices.EqualFunc(r.Parts, other.Parts, func(a, b Part) bool {
		return a.Data == b.Data && a.URI == b.URI && a.MIMEType == b.MIMEType && a.Blob == b.Blob &&
			a.Link == b.Link && a.Role == b.Role
	})
}

// Extends reports whether r is an earlier reading with more bytes at the end, as when a log has grown. Both then
// have one part, and the earlier one's Data is r.Parts[0].Data[:earlier.Size()]. It takes no time when the two share
// their memory, as the readings of a followed file do. Otherwise it compares them.
func (r *Reading) Extends(earlier *Reading) bool {
	if r == nil || earlier == nil || len(r.Parts) != 1 || len(earlier.Parts) != 1 {
		return false
	}
	now, before := &r.Parts[0], &earlier.Parts[0]
	return now.URI == before.URI && now.MIMEType == before.MIMEType && now.Blob == before.Blob &&
		len(now.Data) > len(before.Data) && strings.HasPrefix(now.Data, before.Data)
}

// Equal is SameContent with the parts' Meta and the SkillProblem the same too.
func (r *Reading) Equal(other *Reading) bool {
	sameMeta := func(a, b Part) bool { return bytes.Equal(a.Meta, b.Meta) }
	return r.SameContent(other) && slices.EqualFunc(r.Parts, other.Parts, sameMeta) &&
		r.SkillProblem() == other.SkillProblem()
}

// SkillProblem says how a skill's file differs from its entry. It is empty for any other reading.
func (r *Reading) SkillProblem() string {
	if r.Skill == nil {
		return ""
	}
	return r.Skill.Problem
}

// SkillError is SkillProblem as an error, or nil.
func (r *Reading) SkillError() error {
	if problem := r.SkillProblem(); problem != "" {
		return errors.New("it is not the file that its skill promises: " + problem)
	}
	return nil
}
