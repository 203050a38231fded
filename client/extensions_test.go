package client_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
)

const (
	skillURI   = "skill://mooring/SKILL.md"
	knotsURI   = "skill://mooring/notes/knots.md"
	skillText  = "---\r\nname: mooring\r\ndescription: Tie up\r\nsince: 2026-01-02\r\n---\r\nUse a hitch.\r\n"
	withSkills = `{"resources":{},"extensions":{"io.modelcontextprotocol/skills":{}}}`
)

func skillEntry(main, knots string) string {
	file := func(uri, text string) string {
		return fmt.Sprintf(`{"uri":%q,"digest":"sha256:%x","size":%d}`, uri, sha256.Sum256([]byte(text)), len(text))
	}
	return fmt.Sprintf(`{"uri":%q,"frontmatter":{"since":"2026-01-02","name":"mooring","description":"Tie up"},`+
		`"resources":[%s,%s]}`, skillURI, file(skillURI, main), file(knotsURI, knots))
}

func skillServer(t *testing.T, entry string) *mcptest.Server {
	server := mcptest.New(t, mcptest.ModernHTTP)
	server.Configure(func(s *mcptest.Settings) { s.Capabilities = withSkills })
	server.Handle("skills/list", mcptest.Reply(`{"skills":[`+entry+`]}`))
	server.Handle("skills/get", mcptest.Reply(`{"skill":`+entry+`}`))
	server.Put(knotsURI, "knots")
	server.PutDocument(mcptest.Document{URI: skillURI, Text: skillText, Unlisted: true})
	return server
}

func TestSkillsAreListedWithoutBeingRead(t *testing.T) {
	t.Parallel()
	server := skillServer(t, skillEntry(skillText, "knots"))
	conn := server.Connect(client.Options{})
	wantListing(t, conn, knotsURI, skillURI)
	followResources(t, conn).shows(knotsURI, skillURI)
	wantEqual(t, server.Count("resources/read"), 0)

	server.Handle("skills/list", mcptest.Fail(errors.New("the shelf is down")))
	_, err := gather(conn.Resources(t.Context()))
	wantError(t, err, resource.ErrIncomplete, "the shelf is down")
}

func TestSkillFilesAreVerifiedWhenRead(t *testing.T) {
	t.Parallel()
	renamed := strings.Replace(skillText, "Tie up", "Cast off", 1)
	dynamic := `{"uri":"` + skillURI + `","frontmatter":{},"resources":"dynamic"}`
	for name, c := range map[string]struct {
		entry, uri, text string
		state            resource.SkillState
		problem          string
	}{
		"as listed":    {skillEntry(skillText, "knots"), skillURI, skillText, resource.SkillVerified, ""},
		"other bytes":  {skillEntry(skillText, "KNOTS"), knotsURI, "knots", resource.SkillFailed, "digest"},
		"other size":   {skillEntry(skillText, "knot"), knotsURI, "knots", resource.SkillFailed, "size"},
		"front matter": {skillEntry(renamed, "knots"), skillURI, renamed, resource.SkillFailed, `"description"`},
		"not in entry": {skillEntry(skillText, "knots"), "skill://mooring/x", "x", resource.SkillFailed, "not list"},
		"dynamic":      {dynamic, knotsURI, "knots", resource.SkillDynamic, ""},
	} {
		server := skillServer(t, c.entry)
		server.Put(c.uri, c.text)
		check := ok(server.Connect(client.Options{}).Read(t.Context(), c.uri))(t).Skill
		if check == nil || check.State != c.state || !strings.Contains(check.Problem, c.problem) {
			t.Errorf("%s: got %+v, want %s: %s", name, check, c.state, c.problem)
		}
	}
}

func TestEditedSkillIsVerifiedAgainstItsNewEntry(t *testing.T) {
	t.Parallel()
	server := skillServer(t, skillEntry(skillText, "knots"))
	conn := server.Connect(client.Options{})
	wantListing(t, conn, knotsURI, skillURI)
	server.Put(knotsURI, "more knots")
	server.Handle("skills/get", mcptest.Reply(`{"skill":`+skillEntry(skillText, "more knots")+`}`))
	wantEqual(t, ok(conn.Read(t.Context(), knotsURI))(t).Skill.State, resource.SkillVerified)
}

