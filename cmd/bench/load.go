package main

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http/httptest"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
)

// load describes what the load server offers.
type load struct {
	count int
	// pageSize is 0 for one page.
	pageSize int
	// uri is packageURI if nil.
	uri func(i int) string
	// document, if set, is what every resource holds. Otherwise each has a line with its own marker.
	document  []byte
	blob      bool
	templates bool
	latency   time.Duration
	// control is the address that tells the server when to change.
	control string
}

// packageURI is three folders deep.
func packageURI(i int) string {
	return fmt.Sprintf("load://repo/pkg%04d/mod%02d/item%07d.json", i/1000, i/50%20, i)
}

// marker is in the content of resource i, and description is in its listing.
func marker(i int) string      { return fmt.Sprintf("CONTENT%07d", i) }
func description(i int) string { return fmt.Sprintf("Record %d of the load set", i) }

type entry struct {
	URI         string `json:"uri,omitzero"`
	URITemplate string `json:"uriTemplate,omitzero"`
	Name        string `json:"name"`
	Description string `json:"description"`
	MIMEType    string `json:"mimeType"`
	Size        int    `json:"size,omitzero"`
}

type listing struct {
	Resources  []entry `json:"resources,omitzero"`
	Templates  []entry `json:"resourceTemplates,omitzero"`
	NextCursor string  `json:"nextCursor,omitzero"`
}

type contents struct {
	URI      string `json:"uri"`
	MIMEType string `json:"mimeType"`
	Text     string `json:"text,omitzero"`
	Blob     []byte `json:"blob,omitzero"`
}

func encodeRead(part contents) ([]byte, error) {
	return json.Marshal(map[string][]contents{"contents": {part}})
}

// server is a load that has been encoded into a folder.
type server struct {
	runner *runner
	load
	dir string
}

// server encodes the replies beforehand, so that the server is not what is timed.
func (r *runner) server(spec load) server {
	if spec.uri == nil {
		spec.uri = packageURI
	}
	s := server{r, spec, r.folder()}
	index := manifest{Latency: int64(spec.latency), Control: spec.control, Templates: spec.templates}
	var replies bytes.Buffer
	add := func(reply []byte, err error) span {
		r.check(err)
		replies.Write(reply)
		return span{int64(replies.Len() - len(reply)), int64(len(reply))}
	}
	mimeType, step := "application/json", cmp.Or(spec.pageSize, spec.count)
	if spec.blob {
		mimeType = "application/octet-stream"
	}
	for start := 0; start < spec.count; start += step {
		var page listing
		for i := start; i < min(start+step, spec.count); i++ {
			uri := spec.uri(i)
			e := entry{URI: uri, Name: path.Base(uri), Description: description(i), MIMEType: mimeType}
			if spec.templates {
				e.URI, e.URITemplate = "", uri+"{?version}"
				page.Templates = append(page.Templates, e)
			} else {
				e.Size = cmp.Or(len(spec.document), len(smallDocument(uri, 0)))
				page.Resources = append(page.Resources, e)
			}
		}
		if start+step < spec.count {
			page.NextCursor = strconv.Itoa(len(index.Pages) + 1)
		}
		index.Pages = append(index.Pages, add(json.Marshal(page)))
	}
	if spec.blob {
		index.Read = add(encodeRead(contents{URI: spec.uri(0), MIMEType: mimeType, Blob: spec.document}))
	} else if spec.document != nil {
		index.Read = add(encodeRead(contents{URI: spec.uri(0), MIMEType: mimeType, Text: string(spec.document)}))
	}
	r.write(filepath.Join(s.dir, repliesFile), replies.Bytes())
	encoded, err := json.Marshal(index)
	r.check(err)
	r.write(filepath.Join(s.dir, manifestFile), encoded)
	return s
}

func (s server) command() []string { return []string{s.runner.self, "load-server", s.dir} }

// args is a command line of mcpview's that uses the server over stdio.
func (s server) args(words ...string) []string {
	return slices.Concat(words, []string{"--"}, s.command())
}

// url serves the load on loopback: Streamable HTTP at /mcp, and HTTP+SSE at /sse.
func (s server) url(endpoint string) string {
	replier, err := openReplier(s.dir)
	s.runner.check(err)
	if err != nil {
		return ""
	}
	listening := httptest.NewServer(replier.handler())
	s.runner.cleanups = append(s.runner.cleanups, listening.Close, func() { _ = replier.replies.Close() })
	return listening.URL + endpoint
}

// floor is the time that no client can beat: the server alone, answering every page or one read into a pipe.
func (s server) floor(method string) program {
	var requests bytes.Buffer
	count := 1
	if method == listMethod && s.pageSize > 0 {
		count = (s.count + s.pageSize - 1) / s.pageSize
	}
	for page := range count {
		fmt.Fprintf(&requests, `{"id":1,"method":%q,"params":{"cursor":"%d","uri":%q}}`+"\n", method, page, s.uri(0))
	}
	input := s.runner.write(filepath.Join(s.runner.folder(), "requests"), requests.Bytes())
	return s.runner.other("floor", timedCommand{argv: s.command(), stdin: input, lines: count})
}

// stock is the baseline on mcp-go's typed client, and inspector the official client. Each lists or reads once.
func (s server) stock(method string) program {
	argv := slices.Concat([]string{s.runner.self, "stock-client", method, s.uri(0)}, s.command())
	return s.runner.other("stock client", s.expecting(method, argv))
}

func (s server) inspector(method string) program {
	argv := slices.Concat([]string{"mcp-inspector", "--cli"}, s.command(), []string{"--method", method})
	if method == readMethod {
		argv = append(argv, "--uri", s.uri(0))
	}
	return s.runner.other("Inspector CLI", s.expecting(method, argv))
}

func (s server) expecting(method string, argv []string) timedCommand {
	if method == listMethod {
		return timedCommand{argv: argv, lines: s.count}
	}
	return timedCommand{argv: argv, bytes: len(s.document)}
}
