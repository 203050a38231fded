package launch

import (
	"context"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// CommandWithEnv is Command with KEY=VALUE pairs added to the environment. If they set PATH, the program is
// looked for there first, as other clients do.
func CommandWithEnv(ctx context.Context, words []string, dir string, env []string) (*exec.Cmd, error) {
	cmd, err := Command(ctx, slices.Concat([]string{findIn(pathOf(env), words[0])}, words[1:]), dir)
	if err == nil {
		cmd.Env = append(cmd.Environ(), env...)
	}
	return cmd, err
}

func pathOf(env []string) (path string) {
	for _, setting := range env {
		key, value, _ := strings.Cut(setting, "=")
		if key == "PATH" || runtime.GOOS == "windows" && strings.EqualFold(key, "PATH") {
			path = value
		}
	}
	return path
}

// findIn returns the program as it is if it has a folder, or if none of those in path has it.
func findIn(path, program string) string {
	if filepath.Base(program) != program {
		return program
	}
	for _, folder := range filepath.SplitList(path) {
		// A relative folder would let a checkout supply the program of one of the user's own definitions.
		if !filepath.IsAbs(folder) {
			continue
		}
		if found, err := exec.LookPath(filepath.Join(folder, program)); err == nil {
			return found
		}
	}
	return program
}
