package check

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
)

const (
	skillURI        = "skill://boats/mooring/SKILL.md"
	skillText       = "---\nname: mooring\ndescription: Tie up\n---\nUse a hitch.\n"
	skillMatter     = `{"name":"mooring","description":"Tie up"}`
	skillsExtension = `"extensions":{"io.modelcontextprotocol/skills":{}}`
)

func fileEntry(uri, text string) string {
	return fmt.Sprintf(`{"uri":%q,"digest":"sha256:%x","size":%d}`, uri, sha256.Sum256([]byte(text)), len(text))
}

func skillEntry(uri, frontMatter string, files ...string) string {
	return fmt.Sprintf(`{"uri":%q,"frontmatter":%s,"resources":[%s]}`, uri, frontMatter, strings.Join(files, ","))
}

func serveSkills(server *mcptest.Server, entries ...string) {
	server.Handle("skills/list", mcptest.Reply(`{"resultType":"complete","skills":[`+strings.Join(entries, ",")+`]}`))
	server.Handle("skills/get", func(r *mcptest.Request) (any, error) {
		for _, entry := range entries {
			if strings.HasPrefix(entry, fmt.Sprintf(`{"uri":%q`, r.Params.URI)) {
				return mcptest.Raw(`{"resultType":"complete","skill":` + entry + `}`), nil
			}
		}
		return nil, &mcptest.Error{Code: -32602, Message: "no such skill"}
	})
}

func declare(server *mcptest.Server, capabilities string) {
	server.Configure(func(s *mcptest.Settings) { s.Capabilities = capabilities })
}

func wantFindings(t *testing.T, server *mcptest.Server, codes, detail string) {
	t.Helper()
	report := run(t, server, Options{})
	if text := fmt.Sprint(report.Findings); strings.Join(faults(report), " ") != codes ||
		!strings.Contains(text, detail) {
		t.Errorf("want %q with %q, got %s", codes, detail, text)
	}
}

func TestSkillsAreComparedWithWhatIsServed(t *testing.T) {
	mainFile := fileEntry(skillURI, skillText)
	sound := skillEntry(skillURI, skillMatter, mainFile)
	stale := skillEntry(skillURI, skillMatter, fileEntry(skillURI, strings.ToUpper(skillText)))
	entries := func(entries ...string) func(*mcptest.Server) {
		return func(s *mcptest.Server) { serveSkills(s, entries...) }
	}
	answer := func(method string, handler mcptest.Handler) func(*mcptest.Server) {
		return func(s *mcptest.Server) { s.Handle(method, handler) }
	}
	const outerURI, outerText = "skill://boats/SKILL.md", "---\nname: boats\ndescription: All\n---\n"
	nested := func(files ...string) func(*mcptest.Server) {
		return func(s *mcptest.Server) {
			s.Put(outerURI, outerText)
			files = append(files, fileEntry(outerURI, outerText))
			serveSkills(s, sound, skillEntry(outerURI, `{"name":"boats","description":"All"}`, files...))
		}
	}
	for _, c := range []struct {
		codes, detail string
		spoil         func(*mcptest.Server)
	}{
		{"", "", entries(sound)},
		{"", "", entries(`{"uri":"` + skillURI + `","frontmatter":` + skillMatter + `,"resources":"dynamic"}`)},
		{"", "", nested(mainFile)},
		{"invalid-skill", "nested skill", nested()},
		{"skill-mismatch", "its digest", entries(stale)},
		{"skill-mismatch", "its size", entries(skillEntry(skillURI, skillMatter, fileEntry(skillURI, "")))},
		{"skill-mismatch", "front matter", entries(strings.Replace(sound, "Tie up", "Cast off", 1))},
		{"skill-mismatch", "does not list", func(s *mcptest.Server) { s.Put("skill://boats/mooring/x", "x") }},
		{"skill-get-failed", "digests", answer("skills/list", mcptest.Reply(`{"resultType":"complete","skills":[`+
			stale+`]}`))},
		{"capability-refused", "skills/get", answer("skills/get", mcptest.Fail(mcptest.ErrNoMethod))},
		{"capability-refused", "skills/list", answer("skills/list", mcptest.Fail(mcptest.ErrNoMethod))},
		{
			"skill-get-failed", "boom",
			answer("skills/get", mcptest.Fail(&mcptest.Error{Code: -32603, Message: "boom"})),
		},
		{"skills-without-resources", "", func(s *mcptest.Server) { declare(s, "{"+skillsExtension+"}") }},
		{
			"unreadable skill-too-large", "16 MiB", entries(skillEntry(skillURI, skillMatter, mainFile, strings.Replace(
				fileEntry("skill://boats/mooring/chart", ""), `"size":0`, `"size":16777216`, 1,
			))),
		},
		{"skill-mismatch", "its digest", func(s *mcptest.Server) {
			serveSkills(s, stale)
			for i := range 3 * Sample {
				s.Put(fmt.Sprint("demo://", i), "a")
			}
		}},
	} {
		server := mcptest.New(t, mcptest.ModernHTTP)
		declare(server, `{"resources":{},`+skillsExtension+`}`)
		server.PutDocument(mcptest.Document{URI: skillURI, Text: skillText, Unlisted: true})
		serveSkills(server, sound)
		c.spoil(server)
		wantFindings(t, server, c.codes, c.detail)
	}
}