func TestCommandThatSpeaksBothErasShowsItsSkills(t *testing.T) {
	t.Parallel()
	for _, keepsToItsEra := range []bool{false, true} {
		server := mcptest.New(t, mcptest.ModernStdio)
		server.Configure(func(s *mcptest.Settings) { s.Capabilities = withSkills })
		server.Handle("skills/list", mcptest.Reply(`{"skills":[`+skillEntry(skillText, "knots")+`]}`))
		server.Handle("initialize", mcptest.Reply(`{"protocolVersion":"2025-11-25","capabilities":{"resources":{}}}`))
		server.Handle("server/discover", func(r *mcptest.Request) (any, error) {
			if keepsToItsEra && server.Count("server/discover") == 1 {
				return nil, &mcptest.Error{Code: -32600, Message: "the 2026-07-28 envelope is not accepted here"}
			}
			return r.Default()
		})
		wantListing(t, server.Connect(client.Options{}), skillURI, knotsURI)
	}
}

func TestPagesOfAppsAreListedForTheUser(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.Stdio)
	server.Put("ui://listed.html", "")
	server.Handle("tools/list", mcptest.Reply(`{"tools":[
		{"name":"a","inputSchema":{},"_meta":{"ui":{"resourceUri":"ui://unlisted.html","visibility":["app"]}}},
		{"name":"b","inputSchema":{},"_meta":{"ui/resourceUri":"ui://listed.html"}}]}`))
	conn := server.Connect(client.Options{})
	pages := ok(gather(conn.Resources(t.Context())))(t)
	wantEqual(t, urisOf(pages), []string{"ui://listed.html", "ui://unlisted.html"})
	wantEqual(t, []resource.Audience{pages[0].Audience, pages[1].Audience}, []resource.Audience{1, 1})
	tools := ok(gather(conn.Tools(t.Context())))(t)
	wantEqual(t, []any{tools[0].AppOnly, tools[1].AppOnly, tools[1].AppPage}, []any{true, false, "ui://listed.html"})
}

func TestListingDoesNotDependOnTheTools(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.SSE, func(t *testing.T, server *mcptest.Server) {
		server.Put(hello, "hi")
		server.Handle("tools/list", mcptest.Fail(mcptest.ErrNoReply))
		began := time.Now()
		wantListing(t, server.Connect(client.Options{}), hello)
		wantEqual(t, time.Since(began) < 3*time.Second, true)
	})
}

// inTurn answers each request with the next result, and then with the last one for ever.
func inTurn(results ...string) mcptest.Handler {
	var count atomic.Int32
	return func(*mcptest.Request) (any, error) {
		return mcptest.Raw(results[min(int(count.Add(1)), len(results))-1]), nil
	}
}

const doneResult = `{"content":[{"type":"text","text":"done"}]}`

func TestLegacyTaskRunsWithProgress(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.HTTP, func(t *testing.T, server *mcptest.Server) {
		server.Configure(func(s *mcptest.Settings) {
			s.Capabilities = `{"tools":{},"tasks":{"requests":{"tools":{"call":{}}}}}`
		})
		server.Handle("tools/call", func(r *mcptest.Request) (any, error) {
			if !strings.Contains(string(r.RawParams), `"task":{}`) {
				return nil, mcptest.ErrNoMethod
			}
			return mcptest.Raw(`{"task":{"taskId":"t","status":"working","pollInterval":90000}}`), nil
		})
		server.Handle("tasks/get", inTurn(`{"status":"working","statusMessage":"half"}`, `{"status":"completed"}`))
		server.Handle("tasks/result", mcptest.Reply(doneResult))
		var said []string
		note := func(p resource.Progress) { said = append(said, p.Message) }
		tool := resource.Tool{Name: "research", NeedsTask: true}
		wantEqual(t, textOf(ok(server.Connect(client.Options{}).Call(t.Context(), tool, nil, note))(t)), "done")
		wantEqual(t, said, []string{"working", "half", "completed"})
	})
}

