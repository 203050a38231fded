package main

import (
	"bufio"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/desktop"
)

// packOutput says where pack puts the context. With none of it set, that is standard output.
type packOutput struct {
	path               string
	copy, watch, split bool
}

func (o *packOutput) register(flags *pflag.FlagSet) {
	flags.StringVarP(&o.path, "output", "o", "", "write the context to `FILE`; .md and .json choose the format")
	flags.BoolVar(&o.copy, "copy", false, "put the context on the clipboard")
	flags.BoolVar(&o.watch, "watch", false, "keep the file of -o current, until interrupted")
}

// settle checks the flags against one another, and fills in what follows from them.
func (o *packOutput) settle(options *bundle.Options, formatGiven bool) error {
	o.split = options.Split > 0
	switch {
	case o.split && (o.copy || o.path == "-"):
		return usageError("--split writes a file for each part; the context screen can copy them one by one")
	case o.watch && (o.path == "" || o.path == "-"):
		return usageError("--watch needs a file to keep current: add -o FILE")
	case o.watch && o.copy:
		return usageError("--watch keeps only a file current; leave out --copy")
	case o.split && o.path == "":
		o.path = "context" + options.Format.Extension()
	case o.path == "" || o.path == "-":
		o.path = ""
		return nil
	}
	if !formatGiven {
		_ = options.Format.Set(strings.TrimPrefix(filepath.Ext(o.path), ".")) // Any other extension leaves XML.
	}
	if info, err := os.Stat(o.path); err == nil && !info.Mode().IsRegular() && !o.split {
		return fmt.Errorf("-o %s: it is not a regular file", o.path)
	}
	return checkOutputFolder(o.path)
}

// checkOutputFolder refuses a path of -o whose folder is missing, before any work is done.
func checkOutputFolder(path string) error {
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("-o %s: its folder: %w", path, errors.Unwrap(err))
	}
	return nil
}

// checkItIsNoInput refuses to replace a file that was named as an item, unless it is an earlier output.
func (o packOutput) checkItIsNoInput(items []bundle.Item) error {
	old, err := os.Stat(o.path)
	if o.split || err != nil || old.Size() == 0 || bundle.IsSavedContextFile(o.path) {
		return nil // There is nothing to lose.
	}
	for _, item := range items {
		if !item.InBulk && isSameFile(localPath(item.Resource.URI), o.path) {
			return fmt.Errorf("-o %s: it is named as an item too, and would be lost; choose another name", o.path)
		}
	}
	return nil
}

// withoutItself takes the output and its temporary files out of items, also where a link leads to them.
func (o packOutput) withoutItself(items []bundle.Item) []bundle.Item {
	if o.path == "" {
		return items
	}
	paths := []string{o.path}
	if target, err := filepath.EvalSymlinks(o.path); err == nil && target != o.path {
		paths = append(paths, target)
	}
	for _, path := range paths {
		names := bundle.WrittenFor(path, o.split)
		items = slices.DeleteFunc(items, func(item bundle.Item) bool {
			uri := item.Resource.URI
			return names.MatchString(resource.FileName(uri)) && isInFolder(uri, filepath.Dir(path))
		})
	}
	return items
}

func isInFolder(uri, folder string) bool {
	path := localPath(uri)
	return path != "" && isSameFile(filepath.Dir(path), folder)
}

// localPath is the path of a file URI, and "" for any other.
func localPath(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return ""
	}
	if runtime.GOOS == "windows" {
		return strings.TrimPrefix(parsed.Path, "/")
	}
	return parsed.Path
}

func isSameFile(first, second string) bool {
	one, oneErr := os.Stat(first)
	other, otherErr := os.Stat(second)
	return oneErr == nil && otherErr == nil && os.SameFile(one, other)
}

// deliver puts a context that has no error where it is wanted.
func (a *app) deliver(whole *bundle.Bundle, output packOutput) error {
	var err error
	switch {
	case output.split:
		err = whole.WriteParts(output.path)
	case output.path != "":
		err = whole.Parts[0].WriteFile(output.path)
	case !output.copy:
		return a.printContext(whole)
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", output.path, err)
	}
	if !output.copy {
		return nil
	}
	mayBeCut, err := desktop.CopyNow(whole.String())
	if err != nil {
		return fmt.Errorf("not copied: %w; -o FILE saves it", err)
	}
	if mayBeCut {
		a.note("there is no system clipboard, and some terminals do not take this much: check the paste")
	}
	return nil
}

func (a *app) printContext(whole *bundle.Bundle) error {
	if a.onTerminal {
		return a.printText(whole.String())
	}
	out := bufio.NewWriterSize(a.stdout, 64<<10)
	_, _ = whole.WriteTo(out) // Flush returns the first error.
	return out.Flush()
}
