package resource_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/resource"
)

func TestExpand(t *testing.T) {
	values := map[string]string{
		"a": "x/y z", "city": "北京", "path": "src/a b.go", "list": "red,green",
		"json": `["a,b",2]`, "keys": `{"k":"v"}`, "empty": "", "file-name": "f",
	}
	for template, want := range map[string]string{
		"r://{a}":                  "r://x%2Fy%20z",
		"r://{+a}{#a}":             "r://x/y%20z#x/y%20z",
		"r://{a:1}{.city}":         "r://x.%E5%8C%97%E4%BA%AC",
		"r://{city:1}":             "r://%E5%8C%97",
		"r://c{/path*}":            "r://c/src/a%20b.go",
		"r://c{?empty,missing}":    "r://c?empty=",
		"r://c{?json,keys}":        "r://c?json=a%2Cb,2&keys=k,v",
		"r://c{?list*}{&keys*}":    "r://c?list=red&list=green&k=v",
		"r://c{;json*}":            "r://c;json=a%2Cb;json=2",
		"r://{file-name}":          "r://f",
		"r://c{?file-name,a:1}":    "r://c?file-name=f&a=x",
		"r://{ file-name }/{a:xy}": "r://f/x%2Fy%20z",
	} {
		if got, err := (resource.Template{URITemplate: template}).Expand(values); got != want || err != nil {
			t.Errorf("%s gave %q, %v; want %q", template, got, err, want)
		}
	}
	_, err := resource.Template{URITemplate: "r://{a"}.Expand(values)
	if err == nil || !strings.Contains(err.Error(), "r://{a") {
		t.Errorf("an unmatched brace gave the error %v", err)
	}
	got := resource.Template{URITemplate: "r://{b}/{+a:3}{/path*}{?b,file-name}"}.Variables()
	if want := []string{"b", "a", "path", "file-name"}; !slices.Equal(got, want) {
		t.Errorf("variables %q, want %q", got, want)
	}
}

func FuzzTemplate(f *testing.F) {
	f.Add("r://{+a:3}{/path*}{?b,file-name}", `["x"]`)
	f.Add("{{a}", `{"k":1}`)
	f.Fuzz(func(t *testing.T, text, value string) {
		template, values := resource.Template{URITemplate: text}, map[string]string{}
		for _, name := range template.Variables() {
			values[name] = value
		}
		if uri, err := template.Expand(values); err != nil && uri != "" {
			t.Errorf("both %q and %v", uri, err)
		}
	})
}
