package document

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/support/crash"
)

// PDF files are read by PDFium, built as WebAssembly. Each file gets an instance of its own, which sees no files
// and no network, has a limit on its memory, and can be stopped at any point.

const (
	// maxPDFMemory is how much memory one file's instance may have, and maxPDFsAtOnce how many there may be.
	maxPDFMemory  = 512_000_000
	maxPDFsAtOnce = 3
	wasmPageSize  = 64 << 10
)

// CacheFolder, if set, gives a folder in which to keep PDFium's machine code, which takes seconds to make. Without
// one PDFium is interpreted, which starts sooner and runs slower.
var CacheFolder func() (string, error)

var pdfEngine struct {
	start sync.Once
	// ready is closed once pool and err are set.
	ready chan struct{}
	pool  pdfium.Pool
	err   error
	// turns has an element for each file that is being read.
	turns chan struct{}
}

// waitForPDFEngine starts PDFium if need be, and waits for a turn to use it.
func waitForPDFEngine(ctx context.Context) (done func(), err error) {
	engine := &pdfEngine
	engine.start.Do(func() {
		engine.ready, engine.turns = make(chan struct{}), make(chan struct{}, maxPDFsAtOnce)
		go func() { // it goes on if ctx ends, for the next file
			defer crash.Guard()
			defer close(engine.ready)
			engine.pool, engine.err = startPDFEngine()
		}()
	})
	select {
	case <-engine.ready:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if engine.err != nil {
		return nil, fmt.Errorf("the PDF reader did not start: %w", engine.err)
	}
	select {
	case engine.turns <- struct{}{}:
		return func() { <-engine.turns }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func startPDFEngine() (pdfium.Pool, error) {
	if CacheFolder == nil {
		return newPDFPool(wazero.NewRuntimeConfigInterpreter())
	}
	if folder, err := CacheFolder(); err == nil {
		folder = filepath.Join(folder, "pdfium")
		if pool, err := newCachedPDFPool(folder); err == nil {
			return pool, nil
		}
		_ = os.RemoveAll(folder) // it may be damaged, and the next run makes it again
	}
	return newPDFPool(wazero.NewRuntimeConfig())
}

func newCachedPDFPool(folder string) (pdfium.Pool, error) {
	cache, err := wazero.NewCompilationCacheWithDir(folder)
	if err != nil {
		return nil, err
	}
	return newPDFPool(wazero.NewRuntimeConfig().WithCompilationCache(cache))
}

func newPDFPool(config wazero.RuntimeConfig) (pdfium.Pool, error) {
	ctx := experimental.WithMemoryAllocator(context.Background(), experimental.MemoryAllocatorFunc(newPDFMemory))
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(ctx, runtime.NumCPU()),
		MaxTotal: -1,                                                    // turns limits them
		FSConfig: wazero.NewFSConfig().WithFSMount(standInFonts(), "/"), // the default is the whole disk
		Stdout:   io.Discard,
		Stderr:   io.Discard,
		RuntimeConfig: config.
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(maxPDFMemory / wasmPageSize).
			WithDebugInfoEnabled(false).
			WithCloseOnContextDone(true),
	})
}

// pdfMemory is an instance's memory. Grown in wazero's small steps, it would leave copies of three times its size.
type pdfMemory struct{ bytes []byte }

func newPDFMemory(_, _ uint64) experimental.LinearMemory { return &pdfMemory{} }

func (m *pdfMemory) Reallocate(size uint64) []byte {
	const usual = 64 << 20
	if size > uint64(cap(m.bytes)) {
		room := size + size/2
		if size > usual {
			room = maxPDFMemory // the system gives it only as it is used
		}
		m.bytes = append(make([]byte, 0, room), m.bytes...)
	}
	m.bytes = m.bytes[:size]
	return m.bytes
}

// Free leaves the memory to the collector, since an instance that is being stopped may still use it.
func (m *pdfMemory) Free() {}

// newPDFInstance returns an instance that stops when ctx ends, and a function that frees it.
func newPDFInstance(ctx context.Context) (instance pdfium.Pdfium, free func(), err error) {
	instance, err = pdfEngine.pool.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, nil, err
	}
	keep := context.AfterFunc(ctx, func() { _ = instance.Kill() })
	return instance, func() {
		if keep() {
			_ = instance.Close()
		}
	}, nil
}

// errPDFStopped stands for a trap in WebAssembly, whose own message is a stack trace.
var errPDFStopped = errors.New("it is damaged, or needs more than " + content.Size(maxPDFMemory) + " of memory")
