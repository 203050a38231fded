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

// A syntax tree takes many times the memory of its text, so a document longer than
// parsedWhole is parsed in sections of about sectionSize. maxMarkdownBlock is
// how long one may get for want of a place to end it.
const parsedWhole, sectionSize, maxMarkdownBlock = 256 << 10, 32 << 10, 1 << 20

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
		if end += len(line); end > maxMarkdownBlock {
			return "", fmt.Errorf("a block is longer than %d MiB", maxMarkdownBlock>>20)
		}
		trimmed := strings.TrimSpace(line)
		switch afterEmpty = trimmed == ""; {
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
			parser.WithBlockParsers(util.Prioritized(blockWatch{ctx: ctx}, 0)),
			parser.WithParagraphTransformers(util.Prioritized(&tableWatch{ctx: ctx}, 0)),
			parser.WithInlineParsers(util.Prioritized(inlineWatch{ctx}, 0))),
	).Parser().Parse(text.NewReader(source))

	depth := 0
	return document, ast.Walk(document, func(_ ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			depth--
		} else if depth++; depth > content.MaxDepth {
			return ast.WalkStop, content.ErrTooDeep
		}
		return ast.WalkContinue, nil
	})
}

// Goldmark takes no context, and some inputs cost it quadratic time. The two
// watches are parsers that match nothing, and get out by a panic when it is time to stop.
type interruption struct{ err error }

func interruptOn(err error) {
	if err != nil {
		panic(interruption{err})
	}
}

type inlineWatch struct{ ctx context.Context }

func (inlineWatch) Trigger() []byte { return []byte("[]<`*_~") }

func (w inlineWatch) Parse(ast.Node, text.Reader, parser.Context) ast.Node {
	interruptOn(w.ctx.Err())
	return nil
}

type blockWatch struct {
	parser.BlockParser // never reached, since Open opens nothing
	ctx                context.Context
}

func (blockWatch) Trigger() []byte             { return []byte(">-+*0123456789") }
func (blockWatch) CanInterruptParagraph() bool { return true }
func (blockWatch) CanAcceptIndentedLine() bool { return false }

func (w blockWatch) Open(_ ast.Node, _ text.Reader, state parser.Context) (ast.Node, parser.State) {
	interruptOn(w.ctx.Err())
	if len(state.OpenedBlocks()) > content.MaxDepth {
		interruptOn(content.ErrTooDeep)
	}
	return nil, parser.NoChildren
}
