package main

import (
	"errors"
	"io"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/capture"
	"github.com/mcpview/mcpview/client/snapshot"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/replay"
)

// isReplay reports whether one snapshot is all that is served. Beside anything else, it is a server like any other.
func isReplay(flags serveFlags, words, command []string) bool {
	isAlone := len(words) == 1 && len(command)+len(flags.from) == 0 && !flags.memory && !flags.tools
	return isAlone && snapshot.IsFile(words[0])
}

// openReplay masks a snapshot that has secrets by taking another of it, so that both ways give the same.
func (a *app) openReplay(path string, masked bool) (embeddedserver.Replay, error) {
	file, err := snapshot.Open(path)
	if err != nil || !masked || file.About().Masked {
		return replay.File{File: file}, err
	}
	conn := client.Connect(replayTarget(path, file), client.Options{})
	defer conn.Close()
	// What the file lacks was reported when it was taken, and is recorded in the copy too.
	plan := capture.Plan{Conn: conn, Mask: true, Problem: func(error) {}, Progress: func(int, int) {}}
	for page, err := range conn.Resources(a.ctx) {
		plan.Resources, plan.ListErr = append(plan.Resources, page...), errors.Join(plan.ListErr, err)
	}
	maskedCopy, err := snapshot.OpenCopy(path, func(out io.Writer) error {
		_, err := capture.Take(a.ctx, out, plan)
		return err
	})
	return replay.File{File: maskedCopy}, err
}
