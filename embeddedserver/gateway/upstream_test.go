package gateway_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/gateway"
	"github.com/mcpview/mcpview/embeddedserver/internal/servertest"
)

func serveWhole(t *testing.T, conns ...*client.Conn) *servertest.Fixture {
	upstream := gateway.NewUpstream(nil, conns...)
	return servertest.StartWith(t, embeddedserver.Options{Mask: true}, upstream)
}

func TestChangesReachSubscribersFromEveryKindOfServer(t *testing.T) {
	t.Parallel()
	mcptest.EachWay(t, func(t *testing.T, remote *mcptest.Server) {
		remote.Put("demo://a", "one")
		remote.PutTool(mcptest.Tool{Name: "delete_all"})
		f := serveWhole(t, remote.Connect(client.Options{}))
		wantListed(t, f, "demo://a")
		wantText(t, f, "demo://a", "one")
		if f.Status().Offers.Tools {
			t.Error("the server's tools are offered")
		}
		subscriber := f.Subscribe("demo://a")
		mcptest.Eventually(t, "the subscription", func() bool { return remote.Subscriptions() == 1 })
		remote.Put("demo://a", "two")
		subscriber.Await("demo://a")
		servertest.Eventually(t, "the new text", func() bool { return f.Part("demo://a").Data == "two" })
		remote.Put("demo://b", "new")
		subscriber.Await(servertest.ListChanged)
		awaitListed(t, f, "demo://a demo://b")
		subscriber.Leave()
		mcptest.Eventually(t, "the end of the subscription", func() bool { return remote.Subscriptions() == 0 })
	})
}

func TestSharedURIsStayApart(t *testing.T) {
	t.Parallel()
	var conns []*client.Conn
	for _, name := range []string{"left", "right"} {
		remote := mcptest.New(t, mcptest.HTTP)
		remote.Put("demo://same", name)
		remote.Put("demo://"+name, "only "+name)
		remote.PutDocument(mcptest.Document{URI: "row://1", Text: "row of " + name, Unlisted: true})
		remote.PutTemplate(mcptest.Template{URITemplate: "row://{id}", Name: "row"})
		conns = append(conns, named(t, name, remote.Target()))
	}
	f := serveWhole(t, conns...)
	awaitListed(t, f, "mcp://server/left/demo://same demo://left mcp://server/right/demo://same demo://right")
	wantText(t, f, "mcp://server/left/demo://same", "left")
	wantText(t, f, "mcp://server/right/demo://same", "right")
	wantText(t, f, "demo://right", "only right")
	wantText(t, f, "mcp://server/right/row://1", "row of right")
	servertest.Eventually(t, "a template for each", func() bool {
		var all []string
		for page := range f.Templates(t.Context()) {
			for _, template := range page {
				all = append(all, template.URITemplate)
			}
		}
		return strings.Join(all, " ") == "mcp://server/left/row://{id} mcp://server/right/row://{id}"
	})
}

func TestASilentOrDeadServerHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	silent, dead, good := mcptest.New(t, mcptest.HTTP), mcptest.New(t, mcptest.HTTP), mcptest.New(t, mcptest.SSE)
	silent.Handle("resources/list", mcptest.Fail(mcptest.ErrNoReply))
	dead.Stop()
	good.Put("demo://a", "here")
	f := serveWhole(t,
		named(t, "silent", silent.Target()), named(t, "dead", dead.Target()), named(t, "good", good.Target()))
	wantText(t, f, "demo://a", "here")
	servertest.Eventually(t, "both gaps", func() bool {
		uris, problem := listed(t.Context(), f)
		return uris == "demo://a" && problem == "silent: it has not answered yet\ndead: it cannot be reached"
	})
}

func TestDetailsAndPartsSurvive(t *testing.T) {
	t.Parallel()
	remote := mcptest.New(t, mcptest.ModernHTTP)
	remote.PutDocument(mcptest.Document{URI: "demo://a", Name: "a", Extra: []byte(
		`{"title":"The A","annotations":{"audience":["user"],"priority":0.5},"_meta":{"x/owner":"ann","x/md5":"0f"}}`)})
	remote.Handle("resources/read", mcptest.Reply(`{"contents":[{"uri":"demo://a","text":"one","_meta":{"x/n":1}},
		{"uri":"demo://a/2","blob":"AAEC","mimeType":"application/x-thing"}]}`))
	f := serveWhole(t, remote.Connect(client.Options{}))
	entry := servertest.List(t, f.Conn)[0]
	if entry.Title != "The A" || entry.Audience != resource.ForUser || entry.Priority != 0.5 ||
		string(entry.Meta()) != `{"x/owner":"ann"}` {
		t.Errorf("listed %+v", entry)
	}
	reading, err := f.Read(t.Context(), "demo://a")
	if err != nil || len(reading.Parts) != 2 {
		t.Fatalf("read %+v, %v", reading, err)
	}
	first, second := reading.Parts[0], reading.Parts[1]
	if !strings.Contains(string(first.Meta), `"x/n":1`) || second.URI != "demo://a/2" || second.Data != "\x00\x01\x02" {
		t.Errorf("read %+v", reading.Parts)
	}
}

