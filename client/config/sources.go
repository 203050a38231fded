package config

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// scope is how a file was found, in order of precedence.
type scope int

const (
	named scope = iota
	checkout
	user
)

// source is one config file.
type source struct {
	client *application
	path   string
	scope  scope
	// workspace is the project's folder, and inProject is set for a file in it.
	workspace string
	inProject bool
	// inputs are the defaults of VS Code's ${input:id} variables.
	inputs map[string]string
	// redirectURL is the login callback of every server in the file that names none.
	redirectURL string
	disabled    disabledLists
	// onlyLists is set for one of the client's listFiles.
	onlyLists bool
	// projectEnv and homeEnv are what the client's envFiles hold.
	projectEnv, homeEnv map[string]string
}

func (s *source) label() string {
	if s.scope == checkout {
		return s.client.label + "-project"
	}
	return s.client.label
}

// findSources lists the files to read, each once.
func findSources(dir string, files []string) []*source {
	var sources []*source
	var seen []os.FileInfo
	add := func(s *source) {
		info, err := os.Stat(s.path)
		if err == nil && !slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
			sources, seen = append(sources, s), append(seen, info)
		} else if err != nil && (s.scope == named || os.IsPermission(err)) {
			sources = append(sources, s) // Loading it reports the error.
		}
	}
	own := userSources(dir)
	for _, file := range files {
		add(namedSource(dir, file, own))
	}
	// In the home folder a project's file is the user's own, so those go first.
	for _, s := range own {
		add(s)
	}
	for _, client := range applications {
		for _, file := range slices.Concat(client.projectFiles, client.listFiles) {
			add(&source{
				client: client, path: filepath.Join(dir, file), scope: checkout, workspace: dir, inProject: true,
				onlyLists: slices.Contains(client.listFiles, file),
			})
		}
	}
	return sources
}

func userSources(dir string) (sources []*source) {
	for _, client := range applications {
		for _, place := range client.userFiles {
			for _, path := range place.paths() {
				sources = append(sources, &source{client: client, path: path, scope: user, workspace: dir})
			}
		}
	}
	return sources
}

// paths are where the file may be on this machine.
func (p place) paths() (paths []string) {
	folder := cmp.Or(os.Getenv(p.variable), expandFolder(p.folder))
	// A relative path would pass a checkout's file off as the user's.
	if !filepath.IsAbs(folder) {
		return nil
	}
	files := []string{p.file}
	if strings.Contains(p.file, "*") {
		files, _ = fs.Glob(os.DirFS(folder), p.file) // Only a bad pattern is an error.
	}
	for _, file := range files {
		paths = append(paths, filepath.Join(folder, file))
	}
	return paths
}

// expandFolder returns "" if the system has no such folder.
func expandFolder(folder string) string {
	start, rest, _ := strings.Cut(folder, "/")
	var base string
	switch start {
	case "~":
		base, _ = os.UserHomeDir()
	case "CONFIG":
		base, _ = os.UserConfigDir()
	case "XDG":
		base = cmp.Or(os.Getenv("XDG_CONFIG_HOME"), expandFolder("~/.config"))
	}
	if base == "" {
		return ""
	}
	return filepath.Join(base, rest)
}

// namedSource tells from a file's path whose it is, and so which variables it has.
func namedSource(dir, file string, own []*source) *source {
	path := absolutePath(file)
	s := &source{client: unknown, path: path, scope: named, workspace: dir}
	if i := slices.IndexFunc(own, func(o *source) bool { return o.path == path }); i >= 0 {
		s.client = own[i].client
		return s
	}
	for _, client := range applications {
		for _, projectFile := range client.projectFiles {
			if folder, ok := strings.CutSuffix(path, filepath.FromSlash("/"+projectFile)); ok {
				s.client, s.workspace, s.inProject = client, filepath.Clean(folder+string(filepath.Separator)), true
				return s
			}
		}
	}
	return s
}
