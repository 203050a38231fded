package saves

import (
	"hash/maphash"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
)

// Ignored are globs for the files and folders that are never a save, whether or not git ignores them: dependencies,
// caches, logs, databases, and what editors keep beside a file.
var Ignored = strings.Fields(`
	node_modules __pycache__ *.pyc .venv venv .*_cache .cache *.egg-info *.tsbuildinfo .hg .svn .jj .idea .vscode
	*.log *.log.[0-9]* nohup.out *.pid *.db *.sqlite *.sqlite3 *-wal *-shm *-journal
	*.tmp *.sw[a-p] *.swx *~ 4913 .#* #*# *___jb_*___ *.kate-swp .goutputstream-* .ds_store`)

// sourceExtensions are those of the files that people and builds write, and that servers seldom do.
var sourceExtensions = strings.Fields(`
	.js .mjs .cjs .jsx .ts .mts .cts .tsx .py .go .rs .java .kt .scala .clj .cs .fs .rb .php .swift .dart .ex .exs
	.c .cc .cpp .h .hpp .zig .lua .hs .ml .r .jl .pl .sh .ps1 .sql .graphql .proto .md .html .css .toml .yaml .yml
	.exe .dll .so .dylib .jar .class .wasm`)

func isSource(path string) bool {
	if slices.Contains(sourceExtensions, strings.ToLower(filepath.Ext(path))) {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && filepath.Ext(path) == "" && info.Mode()&0o100 != 0
}

func isIgnored(rel string) bool {
	for name := range strings.SplitSeq(strings.ToLower(filepath.ToSlash(rel)), "/") {
		for _, glob := range Ignored {
			if matches, _ := filepath.Match(glob, name); matches { // The globs are valid.
				return true
			}
		}
	}
	return false
}

// BuildOutputs returns the programs that the servers' commands name beneath the watched paths, and the folders that
// hold them. Git often ignores these, as it does dist/index.js, but an edit takes effect only when they are written.
// The watched paths must be absolute.
func BuildOutputs(watched []string, servers []client.Target) (paths []string) {
	for _, server := range servers {
		for _, word := range server.Command {
			if !filepath.IsAbs(word) {
				word = filepath.Join(server.Dir, word)
			}
			path, _ := filepath.Abs(word) // Stat refuses what a failure leaves.
			isWatched := slices.ContainsFunc(watched, func(folder string) bool {
				rel, isInside := catalog.Beneath(folder, path)
				return isInside && rel != "." && !isIgnored(rel)
			})
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && isWatched && isSource(path) {
				paths = append(paths, path, filepath.Dir(path))
			}
		}
	}
	return paths
}

// familyOf is the same for files whose names differ only by a time or a random number, as a server's own often do.
func familyOf(path string) string {
	const digits = "0123456789"
	folder, name := filepath.Split(path)
	if strings.ContainsAny(name, digits) {
		name = "*" + filepath.Ext(name)
	}
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(digits, r) {
			return -1
		}
		return r
	}, folder+name)
}

var hashSeed = maphash.MakeSeed()

// hashOf is 0 for a file that cannot be read.
func hashOf(path string) uint64 {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return 0
	}
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	var hash maphash.Hash
	hash.SetSeed(hashSeed)
	if _, err := io.Copy(&hash, file); err != nil {
		return 0
	}
	return hash.Sum64()
}
