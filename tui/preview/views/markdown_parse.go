package views

import (
	"context"
	"fmt"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/mcpview/mcpview/client/content"
)

const (
	// A syntax tree takes many times the memory of its text, so a document
	// longer than parsedWhole is parsed in sections of about sectionSize.
	parsedWhole, sectionSize = 256 << 10, 32 << 10
	// maxMarkdownBlock is how long a section may get when there is no place to end it.
	maxMarkdownBlock = 1 << 20
)

// nextSection returns the start of source, up to an unindented line that follows an empty one outside fenced code.
func nextSection(source string) (string, error) {
	if len(source) <= parsedWhole {
		return source, nil
	}
	end, fence, afterEmpty := 0, "", false
	for line := range strings.Lines(source) {
		if end > sectionSize && fence == "" && afterEmpty && line[0] > ' ' {
			break
		}
		end += len(line)
		if end > maxMarkdownBlock {
			return "", fmt.Errorf("a block is longer than %d MiB", maxMarkdownBlock>>20)
		}
		trimmed := strings.TrimSpace(line)
		afterEmpty = trimmed == ""
		switch {
		case fence != "":
			if strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "" {
				fence = ""
			}
		case strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~"):
			if info := strings.TrimLeft(trimmed, trimmed[:1]); !strings.Contains(info, "`") {
				fence = trimmed[:len(trimmed)-len(info)]
			}
		}
	}
	return source[:end], nil
}

// parseMarkdown returns a tree that is no deeper than content.MaxDepth.
func parseMarkdown(ctx context.Context, source []byte) (document ast.Node, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case interruption:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	document = goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList),
		goldmark.WithParserOptions(
			parser.WithBlockParsers(util.Prioritized(blockGuard{ctx: ctx}, 0)),
			parser.WithParagraphTransformers(util.Prioritized(&tableGuard{ctx: ctx}, 0)),
			parser.WithInlineParsers(util.Prioritized(inlineGuard{ctx}, 0))),
	).Parser().Parse(text.NewReader(source))

	depth := 0
	return document, ast.Walk(document, func(_ ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			depth--
			return ast.WalkContinue, nil
		}
		depth++
		if depth > content.MaxDepth {
			return ast.WalkStop, content.ErrTooDeep
		}
		return ast.WalkContinue, nil
	})
}

// interruption is the panic that stops goldmark, which takes no context and needs quadratic time for some inputs.
// It is raised by inlineGuard, blockGuard and tableGuard, which goldmark calls as parsers but which match nothing.
type interruption struct{ err error }

func interruptOn(err error) {
	if err != nil {
		panic(interruption{err})
	}
}

type inlineGuard struct{ ctx context.Context }

func (inlineGuard) Trigger() []byte { return []byte("[]<`*_~") }

func (w inlineGuard) Parse(ast.Node, text.Reader, parser.Context) ast.Node {
	interruptOn(w.ctx.Err())
	return nil
}

type blockGuard struct {
	parser.BlockParser // never reached, since Open opens nothing
	ctx                context.Context
}

func (blockGuard) Trigger() []byte             { return []byte(">-+*0123456789") }
func (blockGuard) CanInterruptParagraph() bool { return true }
func (blockGuard) CanAcceptIndentedLine() bool { return false }

func (w blockGuard) Open(_ ast.Node, _ text.Reader, state parser.Context) (ast.Node, parser.State) {
	interruptOn(w.ctx.Err())
	if len(state.OpenedBlocks()) > content.MaxDepth {
		interruptOn(content.ErrTooDeep)
	}
	return nil, parser.NoChildren
}