func TestTheRulesForASkillsEntry(t *testing.T) {
	digest := "sha256:" + strings.Repeat("a", 64)
	long := strings.Repeat("a", 65)
	for _, c := range []struct{ folder, name, more, file, want string }{
		{"a-1", "a-1", "", "deep/b.md", ""},
		{"caf%C3%A9", "café", `,"compatibility":"git"`, "b", ""},
		{"Mooring", "Mooring", "", "b", "not lowercase"},
		{"a--b", "a--b", "", "b", "single hyphens"},
		{"a-", "a-", "", "b", "single hyphens"},
		{"a_b", "a_b", "", "b", "single hyphens"},
		{long, long, "", "b", "65 characters"},
		{"a", "", "", "b", "no text for name"},
		{"a", "b", "", "b", `its folder is "a"`},
		{"a", "a", `,"compatibility":1`, "b", "no text for compatibility"},
		{"a", "a", "", "SKILL.md", "twice"},
		{"a", "a", "", "../b", "outside"},
	} {
		folder := "github://owner/" + c.folder + "/"
		skill := &resource.Skill{
			URI: folder + "SKILL.md", Name: c.name,
			FrontMatter: fmt.Appendf(nil, `{"name":%q,"description":"d"%s}`, c.name, c.more),
			Files: []resource.SkillFile{{URI: folder + "SKILL.md", Digest: digest}, {URI: folder +
				c.file, Digest: digest}},
		}
		got := strings.Join(append(frontMatterFaults(skill), fileFaults(skill)...), "; ")
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%+v: %s", c, got)
		}
	}
	skill := &resource.Skill{URI: "skill://a/skill.md", Files: []resource.SkillFile{{URI: "skill://a/b", Digest: "ab"}}}
	got := fmt.Sprint(frontMatterFaults(skill), fileFaults(skill))
	for _, want := range []string{"no text for description", "does not end in", "64 lowercase", "do not include"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in %s", want, got)
		}
	}
}

func TestAToolsLinkToItsPageIsFollowed(t *testing.T) {
	for _, c := range []struct{ link, mimeType, capabilities, codes, detail string }{
		{"ui://a", resource.AppPageType, `"resources":{},`, "", ""},
		{"ui://a", "text/html; profile=mcp-app", `"resources":{},`, "", ""},
		{"ui://a", "text/html", `"resources":{},`, "wrong-app-type", "read as text/html"},
		{"ui://a", "", `"resources":{},`, "wrong-app-type", "no type"},
		{"ui://b", resource.AppPageType, `"resources":{},`, "broken-app-link", "the tool chart links to it"},
		{"demo://a", resource.AppPageType, `"resources":{},`, "broken-app-link", "ui://"},
		{"ui://a", resource.AppPageType, "", "broken-app-link", "declares no resources"},
	} {
		server := mcptest.New(t, mcptest.HTTP)
		declare(server, "{"+c.capabilities+`"tools":{}}`)
		server.PutDocument(mcptest.Document{URI: "ui://a", MIMEType: c.mimeType, Text: "<p>\u200b", Unlisted: true})
		server.Handle("tools/list", mcptest.Reply(
			`{"tools":[{"name":"chart","inputSchema":{"type":"object"},`+
				`"_meta":{"ui":{"resourceUri":"`+c.link+`"}}}]}`,
		))
		wantFindings(t, server, c.codes, c.detail)
	}
}

func TestMissingCapabilitiesAreExplained(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	declare(server, `{"tools":{}}`)
	wantFindings(t, server, "", "declares no resources")
	server.Put("demo://a", "a")
	wantFindings(t, server, "capability-undeclared", "resources/list has entries")

	server = mcptest.New(t, mcptest.ModernHTTP)
	server.Put("demo://a", "a")
	server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
		if r.Params.URI != "demo://a" {
			return r.Default()
		}
		return nil, &mcptest.Error{
			Code: -32021, Message: "no", Data: mcptest.Object{
				"requiredCapabilities": mcptest.Object{"roots": mcptest.Object{}},
			},
		}
	})
	wantFindings(t, server, "", "needs a client with roots")
}

func TestARefusalOfSamplingIsNotHeldAgainstTheServer(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	server.Put("demo://a", "a")
	server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
		if r.Params.URI != "demo://a" {
			return r.Default()
		}
		reply, _ := r.Ask("sampling/createMessage", mcptest.Object{})
		return nil, &mcptest.Error{Code: -32601, Message: string(reply)}
	})
	wantFindings(t, server, "", "needs-capability")
}
