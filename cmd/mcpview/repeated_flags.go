package main

import (
	"path/filepath"
	"strconv"
)

// repeated returns the flags that a copied command needs and that a server's target does not tell. Paths are made
// absolute, since it may be pasted in another folder.
func (f *sharedFlags) repeated() (words []string) {
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, flag, value)
			}
		}
	}
	addPaths := func(flag string, paths ...string) {
		for _, path := range paths {
			if absolute, err := filepath.Abs(path); err == nil && path != "" {
				add(flag, absolute)
			}
		}
	}
	addPaths("--config", f.configFiles...)
	addPaths("--cacert", f.connection.CACert)
	addPaths("--cert", f.connection.Cert)
	addPaths("--key", f.connection.Key)
	addPaths("--root", f.connection.Roots...)
	add("--log-level", f.connection.LogLevel)
	if f.timeout > 0 {
		add("--timeout", f.timeout.String())
	}
	if f.maxMessage > 0 {
		add("--max-message", strconv.FormatInt(f.maxMessage, 10))
	}
	if f.embedded.maxFile > 0 {
		add("--max-file", strconv.FormatInt(f.embedded.maxFile, 10))
	}
	add("--include", f.embedded.include...)
	add("--exclude", f.embedded.exclude...)
	if f.embedded.all {
		words = append(words, "--all")
	}
	return words
}
