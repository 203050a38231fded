//go:build !linux

package bulk

func preferLargePages([]byte) {}
