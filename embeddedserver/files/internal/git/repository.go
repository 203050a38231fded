// Package git reads what a repository's own files say about which files belong to it: its settings,
// its exclude patterns and its index.
//
// It runs no program and writes nothing. A checkout may come from anyone, so only regular files of a bounded
// size are read. A file that is missing or malformed counts as empty; UnreadableIndex reports such an index.
package git

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxTextFile is the size of the largest ignore or config file that is read.
const maxTextFile = 16 << 20

// Settings are the rules that hold in a whole repository, apart from its .gitignore files.
type Settings struct {
	// Excludes is the text of the global ignore file and then of info/exclude, so that the latter wins.
	Excludes   string
	IgnoreCase bool
}

// Repository is the git data of one working tree. It is safe for concurrent use.
type Repository struct {
	top  string
	fold func(string) string

	mu       sync.Mutex
	exists   bool
	gitDir   string
	hashSize int
	settings Settings
	// sources are the files that the fields above came from.
	sources *sourceFiles
	// index is nil until Tracks needs it.
	index   *index
	changes []string
}

// Open reads the settings of the working tree at top. fold gives equal text for names that differ only in case.
func Open(top string, fold func(string) string) *Repository {
	r := &Repository{top: top, fold: fold}
	r.readSettings()
	return r
}

// Settings also reports whether git would take the .git at the top for a repository.
func (r *Repository) Settings() (settings Settings, exists bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.settings, r.exists
}

// Refresh reads again whatever has changed on the disk.
func (r *Repository) Refresh() {
	r.mu.Lock()
	defer r.mu.Unlock()
	oldGitDir := r.gitDir
	if r.sources.changed() {
		r.readSettings()
	}
	if old := r.index; old != nil && (r.gitDir != oldGitDir || old.sources.changed()) {
		r.index = readIndex(r.gitDir, r.hashSize)
		r.changes = append(r.changes, difference(old.paths, r.index.paths)...)
	}
}

// TakeChanges returns the paths that Refresh found added to the index or removed from it since the last call.
func (r *Repository) TakeChanges() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	changes := r.changes
	r.changes = nil
	return changes
}

// UnreadableIndex is the path of an index that Tracks needed and could not read, or "".
func (r *Repository) UnreadableIndex() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.index == nil || r.index.unreadable == "" || r.index.sources.changed() {
		return ""
	}
	return r.index.unreadable
}

// Tracks reports whether the index has the path, or for a folder anything beneath it.
func (r *Repository) Tracks(path string, isFolder, ignoreCase bool) bool {
	r.mu.Lock()
	if r.index == nil {
		r.index = readIndex(r.gitDir, r.hashSize)
	}
	paths := r.index.paths
	if ignoreCase {
		path, paths = r.fold(path), r.index.foldedPaths(r.fold)
	}
	r.mu.Unlock()
	if _, found := slices.BinarySearch(paths, path); found || !isFolder {
		return found
	}
	next, _ := slices.BinarySearch(paths, path+"/")
	return next < len(paths) && strings.HasPrefix(paths[next], path+"/")
}

func (r *Repository) readSettings() {
	sources := &sourceFiles{}
	gitDir := filepath.Join(r.top, ".git")
	// In a submodule or a linked working tree, .git is a file that names the real folder.
	if target, isFile := strings.CutPrefix(sources.readText(gitDir), "gitdir:"); isFile {
		gitDir = resolvePath(r.top, strings.TrimSpace(target))
	}
	commonDir := resolvePath(gitDir, strings.TrimSpace(sources.readText(filepath.Join(gitDir, "commondir"))))
	head := strings.TrimSpace(sources.readText(filepath.Join(gitDir, "HEAD")))
	config := readConfig(sources, gitDir, commonDir, head)

	globalFile := userFile("ignore")
	if path, isSet := config["core.excludesfile"]; isSet {
		globalFile = resolvePath(r.top, expandHome(path))
	}
	excludes := sources.readText(globalFile) + "\n" + sources.readText(filepath.Join(commonDir, "info", "exclude"))
	r.sources, r.gitDir, r.exists = sources, gitDir, head != ""
	r.settings = Settings{Excludes: excludes, IgnoreCase: isTrue(config["core.ignorecase"])}
	r.hashSize = sha1Size
	if strings.EqualFold(config["extensions.objectformat"], "sha256") {
		r.hashSize = sha256Size
	}
}

// resolvePath makes path absolute. It refuses another machine's share, to which Windows would send a login.
func resolvePath(folder, path string) string {
	volume := filepath.VolumeName(path)
	switch {
	case len(volume) > len("C:") && !strings.EqualFold(volume, filepath.VolumeName(folder)):
		return os.DevNull
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	}
	if real, err := filepath.EvalSymlinks(folder); err == nil && strings.HasPrefix(path, "..") {
		folder = real
	}
	return filepath.Join(folder, path)
}

func homeFolder() string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("HOME"), home, os.DevNull) // git prefers HOME on Windows too
}

// userFile is a file in git's folder of the user's configuration, which is in the same place on every system.
func userFile(name string) string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(homeFolder(), ".config")), "git", name)
}

// ReadText returns the text of a regular file without its byte order mark, or "".
func ReadText(path string) string { return new(sourceFiles).readText(path) }

// sourceFiles remembers how files looked when they were read, missing ones included.
type sourceFiles struct{ files []sourceFile }

type sourceFile struct {
	path string
	// info is nil if there was no regular file.
	info fs.FileInfo
}

func statRegular(path string) fs.FileInfo {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return info
	}
	return nil
}

func (s *sourceFiles) read(path string, limit int64) []byte {
	info := statRegular(path)
	s.files = append(s.files, sourceFile{path, info})
	// Files under /proc claim to be empty, and some of them never end.
	if info == nil || info.Size() == 0 || info.Size() > limit {
		return nil
	}
	data, _ := os.ReadFile(path)
	return data
}

func (s *sourceFiles) readText(path string) string {
	data := s.read(path, maxTextFile)
	if len(data) > 0 && data[0] >= 0xef {
		data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return string(data)
}

func (s *sourceFiles) changed() bool {
	return slices.ContainsFunc(s.files, func(file sourceFile) bool {
		was, now := file.info, statRegular(file.path)
		if was == nil || now == nil {
			return (was == nil) != (now == nil)
		}
		return was.Size() != now.Size() || was.Mode() != now.Mode() ||
			!was.ModTime().Equal(now.ModTime()) || !os.SameFile(was, now)
	})
}
