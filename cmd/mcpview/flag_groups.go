package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// flagGroup is flags that several commands take. One command's help explains them, and the others only name them.
type flagGroup struct {
	title, explainedBy string
	names              []string
}

var (
	connectionGroup = flagGroup{"Connection flags", "mcpview", strings.Fields(
		"cacert cert config env header key log log-level max-message protocol root timeout transport")}
	folderGroup  = flagGroup{"Folder flags", "mcpview", strings.Fields("all exclude include max-file")}
	contextGroup = flagGroup{"Context flags", "mcpview pack", strings.Fields(
		"blobs budget fit format from line-numbers map no-mask prompt raw readable schema split")}
)

// flagUse is what acts on a command besides its own flags: some single shared flags, and whole groups.
type flagUse struct {
	shared string
	groups []flagGroup
}

// flagUseOf says which shared flags act on a command. Every command accepts all of them, so that they can stand in an
// alias, but help shows only these.
func flagUseOf(cmd *cobra.Command) flagUse {
	connects := []flagGroup{connectionGroup}
	reads := []flagGroup{connectionGroup, folderGroup}
	switch strings.TrimPrefix(cmd.CommandPath(), "mcpview ") {
	case "mcpview", "demo":
		return flagUse{"server encoding", []flagGroup{contextGroup, connectionGroup, folderGroup}}
	case "serve", "snapshot":
		return flagUse{"server encoding", reads}
	case "diff":
		return flagUse{"json encoding", reads}
	case "call", "prompt":
		return flagUse{"server json encoding", connects}
	case "tools", "prompts", "cost":
		return flagUse{"server json", connects}
	case "login":
		return flagUse{shared: "config header cacert cert key transport protocol timeout log"}
	case "logout":
		return flagUse{shared: "config header cacert cert key"}
	case "servers", "servers show":
		return flagUse{shared: "config json"}
	case "servers approve", "servers revoke":
		return flagUse{shared: "config"}
	case "servers add":
		return flagUse{shared: "header env transport protocol cacert cert key root log-level"}
	case "themes":
		return flagUse{shared: "json"}
	case "man", "help", "completion":
		return flagUse{}
	}
	if cmd.Parent().Name() == "completion" {
		return flagUse{}
	}
	return flagUse{"server json encoding", reads}
}

// flagSection is a heading of a command's help, with its flags.
type flagSection struct {
	title string
	flags []helpRow
	// explainedBy is the command whose help explains the flags, or "" if this one does.
	explainedBy string
}

// flagSections gives the flags that act on a command, for help, the man page and the reference.
func flagSections(cmd *cobra.Command) []flagSection {
	use := flagUseOf(cmd)
	own := cmd.LocalNonPersistentFlags()
	all := pflag.NewFlagSet(cmd.Name(), pflag.ContinueOnError)
	all.AddFlagSet(own)
	all.AddFlagSet(cmd.Root().PersistentFlags())

	sections := []flagSection{{title: "Flags"}}
	for _, group := range use.groups {
		section := flagSection{title: group.title}
		if group.explainedBy != cmd.CommandPath() {
			section.explainedBy = group.explainedBy
		}
		sections = append(sections, section)
	}
	all.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden || flag.Name == "help" {
			return
		}
		isOwn := own.Lookup(flag.Name) != nil
		// A command declares a shared flag again when it means more there, and then explains it itself.
		isRedeclared := isOwn && cmd.Root().PersistentFlags().Lookup(flag.Name) != nil
		group := slices.IndexFunc(use.groups, func(g flagGroup) bool { return slices.Contains(g.names, flag.Name) })
		switch {
		case group >= 0 && !isRedeclared:
			sections[1+group].flags = append(sections[1+group].flags, describeFlag(flag))
		case isOwn || slices.Contains(strings.Fields(use.shared), flag.Name):
			sections[0].flags = append(sections[0].flags, describeFlag(flag))
		}
	})
	return slices.DeleteFunc(sections, func(section flagSection) bool { return len(section.flags) == 0 })
}

// spellings lists the section's flags without their meanings.
func (s flagSection) spellings() (spellings []string) {
	for _, flag := range s.flags {
		spellings = append(spellings, strings.Replace(flag.spelling, ", ", "/", 1))
	}
	return spellings
}

func describeFlag(flag *pflag.Flag) helpRow {
	value, usage := pflag.UnquoteUsage(flag)
	spelling := strings.TrimSpace("--" + flag.Name + " " + value)
	if flag.Shorthand != "" {
		spelling = "-" + flag.Shorthand + ", " + spelling
	}
	switch flag.DefValue {
	case "", "false", "0", "0s", "[]":
	default:
		usage += " (default " + flag.DefValue + ")"
	}
	return helpRow{spelling, usage}
}
