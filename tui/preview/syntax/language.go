// Package syntax colours source code with Chroma's lexers, only as far as the user has scrolled.
//
// A Highlighter may be painted from while another goroutine advances it. A lexer that is slow or panics costs only
// the colours.
package syntax

import (
	"path"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/preview/page"
)

// Language is one of Chroma's lexers. The zero value is plain text.
type Language struct{ lexer chroma.Lexer }

// Known is false for plain text.
func (l Language) Known() bool { return l.lexer != nil }

// Name is the language's name, or "Text".
func (l Language) Name() string {
	if !l.Known() {
		return "Text"
	}
	name := l.lexer.Config().Name
	return strings.ToUpper(name[:1]) + name[1:]
}

// Detect chooses a language by media type, then by file name, then by a "#!" line.
func Detect(mediaType, name, text string) Language {
	if !content.IsGenericType(mediaType) {
		if language := lookUp("type", mediaType, lexers.MatchMimeType); language.Known() {
			return language
		}
	}
	if language := lookUp("file", name, lexers.Match); language.Known() {
		return language
	}
	firstLine, _, _ := strings.Cut(text[:min(len(text), maxName)], "\n")
	if command, ok := strings.CutPrefix(firstLine, "#!"); ok {
		for word := range strings.FieldsSeq(command) {
			word = path.Base(word)
			if word != "env" && !strings.HasPrefix(word, "-") {
				return Named(strings.Replace(strings.TrimRight(word, "0123456789."), "node", "js", 1))
			}
		}
	}
	return Language{}
}

// Named finds a language by its name, an alias or an extension.
func Named(name string) Language { return lookUp("name", name, lexers.Get) }

const maxName, maxCached = 255, 1024

// languageCache caches look-ups, since Chroma takes milliseconds to try every file pattern.
var languageCache struct {
	sync.Mutex
	languages map[[2]string]Language
}

func lookUp(kind, name string, find func(string) chroma.Lexer) Language {
	if name == "" || len(name) > maxName {
		return Language{}
	}
	languageCache.Lock()
	defer languageCache.Unlock()
	language, ok := languageCache.languages[[2]string{kind, name}]
	if ok {
		return language
	}
	lexer := find(name)
	if lower := strings.ToLower(name); lexer == nil && lower != name {
		lexer = find(lower)
	}
	if lexer != nil && lexer.Config().Name != "plaintext" {
		language.lexer = lexer
	}
	if len(languageCache.languages)%maxCached == 0 {
		languageCache.languages = map[[2]string]Language{}
	}
	languageCache.languages[[2]string{kind, strings.Clone(name)}] = language
	return language
}

var looks = map[chroma.TokenType]page.Look{
	chroma.Keyword: page.Keyword, chroma.KeywordType: page.Type, chroma.KeywordConstant: page.Constant,
	chroma.NameAttribute: page.Type, chroma.NameBuiltin: page.Type, chroma.NameClass: page.Type,
	chroma.NameException: page.Type, chroma.NameNamespace: page.Type, chroma.NameConstant: page.Constant,
	chroma.NameEntity: page.Constant, chroma.NameDecorator: page.Function, chroma.NameFunction: page.Function,
	chroma.NameTag: page.Key, chroma.NameLabel: page.Key, chroma.NameProperty: page.Key,
	chroma.Literal: page.String, chroma.LiteralNumber: page.Number, chroma.LiteralDate: page.Number,
	chroma.LiteralStringEscape: page.Constant, chroma.LiteralStringInterpol: page.Constant,
	chroma.Operator: page.Operator, chroma.OperatorWord: page.Keyword, chroma.Punctuation: page.Punctuation,
	chroma.Comment: page.Comment, chroma.CommentPreproc: page.Keyword, chroma.CommentPreprocFile: page.String,
	chroma.GenericHeading: page.Heading, chroma.GenericSubheading: page.Heading, chroma.GenericPrompt: page.Muted,
	chroma.GenericInserted: page.Added, chroma.GenericDeleted: page.Removed, chroma.GenericError: page.Removed,
	chroma.GenericEmph: page.Italic, chroma.GenericStrong: page.Bold, chroma.GenericUnderline: page.Underline,
}

func lookOf(token chroma.TokenType) page.Look {
	for _, kind := range [...]chroma.TokenType{token, token.SubCategory(), token.Category()} {
		if look, ok := looks[kind]; ok {
			return look
		}
	}
	return page.Plain
}
