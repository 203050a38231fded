package main

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/mcpview/mcpview/client/mcptest"
)

const (
	mooringURI  = "skill://mooring/SKILL.md"
	mooringText = "---\nname: mooring\ndescription: Tie up\n---\nUse a hitch.\n"
	chartURI    = "ui://tides/chart.html"
)

// serveSkill returns the URL of a server whose skill's entry is for mooringText, but whose file has text.
func serveSkill(t *testing.T, text string) string {
	entry := fmt.Sprintf(`{"uri":%q,"frontmatter":{"name":"mooring","description":"Tie up"},`+
		`"resources":[{"uri":%[1]q,"digest":"sha256:%x","size":%d}]}`,
		mooringURI, sha256.Sum256([]byte(mooringText)), len(mooringText))
	server := mcptest.New(t, mcptest.ModernHTTP)
	server.Configure(func(s *mcptest.Settings) {
		s.Capabilities = `{"resources":{},"extensions":{"io.modelcontextprotocol/skills":{}}}`
	})
	server.Handle("skills/list", mcptest.Reply(`{"skills":[`+entry+`]}`))
	server.Handle("skills/get", mcptest.Reply(`{"skill":`+entry+`}`))
	server.PutDocument(mcptest.Document{URI: mooringURI, Text: text, Unlisted: true})
	return server.Target().URL
}

// openAt starts the browser, and goes to a resource.
func (w *world) openAt(server, uri string) screen {
	s := w.open(server).wait("Resources")
	s.Type(":" + uri)
	s.Press("enter")
	return s
}

func TestAVerifiedSkillIsPackedAndShown(t *testing.T) {
	t.Parallel()
	w, url := newWorld(t), serveSkill(t, mooringText)
	w.run("pack", "-s", url).exits(0).shows("Use a hitch.")
	s := w.openAt(url, mooringURI).wait("skill verified", "front matter", "Use a hitch.")
	s.Press("k")
	s.wait("each file is verified", `"description":"Tie up"`)
}

func TestAFailedSkillReachesNoModel(t *testing.T) {
	t.Parallel()
	altered := mooringText[:len(mooringText)-7] + "noose.\n"
	w, url := newWorld(t), serveSkill(t, altered)
	w.run("pack", "-s", url).exits(1).says("digest").hides("noose")
	w.run("cat", mooringURI, "-s", url).exits(1).prints(altered).says("digest")
	s := w.openAt(url, mooringURI).wait("skill failed", "digest")
	s.Press("k")
	s.wait("each file is verified", "✗")
}

func TestAnAppIsLabelledAndKeptFromTheModel(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.ModernHTTP)
	server.Configure(func(s *mcptest.Settings) { s.Capabilities = `{"resources":{},"tools":{}}` })
	server.Handle("tools/list", mcptest.Reply(`{"tools":[
		{"name":"tides","inputSchema":{"type":"object"},"_meta":{"ui":{"resourceUri":"`+chartURI+`"}}},
		{"name":"zoom","inputSchema":{"type":"object"},"_meta":{"ui":{"visibility":["app"]}}}]}`))
	server.Put("demo://note", "high water")
	server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
		if r.Params.URI != chartURI {
			return r.Default()
		}
		return mcptest.Reply(`{"contents":[{"uri":"` + chartURI + `","mimeType":"text/html;profile=mcp-app",
			"text":"<h1>TIDE CHART</h1>","_meta":{"ui":{"csp":{"connectDomains":["https://tides.example"]},
			"permissions":{"camera":{}}}}}]}`)(r)
	})
	w, url := newWorld(t), server.Target().URL

	w.run("pack", "-s", url).exits(0).shows("high water").hides("TIDE CHART")
	w.run("pack", chartURI, "-s", url).exits(0).shows("TIDE CHART")
	w.run("ls", "--tokens", "-s", url).exits(0).says("left out 1 app page").hides(chartURI)
	w.run("ls", "--tokens", chartURI, "-s", url).exits(0).shows(chartURI)
	w.run("tools", "zoom", "-s", url).exits(0).shows("for its app only")
	s := w.openAt(url, chartURI).wait("app page", "asks for camera", "https://tides.example", "page of tides")
	s.wait("zoom  for its app only")
	s.Press("a")
	s.wait("Its app's page is", "a its page").Press("a")
	s.wait("TIDE CHART", "a its tool")
}

func TestAResourceWithADeviationHasABadge(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.ModernHTTP)
	server.Put("demo://sloppy", "")
	server.Handle("resources/read", mcptest.Reply(`{"contents":[{"uri":"demo://sloppy","blob":"aGk"}]}`))
	newWorld(t).open(server.Target().URL).wait("! ●", "base64")
}

func TestLsExplainsAServerWithoutResources(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.ModernHTTP)
	server.Configure(func(s *mcptest.Settings) { s.Capabilities = `{"tools":{}}` })
	newWorld(t).run("ls", "-s", server.Target().URL).exits(0).prints("").says("does not declare resources")
}

func TestCallShowsTheServersWarnings(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.HTTP)
	server.Configure(func(s *mcptest.Settings) { s.Capabilities = `{"tools":{},"logging":{}}` })
	server.Handle("tools/list", mcptest.Reply(`{"tools":[{"name":"sound","inputSchema":{"type":"object"}}]}`))
	server.Handle("tools/call", func(r *mcptest.Request) (any, error) {
		r.Send(`{"jsonrpc":"2.0","method":"notifications/message",` +
			`"params":{"level":"info","data":"lowering the lead"}}`)
		r.Send(`{"jsonrpc":"2.0","method":"notifications/message",` +
			`"params":{"level":"warning","data":"shallow water"}}`)
		return mcptest.Reply(`{"content":[{"type":"text","text":"2 fathoms"}]}`)(r)
	})
	w, url := newWorld(t), server.Target().URL
	w.run("call", "sound", "-s", url).exits(0).says("warning: shallow water").hides("lowering")
	w.run("call", "sound", "--log-level", "info", "-s", url).exits(0).says("lowering", "shallow")
}
