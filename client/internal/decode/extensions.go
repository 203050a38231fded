package decode

import (
	"cmp"
	"slices"
	"time"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/wirelog"
)

// The keys of the extensions that mcpview knows, among a client's or a server's capabilities.
const (
	AppsExtension   = MetaPrefix + "ui"
	SkillsExtension = MetaPrefix + "skills"
	TasksExtension  = MetaPrefix + "tasks"
)

// Skills is the listing of the skills extension.
var Skills = List[resource.Skill]{"skills/list", "skills", Decoder.skill}

// Skill reads the result of skills/get.
func (d Decoder) Skill(r Result) (resource.Skill, bool) {
	if !r.Get("skill").IsObject() {
		return resource.Skill{}, false
	}
	return d.skill(new(lenient.Scan(string(r.Get("skill")))))
}

func (d Decoder) skill(s *lenient.Scanner) (skill resource.Skill, usable bool) {
	var f fields
	raw := s.Value()
	entry := raw.Object()
	frontMatter, files := entry.Get("frontmatter"), entry.Get("resources")
	skill = resource.Skill{
		URI: f.required("uri", entry.Get("uri")), FrontMatter: f.object("frontmatter", frontMatter),
		Name: frontMatter.Get("name").String(), Description: frontMatter.Get("description").String(),
		Dynamic: files == `"dynamic"`, Raw: string(raw.JSON()),
	}
	if !skill.Dynamic && !files.IsArray() {
		f.reject("resources", files)
	}
	for file := range files.Elements() {
		if uri := f.required("file's uri", file.Get("uri")); uri != "" {
			digest, size := f.text("file's digest", file.Get("digest")), f.size(file.Get("size"))
			skill.Files = append(skill.Files, resource.SkillFile{URI: uri, Digest: digest, Size: size})
		}
	}
	return skill, d.report(&f, "a skill", skill.URI, raw)
}

// readExtensions adds what a tool's entry says about apps and tasks.
func readExtensions(tool *resource.Tool, entry lenient.Object) {
	meta := entry.Get("_meta")
	// Servers that were written for the draft have the flat key.
	tool.AppPage = cmp.Or(meta.Get("ui", "resourceUri"), meta.Get("ui/resourceUri")).String()
	visibility := meta.Get("ui", "visibility")
	tool.AppOnly = visibility.IsArray() && !slices.Contains(visibility.Words(), "model")
	tool.NeedsTask = entry.Get("execution").Get("taskSupport") == `"required"`
}

// Task is the state of a task, in either era.
type Task struct {
	ID, Status, Message string
	PollInterval        time.Duration
	// Only the modern era has these: the outcome once there is one, and the questions that wait for an answer.
	Result    Result
	Err       *resource.RPCError
	Questions lenient.Value
}

// StartedTask returns the task that a tool call was answered with, if it was.
func StartedTask(r Result) (Task, bool) {
	if r.Get("resultType") == `"task"` {
		return ParseTask(r.Raw), true
	}
	task := ParseTask(r.Get("task"))
	return task, task.ID != "" && r.Get("content") == ""
}

// ParseTask reads a task. The pause between polls is kept from flooding the server.
func ParseTask(raw lenient.Value) Task {
	entry := raw.Object()
	task := Task{
		ID: entry.Get("taskId").Word(), Status: entry.Get("status").String(), Questions: entry.Get("inputRequests"),
		Message: wirelog.Clip(entry.Get("statusMessage").String(), MaxQuote), PollInterval: time.Second,
	}
	if ms, given := cmp.Or(entry.Get("pollIntervalMs"), entry.Get("pollInterval")).Number(); given {
		task.PollInterval = time.Duration(min(max(ms, 50), 1e9)) * time.Millisecond
	}
	if result := entry.Get("result"); result.IsObject() {
		task.Result = Result{Raw: result, Object: result.Object(), Size: len(result)}
	}
	if failure := entry.Get("error"); !failure.Absent() {
		task.Err = RPCError(failure)
	}
	return task
}
