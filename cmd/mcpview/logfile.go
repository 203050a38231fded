package main

import (
	"fmt"
	"os"
	"sync"
)

// logFile is the file of --log. It reports its first failure, which the loggers that write to it would swallow.
type logFile struct {
	file   *os.File
	report func(error)
	failed sync.Once
}

func (a *app) openLog() (*logFile, error) {
	file, err := os.OpenFile(a.logPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, fmt.Errorf("--log: %w", err)
	}
	a.embedded.log = file
	return &logFile{file: file, report: a.warnFromBackground}, nil
}

func (l *logFile) Write(data []byte) (int, error) {
	n, err := l.file.Write(data)
	return n, l.check(err)
}

func (l *logFile) Close() error {
	err := l.check(l.file.Close())
	l.failed.Do(func() {}) // a write from now on fails through no fault of the file
	return err
}

func (l *logFile) check(err error) error {
	if err != nil {
		l.failed.Do(func() { l.report(fmt.Errorf("--log is incomplete: %w", err)) })
	}
	return err
}