func TestModernTask(t *testing.T) {
	t.Parallel()
	const asks = `{"status":"input_required","inputRequests":{"q":{"method":"elicitation/create","params":{}}}}`
	for want, states := range map[string][]string{
		"done":            {asks, asks, `{"status":"completed","result":` + doneResult + `}`},
		"out of paper":    {`{"status":"failed","error":{"code":-32603,"message":"out of paper"}}`},
		"cancelled: shut": {`{"status":"cancelled","statusMessage":"shut"}`},
		"still running":   {`{"status":"working"}`},
	} {
		mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
			server.Handle("tools/call", mcptest.Reply(`{"resultType":"task","taskId":"t","status":"working"}`))
			server.Handle("tasks/get", inTurn(states...))
			server.Handle("tasks/update", func(r *mcptest.Request) (any, error) {
				wantEqual(t, string(r.Params.InputResponses["q"])+r.Header.Get("Mcp-Name"), `{"action":"decline"}t`)
				return mcptest.Object{}, nil
			})
			decline := func(context.Context, resource.InputRequest) (resource.InputResponse, error) {
				return resource.InputResponse{Action: "decline"}, nil
			}
			result, err := server.Connect(client.Options{Input: decline}).Call(t.Context(), work, nil, nil)
			time.Sleep(time.Second)
			if got := fmt.Sprint(textOf(result), err); !strings.Contains(got, want) {
				t.Errorf("got %s, want %s", got, want)
			}
			wantEqual(t, server.Count("tasks/update") == 1, want == "done")
			wantEqual(t, server.Count("tasks/cancel") == 1, want == "still running")
		})
	}
}

func TestRootsAndLogLevelAreOfferedOnlyIfGiven(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(t.TempDir(), "a b")
	for _, roots := range [][]string{nil, {folder}} {
		server := mcptest.New(t, mcptest.HTTP)
		server.Configure(func(s *mcptest.Settings) { s.Capabilities = `{"tools":{},"logging":{}}` })
		server.Handle("initialize", func(r *mcptest.Request) (any, error) {
			wantEqual(t, strings.Contains(string(r.RawParams), `"roots"`), roots != nil)
			return r.Default()
		})
		server.PutTool(mcptest.Tool{Name: "work", Run: func(r *mcptest.Request) (any, error) {
			answer, err := r.Ask("roots/list", mcptest.Object{})
			return string(answer), err
		}})
		target := server.Target()
		if roots != nil {
			target.Roots, target.LogLevel = roots, "debug"
		}
		answer := textOf(ok(dial(t, target, client.Options{}).Call(t.Context(), work, nil, nil))(t))
		wantEqual(t, strings.Contains(answer, `/a%20b","name":"a b"`), roots != nil)
		wantEqual(t, server.Count("logging/setLevel"), len(roots))
	}
}

func TestCallIsSentAgainWithTheHeadersOfTheNewSchema(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.ModernHTTP)
	server.PutTool(mcptest.Tool{
		Name: "work", InputSchema: jsontext.Value(`{"properties":{"a":{"type":"string","x-mcp-header":"A"}}}`),
		Run: func(r *mcptest.Request) (any, error) {
			if r.Header.Get("Mcp-Param-A") == "" {
				return nil, &mcptest.Error{Code: -32020, Message: "Header mismatch"}
			}
			return "done", nil
		},
	})
	result := ok(server.Connect(client.Options{}).Call(t.Context(), work, jsontext.Value(`{"a":"x"}`), nil))(t)
	wantEqual(t, textOf(result), "done")
}

func TestUnlistedSkillIsVerifiedToo(t *testing.T) {
	t.Parallel()
	server := skillServer(t, skillEntry(skillText, "KNOTS"))
	server.Handle("skills/list", mcptest.Reply(`{"skills":[]}`))
	conn := server.Connect(client.Options{})
	wantEqual(t, ok(conn.Read(t.Context(), skillURI))(t).Skill.State, resource.SkillVerified)
	wantEqual(t, ok(conn.Read(t.Context(), knotsURI))(t).Skill.State, resource.SkillFailed)
}
