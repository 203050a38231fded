// Package skills verifies the files of a server's skills against the entries that skills/list gave for them.
//
// It fetches nothing. The extension forbids reading a skill's files before they are needed, so a file is verified
// only when someone reads it.
package skills

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/mcpview/mcpview/client/resource"
)

// Index has the skills of one server. The zero value is empty. It is safe for concurrent use.
type Index struct {
	mu       sync.Mutex
	listed   []resource.Skill
	byFolder map[string]*resource.Skill
	// failed has the URIs whose last reading differed from its entry.
	failed sync.Map
}

// Record notes the outcome of a file's last reading. check may be nil.
func (x *Index) Record(uri string, check *resource.SkillCheck) {
	if check != nil && check.State == resource.SkillFailed {
		x.failed.Store(uri, true)
	} else {
		x.failed.Delete(uri)
	}
}

// HasFailed reports whether a file differed from its entry when it was last read.
func (x *Index) HasFailed(uri string) bool {
	_, failed := x.failed.Load(uri)
	return failed
}

// Replace forgets all skills but these.
func (x *Index) Replace(skills []resource.Skill) {
	byFolder := make(map[string]*resource.Skill, len(skills))
	for i := range skills {
		byFolder[skills[i].Folder()] = &skills[i]
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.listed, x.byFolder = skills, byFolder
}

// Listed returns what Replace was last given.
func (x *Index) Listed() []resource.Skill {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.listed
}

// Put adds a newer entry of one skill.
func (x *Index) Put(skill *resource.Skill) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.byFolder != nil {
		x.byFolder[skill.Folder()] = skill
	}
}

// IsFilled reports whether Replace has been called.
func (x *Index) IsFilled() bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.byFolder != nil
}

// Of returns the innermost skill whose folder has the URI, or nil.
func (x *Index) Of(uri string) *resource.Skill {
	x.mu.Lock()
	defer x.mu.Unlock()
	for end := strings.LastIndexByte(uri, '/'); end >= 0; end = strings.LastIndexByte(uri[:end], '/') {
		if skill := x.byFolder[uri[:end+1]]; skill != nil {
			return skill
		}
	}
	return nil
}

// Verify compares the content of a URI with the entry of its skill.
func Verify(skill *resource.Skill, uri string, reading *resource.Reading) *resource.SkillCheck {
	var data string
	for _, part := range reading.Parts {
		data += part.Data
	}
	check := &resource.SkillCheck{Skill: skill, State: resource.SkillDynamic}
	if !skill.Dynamic {
		check.State, check.Problem = resource.SkillVerified, compareBytes(skill, uri, data)
	}
	if check.Problem == "" && uri == skill.URI {
		check.Problem = compareFrontMatter(skill.FrontMatter, data)
	}
	if check.Problem != "" {
		check.State = resource.SkillFailed
	}
	return check
}

func compareBytes(skill *resource.Skill, uri, data string) (problem string) {
	i := slices.IndexFunc(skill.Files, func(file resource.SkillFile) bool { return file.URI == uri })
	if i < 0 {
		return "the skill's entry does not list it"
	}
	file, sum := skill.Files[i], sha256.Sum256([]byte(data))
	if file.Size != resource.UnknownSize && file.Size != int64(len(data)) {
		return fmt.Sprintf("its size is %d bytes, but the skill's entry says %d", len(data), file.Size)
	}
	if digest := "sha256:" + hex.EncodeToString(sum[:]); !strings.EqualFold(digest, file.Digest) {
		return fmt.Sprintf("its digest is %.19s…, but the skill's entry says %.19s…", digest, file.Digest)
	}
	return ""
}
