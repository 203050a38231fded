package main

import (
	"testing"

	"github.com/mcpview/mcpview/client/mcptest"
)

func TestCatFillsInATemplate(t *testing.T) {
	t.Parallel()
	w, server := newWorld(t), mcptest.New(t, mcptest.HTTP)
	server.PutTemplate(mcptest.Template{URITemplate: "demo://users/{id}{?tag}", Name: "user"})
	server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
		return mcptest.Object{"contents": []mcptest.Object{{"uri": r.Params.URI, "text": r.Params.URI + "\n"}}}, nil
	})
	cat := func(words ...string) outcome {
		return w.run(append(append([]string{"cat"}, words...), server.Args()...)...)
	}

	cat("demo://first", "user", "id=a b", "tag=x=y", "demo://{+rest}", "rest=**", "demo://q?id=1").exits(0).
		prints("demo://first\ndemo://users/a%20b?tag=x%3Dy\ndemo://**\ndemo://q?id=1\n")
	cat("demo://{id}").exits(0).prints("demo://{id}\n")
	cat("demo://users/{id}", "idd=1").exits(2).says(`no argument "idd"`, "id")
	cat("user", "id=1", "id=2").exits(2).says("id is given twice")
}

func TestCatStillReadsFilesWithEqualsSignsAndBraces(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for _, name := range []string{"a.md", "year=2024.csv", "{id}", "id=1"} {
		w.write("data/"+name, name+"\n")
	}
	w.run(
		"cat", "a.md", "year=2024.csv", "*.{md,go}", "id=1", "-s", "data",
	).exits(0).shows("a.md\nyear=2024.csv\n", "id=1")
	w.dir = w.path("data")
	w.run("cat", "{id}", "id=1", "year=2024.csv").exits(0).prints("{id}\nid=1\nyear=2024.csv\n")
}
