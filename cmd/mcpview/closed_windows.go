package main

import (
	"context"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// pipeInformation is FILE_PIPE_LOCAL_INFORMATION.
type pipeInformation struct {
	_     [8]uint32
	state uint32
	_     uint32
}

// watchForClose calls closed when the reader of a pipe has gone. A console that closes sends a signal instead.
func watchForClose(file *os.File, closed func()) (stop func()) {
	const filePipeLocalInformation, closingState = 24, 4
	ctx, stop := context.WithCancel(context.Background())
	handle := windows.Handle(file.Fd())
	go func() {
		for ; ctx.Err() == nil; time.Sleep(250 * time.Millisecond) {
			var pipe pipeInformation
			err := windows.NtQueryInformationFile(handle, new(windows.IO_STATUS_BLOCK),
				(*byte)(unsafe.Pointer(&pipe)), uint32(unsafe.Sizeof(pipe)), filePipeLocalInformation)
			if err != nil {
				return
			}
			if pipe.state == closingState {
				closed()
				return
			}
		}
	}()
	return stop
}