func TestAServersCredentialsReachNoClient(t *testing.T) {
	t.Parallel()
	const key = "plainwordkey"
	for _, mask := range []bool{true, false} {
		remote := mcptest.New(t, mcptest.HTTP)
		remote.PutDocument(mcptest.Document{
			URI: "demo://" + key + "/me", Name: "of " + key, Description: key, Text: "you sent " + key,
			Extra: []byte(`{"title":"` + key + `","_meta":{"x/from":"` + key + `"}}`),
		})
		remote.PutTemplate(mcptest.Template{URITemplate: "demo://" + key + "/{id}", Name: key})
		target := remote.Target()
		target.Header = http.Header{"Authorization": {"Bearer " + key}}
		upstream := gateway.NewUpstream(nil, named(t, "wiki", target))
		f := servertest.StartWith(t, embeddedserver.Options{Mask: mask}, upstream)

		entry := servertest.List(t, f.Conn)[0]
		part := f.Part(entry.URI)
		remote.Handle("resources/read", mcptest.Fail(&mcptest.Error{Code: -32603, Message: "bad key " + key}))
		_, message := f.Refusal("demo://other")
		seen := entry.JSON() + part.URI + part.Data + string(part.Meta) + message
		for page := range f.Templates(t.Context()) {
			for _, template := range page {
				seen += template.Raw
			}
		}
		if strings.Contains(seen, key) || part.Data != "you sent [hidden]" || !strings.Contains(message, "bad key") {
			t.Errorf("a client saw %s", seen)
		}
	}
}

func TestURIsThatDifferOnlyInASecretStayApart(t *testing.T) {
	t.Parallel()
	remote := mcptest.New(t, mcptest.HTTP)
	remote.PutDocument(mcptest.Document{URI: "pg://app:hunter2secret1@db/t", Name: "t", Text: "first"})
	remote.PutDocument(mcptest.Document{URI: "pg://app:hunter2secret2@db/t", Name: "t", Text: "second"})
	f := serveWhole(t, remote.Connect(client.Options{}))
	uris := f.URIs()
	if len(uris) != 2 || strings.Contains(uris[0]+uris[1], "hunter2") {
		t.Fatalf("listed %q", uris)
	}
	wantText(t, f, uris[0], "first")
	wantText(t, f, uris[1], "second")
}

func TestTheChildrenOfDirectoriesAreListed(t *testing.T) {
	t.Parallel()
	remote := mcptest.New(t, mcptest.HTTP)
	remote.PutDocument(mcptest.Document{URI: "s://top/", Name: "top", MIMEType: resource.DirectoryType})
	remote.PutDocument(mcptest.Document{URI: "s://top/child", Text: "inside", Unlisted: true})
	remote.Configure(func(s *mcptest.Settings) {
		s.Capabilities = `{"resources":{},"extensions":{"io.modelcontextprotocol/skills":{"directoryRead":true}}}`
	})
	remote.Handle("resources/directory/read", func(*mcptest.Request) (any, error) {
		return mcptest.Raw(`{"resources":[{"uri":"s://top/child","name":"child"}]}`), nil
	})
	f := serveWhole(t, remote.Connect(client.Options{}))
	wantListed(t, f, "s://top/ s://top/child")
	wantText(t, f, "s://top/child", "inside")
}

func TestAGuessAtAnotherMcpviewsPasswordIsRefused(t *testing.T) {
	t.Parallel()
	const guess, other = "mcp://database/shop/users?id=1&%70assword=x", "mcp://database/shop/users?city=key"
	const setting = "mcp://database/shop/settings?defaultValue=x"
	remote := mcptest.New(t, mcptest.HTTP)
	for _, uri := range []string{guess, setting, other} {
		remote.PutDocument(mcptest.Document{URI: uri, Text: "[]", Unlisted: true})
	}
	f := serveWhole(t, remote.Connect(client.Options{}))
	f.WantRefusal(guess, "withheld")
	f.WantRefusal(setting, "withheld")
	wantText(t, f, other, "[]")
}
