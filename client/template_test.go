package client_test

import (
	"testing"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
)

func TestExpand(t *testing.T) {
	values := map[string]string{
		"a": "x/y z", "city": "北京", "path": "src/a b.go", "list": "red,green", "json": `["a,b",2]`, "keys": `{"k":"v"}`, "empty": "", "file-name": "f",
	}
	for template, want := range map[string]string{
		"r://{a}":                  "r://x%2Fy%20z",
		"r://{+a}{#a}":             "r://x/y%20z#x/y%20z",
		"r://{a:1}{.city}":         "r://x.%E5%8C%97%E4%BA%AC",
		"r://{city:1}":             "r://%E5%8C%97",
		"r://c{/path*}":            "r://c/src/a%20b.go",
		"r://c{?empty,missing}":    "r://c",
		"r://c{?list*}{&keys*}":    "r://c?list=red&list=green&k=v",
		"r://c{;json*}":            "r://c;json=a%2Cb;json=2",
		"r://{file-name}":          "r://f",
		"r://c{?file-name,a:1}":    "r://c?file-name=f&a=x",
		"r://{ file-name }/{a:xy}": "r://f/x%2Fy%20z",
	} {
		if got, err := (client.Template{URITemplate: template}).Expand(values); got != want || err != nil {
			t.Errorf("%s gave %q, %v; want %q", template, got, err, want)
		}
	}
	_, err := client.Template{URITemplate: "r://{a"}.Expand(values)
	wantError(t, err, nil, "r://{a")
	wantEqual(t, client.Template{URITemplate: "r://{b}/{+a:3}{/path*}{?b,file-name}"}.Variables(), []string{"b", "a", "path", "file-name"})
}

func TestInvalidTemplatesAreListedAndReported(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	for _, template := range []string{"r://{+a.b,c:30}{/d*}", "r://{file-name}", "r://{a", "r://{}"} {
		server.PutTemplate(mcptest.Template{URITemplate: template})
	}
	conn := server.Connect(client.Options{})
	wantEqual(t, len(ok(gather(conn.Templates(t.Context())))(t)), 4)
	wantDeviations(t, conn, "invalid-template")
	wantEqual(t, len(conn.Deviations()), 3)
}

func FuzzTemplate(f *testing.F) {
	f.Add("r://{+a:3}{/path*}{?b,file-name}", `["x"]`)
	f.Add("{{a}", `{"k":1}`)
	f.Fuzz(func(t *testing.T, text, value string) {
		template, values := client.Template{URITemplate: text}, map[string]string{}
		for _, name := range template.Variables() {
			values[name] = value
		}
		if uri, err := template.Expand(values); err != nil && uri != "" {
			t.Errorf("both %q and %v", uri, err)
		}
	})
}
