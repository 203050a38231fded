package files

import (
	"cmp"
	"strings"
	"sync"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver"
)

// The standard library's table differs from system to system, so this one is used.
// Each line is a type, then the extensions and whole names that have it.
const (
	textTypes = `
text/plain .txt .text .log .ini .cfg .conf .lock .properties .gitignore .gitattributes .dockerignore .editorconfig
text/plain license licence notice readme authors copying go.mod go.sum
text/html .html .htm
text/css .css
text/csv .csv
text/tab-separated-values .tsv
text/markdown .md .markdown .mdx
text/calendar .ics
application/javascript .js .mjs .cjs
application/json .json .ipynb
application/jsonl .jsonl .ndjson
application/xml .xml .xsd .xsl
application/yaml .yaml .yml
application/toml .toml
application/sql .sql
application/graphql .graphql
image/svg+xml .svg
text/x-c .c .cpp .h .cc .cxx .hpp
text/x-csharp .cs
text/x-diff .diff .patch
text/x-dockerfile dockerfile
text/x-go .go
text/x-java-source .java
text/jsx .jsx
text/x-kotlin .kt .kts
text/x-lua .lua
text/x-makefile .mk makefile
text/x-php .php
text/x-protobuf .proto
text/x-python .py .pyi
text/x-rst .rst
text/x-ruby .rb
text/x-rust .rs
text/x-scss .scss
text/x-shellscript .sh .bash .zsh
text/x-swift .swift
text/x-tex .tex
text/x-typescript .ts .mts .cts
text/tsx .tsx`
	binaryTypes = `
image/png .png
image/jpeg .jpg .jpeg
image/gif .gif
image/webp .webp
image/bmp .bmp
image/avif .avif
image/tiff .tif .tiff
image/x-icon .ico
audio/mpeg .mp3
audio/wav .wav
audio/ogg .ogg
audio/flac .flac
video/mp4 .mp4
video/webm .webm
video/quicktime .mov
font/ttf .ttf
font/otf .otf
font/woff .woff
font/woff2 .woff2
application/pdf .pdf
application/zip .zip
application/gzip .gz .tgz
application/x-tar .tar
application/wasm .wasm
application/vnd.sqlite3 .sqlite .sqlite3`
	plainText   = "text/plain"
	octetStream = "application/octet-stream"
)

type fileType struct {
	mime   string
	binary bool
}

var fileTypes = sync.OnceValue(func() map[string]fileType {
	types := map[string]fileType{}
	for table, binary := range map[string]bool{textTypes: false, binaryTypes: true} {
		for line := range strings.Lines(strings.TrimSpace(table)) {
			fields := strings.Fields(line)
			for _, name := range fields[1:] {
				types[name] = fileType{fields[0], binary}
			}
		}
	}
	return types
})

// typeOfName is empty when only the content could tell.
func typeOfName(name string) fileType {
	name = strings.ToLower(name)
	if known, ok := fileTypes()[content.Extension(name)]; ok {
		return known
	}
	return fileTypes()[name]
}

// typeOfContent believes the name unless the bytes contradict it.
func typeOfContent(name string, data []byte) (mimeType string, binary bool) {
	named := typeOfName(name)
	if !embeddedserver.LooksBinary(data) && !named.binary && (named.mime != "" || embeddedserver.IsText(data)) {
		return cmp.Or(named.mime, plainText), false
	}
	start := string(data[:min(len(data), 8<<10)])
	sniffed := content.Sniff(start)
	if sniffed == octetStream && !named.binary && !embeddedserver.LooksBinary(data) {
		if _, isText := content.Decode(resource.Part{Data: start, Blob: true}); isText {
			sniffed = plainText
		}
	}
	switch {
	case strings.HasPrefix(sniffed, "text/") && embeddedserver.LooksBinary(data) && !isWideText(start):
		return octetStream, true
	case strings.HasPrefix(sniffed, "text/") && named.binary:
		return plainText, false
	case strings.HasPrefix(sniffed, "text/"): // in another encoding than UTF-8
		return cmp.Or(named.mime, plainText), true
	case named.binary && sniffed == octetStream:
		return named.mime, true
	}
	return sniffed, true
}

// isWideText reports whether there is a byte order mark of UTF-16, whose text is full of NULs.
func isWideText(start string) bool {
	return strings.HasPrefix(start, "\xff\xfe") || strings.HasPrefix(start, "\xfe\xff")
}
