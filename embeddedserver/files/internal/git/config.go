package git

import (
	"iter"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gobwas/glob"
)

// maxIncludes ends a loop of config files that include each other.
const maxIncludes = 100

// configReader merges config files. The last value of a key wins.
type configReader struct {
	sources        *sourceFiles
	gitDir, branch string
	values         map[string]string
	remoteURLs     []string
	includes       int
	// askedForRemotes is set once an include has depended on remoteURLs.
	askedForRemotes bool
}

// readConfig returns values by keys such as "core.ignorecase".
func readConfig(sources *sourceFiles, gitDir, commonDir, head string) map[string]string {
	c := &configReader{sources: sources, gitDir: gitDir}
	if branch, onBranch := strings.CutPrefix(head, "ref: refs/heads/"); onBranch {
		c.branch = branch
	}
	c.readAll(commonDir)
	if c.askedForRemotes {
		c.readAll(commonDir) // the remotes are named in the last file, so they are known only now
	}
	return c.values
}

func (c *configReader) readAll(commonDir string) {
	c.values, c.includes = map[string]string{}, 0
	for _, path := range slices.Concat(systemConfigs(), userConfigs(), []string{filepath.Join(commonDir, "config")}) {
		c.readFile(path)
	}
	if isTrue(c.values["extensions.worktreeconfig"]) {
		c.readFile(filepath.Join(c.gitDir, "config.worktree"))
	}
}

// systemConfigs are the places that the usual builds of git use.
func systemConfigs() []string {
	path, isSet := os.LookupEnv("GIT_CONFIG_SYSTEM")
	switch {
	case isTrue(os.Getenv("GIT_CONFIG_NOSYSTEM")):
		return nil
	case isSet:
		return []string{path}
	case runtime.GOOS == "windows":
		return []string{filepath.Join(os.Getenv("ProgramFiles"), "Git", "etc", "gitconfig")}
	case runtime.GOOS == "linux":
		return []string{"/etc/gitconfig"}
	}
	return []string{"/etc/gitconfig", "/usr/local/etc/gitconfig", "/opt/homebrew/etc/gitconfig"}
}

func userConfigs() []string {
	if path, isSet := os.LookupEnv("GIT_CONFIG_GLOBAL"); isSet {
		return []string{path}
	}
	return []string{userFile("config"), filepath.Join(homeFolder(), ".gitconfig")}
}

func (c *configReader) readFile(path string) {
	folder := filepath.Dir(path)
	for key, value := range parseConfig(c.sources.readText(path)) {
		c.values[key] = value
		if _, isRemote := subsection(key, "remote", "url"); isRemote {
			c.remoteURLs = append(c.remoteURLs, value)
		}
		condition, isConditional := subsection(key, "includeif", "path")
		if c.includes < maxIncludes && (key == "include.path" || isConditional && c.holds(condition, folder)) {
			c.includes++
			c.readFile(resolvePath(folder, expandHome(value)))
		}
	}
}

// subsection returns the middle of a key of the form section.MIDDLE.name.
func subsection(key, section, name string) (string, bool) {
	rest, hasSection := strings.CutPrefix(key, section+".")
	middle, hasName := strings.CutSuffix(rest, "."+name)
	return middle, hasSection && hasName
}

// holds judges the condition of an includeIf in a file of the given folder.
func (c *configReader) holds(condition, folder string) bool {
	kind, pattern, _ := strings.Cut(condition, ":")
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	switch kind {
	case "onbranch":
		return c.branch != "" && matchesAny(pattern, c.branch)
	case "hasconfig":
		c.askedForRemotes = true
		pattern, isURL := strings.CutPrefix(pattern, "remote.*.url:")
		return isURL && matchesAny(pattern, c.remoteURLs...)
	case "gitdir":
		return matchesAny(gitDirPattern(pattern, folder), filepath.ToSlash(c.gitDir))
	case "gitdir/i":
		return matchesAny(strings.ToLower(gitDirPattern(pattern, folder)), strings.ToLower(filepath.ToSlash(c.gitDir)))
	}
	return false
}

// gitDirPattern makes a pattern absolute. It resolves links at its start, as they are in the path that it must match.
func gitDirPattern(pattern, folder string) string {
	if rest, isRelative := strings.CutPrefix(pattern, "./"); isRelative {
		pattern = filepath.Join(folder, rest)
	}
	pattern = expandHome(pattern)
	if !filepath.IsAbs(pattern) {
		return "**/" + pattern
	}
	for start := filepath.Dir(pattern); start != filepath.Dir(start); start = filepath.Dir(start) {
		if real, err := filepath.EvalSymlinks(start); err == nil {
			return filepath.ToSlash(real + strings.TrimPrefix(filepath.Clean(pattern), start))
		}
	}
	return filepath.ToSlash(pattern)
}

func matchesAny(pattern string, texts ...string) bool {
	compiled, err := glob.Compiler{Separators: []rune{'/'}, Globstar: true}.Compile(pattern)
	return err == nil && slices.ContainsFunc(texts, compiled.Match)
}

// expandHome replaces a leading ~ or ~name.
func expandHome(path string) string {
	first, rest, _ := strings.Cut(path, "/")
	name, hasTilde := strings.CutPrefix(first, "~")
	if !hasTilde {
		return path
	}
	if name == "" {
		return filepath.Join(homeFolder(), rest)
	}
	if account, err := user.Lookup(name); err == nil {
		return filepath.Join(account.HomeDir, rest)
	}
	return path
}

func isTrue(value string) bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(value))
}

// parseConfig yields each key and value. Sections and names are in lower case; subsections keep their case.
func parseConfig(text string) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		section, rest := "", strings.ReplaceAll(text, "\r\n", "\n")+"\n"
		for {
			rest = strings.TrimLeft(rest, " \t\n")
			switch {
			case rest == "":
				return
			case rest[0] == '#' || rest[0] == ';':
				_, rest, _ = strings.Cut(rest, "\n")
			case rest[0] == '[':
				var header string
				header, rest = scanValue(rest[1:], ']')
				name, sub, hasSub := strings.Cut(header, " ")
				section = strings.ToLower(name) + "."
				if hasSub {
					section += strings.TrimLeft(sub, " ") + "."
				}
			default:
				end := strings.IndexAny(rest, "=#;\n")
				name, value, hasValue := strings.TrimSpace(rest[:end]), "true", rest[end] == '='
				rest = rest[end:]
				if hasValue {
					value, rest = scanValue(rest[1:], '\n')
				}
				if !yield(section+strings.ToLower(name), value) {
					return
				}
			}
		}
	}
}

// scanValue reads up to end, a comment or the end of the line. It undoes quotes and escapes, and trims bare spaces.
func scanValue(text string, end byte) (value, rest string) {
	escapes := map[byte]string{'\n': "", 'n': "\n", 't': "\t", 'b': "\b"}
	var out []byte
	quoted, kept := false, 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n', c == end && !quoted:
			return string(out[:kept]), text[i+1:]
		case (c == '#' || c == ';') && !quoted:
			return string(out[:kept]), text[i:]
		case (c == ' ' || c == '\t') && !quoted:
			if len(out) > 0 {
				out = append(out, ' ')
			}
			continue
		case c == '"':
			quoted = !quoted
		case c == '\\' && i+1 < len(text):
			i++
			if meaning, isSpecial := escapes[text[i]]; isSpecial {
				out = append(out, meaning...)
			} else {
				out = append(out, text[i])
			}
		default:
			out = append(out, c)
		}
		kept = len(out)
	}
	return string(out[:kept]), ""
}
