package bundle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/content"
)

// sortedNames has the short name of each document once, each on one line.
func sortedNames(documents []*Document) []string {
	names := make([]string, len(documents))
	for i, document := range documents {
		names[i] = document.source
		if document.source == "" { // It is not in the output.
			names[i] = document.Label()
		}
		names[i] = content.Safe(names[i])
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// segments splits a name after each run of slashes.
func segments(name string) (all []string) {
	for _, segment := range strings.SplitAfter(name, "/") {
		if segment == "/" && len(all) > 0 {
			all[len(all)-1] += segment
		} else if segment != "" {
			all = append(all, segment)
		}
	}
	return all
}

// treeOf draws the documents' names as a tree. Indenting costs far fewer tokens than lines would.
func treeOf(documents []*Document) string {
	var out strings.Builder
	var before []string
	for _, name := range sortedNames(documents) {
		now, depth := segments(name), 0
		for depth < min(len(before), len(now)) && before[depth] == now[depth] {
			depth++
		}
		for ; depth < len(now); depth++ {
			write(&out, strings.Repeat("  ", depth), now[depth], "\n")
		}
		before = now
	}
	return out.String()
}

// Summarize names documents in about so many bytes. If their names do not fit, it counts them by folder.
func Summarize(documents []*Document, room int) string {
	names := sortedNames(documents)
	groups := names
	for depth := 4; depth > 0 && len(strings.Join(groups, ", ")) > room; depth-- {
		groups = groupNames(names, depth)
	}
	shown := 0
	for ; shown < len(groups) && (shown == 0 || len(groups[shown]) <= room); shown++ {
		room -= len(groups[shown]) + len(", ")
	}
	text := strings.Join(groups[:shown], ", ")
	if shown < len(groups) {
		text += " and others"
	}
	return text
}

// groupNames puts "folder/ (3)" in place of sorted names that share a folder, going no more than depth folders down.
func groupNames(names []string, depth int) (groups []string) {
	byFolder := map[string][]string{}
	var folders []string
	for _, name := range names {
		folder := name
		if all := segments(name); len(all) > 1 {
			folder = strings.Join(all[:min(depth, len(all)-1)], "")
		}
		if byFolder[folder] == nil {
			folders = append(folders, folder)
		}
		byFolder[folder] = append(byFolder[folder], name)
	}
	for _, folder := range folders {
		if within := byFolder[folder]; len(within) == 1 {
			groups = append(groups, within[0])
		} else {
			groups = append(groups, fmt.Sprintf("%s (%d)", folder, len(within)))
		}
	}
	return groups
}
