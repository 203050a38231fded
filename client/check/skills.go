package check

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/support/ordered"
)

// What every host must accept of one skill.
const (
	maxSkillFiles = 512
	maxSkillBytes = 16 << 20
)

// skillFields are the texts of front matter whose length the Agent Skills format limits.
var skillFields = []struct {
	name     string
	longest  int
	required bool
}{{"name", 64, true}, {"description", 1024, true}, {"compatibility", 500, false}}

var (
	// The format allows the letters of any script, as long as they are not capitals.
	skillName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[\p{Ll}\p{Lo}\p{Lm}\pN]+(-[\p{Ll}\p{Lo}\p{Lm}\pN]+)*$`)
	})
	skillDigest = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)
)

// checkSkills examines the skills, and returns the files to read.
func (c *checker) checkSkills(ctx context.Context) []resource.Resource {
	skills, err := c.conn.Skills(ctx)
	if err != nil {
		c.note(cmp.Or(clientsLimit(err), listFailed), "", c.explain(err))
	}
	byURI := func(x, y resource.Skill) int { return cmp.Compare(x.URI, y.URI) }
	skills = slices.SortedFunc(slices.Values(skills), byURI)
	c.Skills = len(skills)
	files := sample{all: c.options.All}
	for _, skill := range skills {
		for _, fault := range slices.Concat(frontMatterFaults(&skill), fileFaults(&skill)) {
			c.note(invalidSkill, skill.URI, fault)
		}
		c.checkSkillSize(&skill)
		c.checkURI(skill.URI)
		files.offer(resource.Unlisted(skill.URI))
		for _, file := range skill.Files {
			if file.URI != skill.URI {
				c.checkURI(file.URI)
				files.offer(resource.Unlisted(file.URI))
			}
		}
	}
	c.checkNestedSkills(skills)
	if !c.options.All {
		skills = spread(skills, min(len(skills), Sample))
	}
	for r := range ordered.Map(ctx, concurrentReads, slices.Values(skills), c.getSkill) {
		if r.problem != "" {
			c.note(skillGetFailed, r.uri, r.problem)
		}
	}
	return files.resources()
}

func frontMatterFaults(skill *resource.Skill) (faults []string) {
	for _, field := range skillFields {
		value := lenient.Value(skill.FrontMatter).Get(field.name)
		if text := value.String(); strings.TrimSpace(text) == "" && (field.required || !value.Absent()) {
			faults = append(faults, "its front matter has no text for "+field.name)
		} else if length := utf8.RuneCountInString(text); length > field.longest {
			faults = append(faults, fmt.Sprintf("its %s has %s, and may have %s",
				field.name, content.Count(length, "character"), content.Number(field.longest)))
		}
	}
	if skill.Name != "" && !skillName().MatchString(skill.Name) {
		const format = "its name %.100q is not lowercase letters and digits, joined by single hyphens"
		faults = append(faults, fmt.Sprintf(format, skill.Name))
	}
	folder, isMainFile := strings.CutSuffix(skill.URI, "/"+resource.SkillMainFile)
	if !isMainFile {
		return append(faults, "its URI does not end in /"+resource.SkillMainFile)
	}
	if segment, _ := url.PathUnescape(path.Base(folder)); skill.Name != "" && segment != skill.Name {
		faults = append(faults, fmt.Sprintf("its name is %.100q, but its folder is %.100q", skill.Name, segment))
	}
	return faults
}

func fileFaults(skill *resource.Skill) (faults []string) {
	seen := map[string]bool{}
	for _, file := range skill.Files {
		inside, hasPrefix := strings.CutPrefix(file.URI, skill.Folder())
		switch {
		case seen[file.URI]:
			faults = append(faults, "it lists "+file.URI+" twice")
		case !hasPrefix || slices.Contains(strings.Split(inside, "/"), ".."):
			faults = append(faults, "it lists "+file.URI+", which is outside its folder")
		case !skillDigest.MatchString(file.Digest):
			faults = append(faults, "the digest of "+file.URI+" is not sha256: and 64 lowercase hexadecimal digits")
		}
		seen[file.URI] = true
	}
	if !skill.Dynamic && !seen[skill.URI] {
		faults = append(faults, "its files do not include "+resource.SkillMainFile)
	}
	return faults
}

func (c *checker) checkSkillSize(skill *resource.Skill) {
	if count := len(skill.Files); count > maxSkillFiles {
		detail := fmt.Sprintf("it has %s, and the limit is %d", content.Count(count, "file"), maxSkillFiles)
		c.note(skillTooLarge, skill.URI, detail)
	}
	var total int64
	for _, file := range skill.Files {
		total += min(max(file.Size, 0), 1<<40) // The bound keeps the sum from overflowing.
	}
	if total > maxSkillBytes {
		detail := fmt.Sprintf(
			"its files have %s, and the limit is %d MiB", content.Count(total, "byte"), maxSkillBytes>>20,
		)
		c.note(skillTooLarge, skill.URI, detail)
	}
}

// checkNestedSkills compares each skill with the one around it, since a read is verified only against the innermost.
func (c *checker) checkNestedSkills(skills []resource.Skill) {
	filesByFolder := map[string]map[resource.SkillFile]bool{}
	for _, skill := range skills {
		if !skill.Dynamic && strings.HasSuffix(skill.URI, "/"+resource.SkillMainFile) {
			filesByFolder[skill.Folder()] = fileSet(&skill)
		}
	}
	for _, inner := range skills {
		folder := inner.Folder()
		for folder != "" {
			folder = folder[:strings.LastIndexByte(folder[:len(folder)-1], '/')+1]
			if filesByFolder[folder] != nil {
				break
			}
		}
		for _, file := range inner.Files {
			if folder != "" && !filesByFolder[folder][file] {
				detail := "it does not list " + file.URI + " with the size and digest that the nested skill gives"
				c.note(invalidSkill, folder+resource.SkillMainFile, detail)
			}
		}
	}
}

func fileSet(skill *resource.Skill) map[resource.SkillFile]bool {
	set := make(map[resource.SkillFile]bool, len(skill.Files))
	for _, file := range skill.Files {
		set[file] = true
	}
	return set
}

// getResult is the outcome of skills/get for one skill. problem is empty if all is well.
type getResult struct{ uri, problem string }

// getSkill also finds a stale listing. A read would not, since it falls back on skills/get.
func (c *checker) getSkill(ctx context.Context, listed resource.Skill) getResult {
	result := getResult{uri: listed.URI}
	got, err := c.conn.Skill(ctx, listed.URI)
	switch {
	case resource.HasCode(err, resource.CodeMethodNotFound): // The client has recorded that.
	case err != nil:
		result.problem = "skills/get fails: " + c.reasonOf(err)
	case got.Dynamic != listed.Dynamic || !maps.Equal(fileSet(got), fileSet(&listed)):
		result.problem = "skills/get and skills/list differ in its files, sizes or digests"
	case !bytes.Equal(canonicalFrontMatter(got), canonicalFrontMatter(&listed)):
		result.problem = "skills/get and skills/list differ in its front matter"
	}
	return result
}

func canonicalFrontMatter(skill *resource.Skill) []byte {
	json := skill.FrontMatter.Clone()
	_ = json.Canonicalize() // An absent value stays empty.
	return json
}
