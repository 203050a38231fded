package resource

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// SkillMainFile is the name of the file at the top of every skill.
const SkillMainFile = "SKILL.md"

// Skill is an entry of skills/list: a folder of instructions for a model, with what is needed to verify its files.
type Skill struct {
	// URI is that of its SKILL.md.
	URI string
	// Name and Description are from FrontMatter.
	Name, Description string
	FrontMatter       jsontext.Value
	Files             []SkillFile
	// Dynamic is set when the server makes the files on demand, and so lists none.
	Dynamic bool
	Raw     string
}

// SkillFile is one file of a Skill.
type SkillFile struct {
	URI string
	// Digest is "sha256:" and the hash of its bytes in hex.
	Digest string
	// Size is in bytes, or UnknownSize.
	Size int64
}

// Folder is the start that the URIs of all its files share. It ends in a slash.
func (s *Skill) Folder() string { return s.URI[:strings.LastIndexByte(s.URI, '/')+1] }

// SkillState says whether a file is what its skill's entry promises.
type SkillState string

// The states. A host must not give a model a file that has SkillFailed.
const (
	SkillVerified SkillState = "verified"
	SkillFailed   SkillState = "failed"
	SkillDynamic  SkillState = "dynamic"
)

// SkillCheck is the outcome of comparing a file with its skill's entry.
type SkillCheck struct {
	Skill *Skill
	State SkillState
	// Problem says what differs, if State is SkillFailed.
	Problem string
}
