// Command conformance serves the fixtures of the official conformance suite through
// the embedded server, on a free loopback port, and prints its URL.
package main

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"log"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/go-json-experiment/json"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	var pixel bytes.Buffer
	if err := png.Encode(&pixel, image.NewGray(image.Rect(0, 0, 1, 1))); err != nil {
		return err
	}
	server := embeddedserver.New(embeddedserver.Options{}, fixtures{
		{"static-text", "text/plain", []byte("This is the content of the static text resource.")},
		{"static-binary", "image/png", pixel.Bytes()},
		{"watched-resource", "text/plain", []byte("Subscribed to by the suite.")},
	})
	defer server.Close()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Printf("http://%s/mcp\n", listener.Addr())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return server.ServeOnHTTP(ctx, listener, embeddedserver.Guard{})
}

const scheme = "test://"

type fixtures []struct {
	name, mimeType string
	data           []byte
}

func (fixtures) Prefixes() []string { return []string{scheme} }

func (f fixtures) List(context.Context, string) (entries []resource.Resource, next string, _ error) {
	for _, fixture := range f {
		entries = append(entries, resource.Resource{
			URI: scheme + fixture.name, Name: fixture.name, Description: "A fixture of the suite",
			MIMEType: fixture.mimeType, Size: int64(len(fixture.data)),
		})
	}
	return entries, "", nil
}

func (f fixtures) Read(_ context.Context, uri string) (embeddedserver.Content, error) {
	for _, fixture := range f {
		if uri == scheme+fixture.name {
			return embeddedserver.Content{Data: fixture.data, MIMEType: fixture.mimeType}, nil
		}
	}
	rest, isTemplate := strings.CutPrefix(uri, scheme+"template/")
	id, isData := strings.CutSuffix(rest, "/data")
	if !isTemplate || !isData {
		return embeddedserver.Content{}, resource.ErrNotFound
	}
	data, err := json.Marshal(struct {
		ID           string `json:"id"`
		TemplateTest bool   `json:"templateTest"`
		Data         string `json:"data"`
	}{id, true, "Data for ID: " + id})
	return embeddedserver.Content{Data: data, MIMEType: "application/json"}, err
}

func (fixtures) Templates() []resource.Template {
	return []resource.Template{{
		URITemplate: scheme + "template/{id}/data", Name: "template", MIMEType: "application/json",
	}}
}
