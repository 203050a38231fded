//go:build unix

package files

import (
	"os"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/mcpview/mcpview/client/support/buffers"
	"github.com/mcpview/mcpview/embeddedserver"
)

// An ordinary read judges every folder on the way to a file, which takes dozens of system calls. A search reads
// thousands of files in a row, so here they share that work for a moment. No link is followed on this path.

// ReadQuickly implements embeddedserver.QuickReader.
func (p *Provider) ReadQuickly(uri string) (found embeddedserver.Content, release func(), ok bool) {
	at, err := p.locate(uri)
	if err != nil || at.metadata || at.rel == "" {
		return found, nil, false
	}
	folderRel, name := split(at.rel)
	in := at.root.openFolders.get(at.root.policy, folderRel)
	if in == nil || at.root.judge(in.rules, at.rel, false) != served {
		return found, nil, false
	}
	// Control keeps the descriptor open until it returns, and does nothing once the folder is closed.
	_ = in.descriptor.Control(func(folder uintptr) {
		found.Data, release = readAt(int(folder), name, p.options.MaxFile)
	})
	if found.Data == nil {
		return found, nil, false
	}
	found.MIMEType, found.Binary = typeOfContent(printable(name), found.Data)
	return found, release, true
}

// openFolders has the served folders that were opened within the last surroundingsMaxAge, by their rels.
type openFolders struct {
	mu    sync.Mutex
	byRel map[string]*openFolder
}

type openFolder struct {
	file       *os.File
	descriptor syscall.RawConn
	// rules are those in force inside it.
	rules *rules
}

// get returns nil unless rel is a served folder with no link on the way to it.
func (o *openFolders) get(p *policy, rel string) *openFolder {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.byRel == nil {
		o.byRel = map[string]*openFolder{}
		time.AfterFunc(surroundingsMaxAge, o.closeAll)
	}
	return o.open(p, rel)
}

func (o *openFolders) open(p *policy, rel string) *openFolder {
	if known := o.byRel[rel]; known != nil {
		return known
	}
	const flags = unix.O_RDONLY | unix.O_DIRECTORY | unix.O_NOFOLLOW | unix.O_CLOEXEC
	var fd int
	var err error
	outside := p.outerRules()
	if rel == "" {
		fd, err = unix.Open(p.realPath(), flags, 0)
	} else {
		parentRel, name := split(rel)
		parent := o.open(p, parentRel)
		if parent == nil || p.judge(parent.rules, rel, true) != served {
			return nil
		}
		outside = parent.rules
		fd, err = unix.Openat(int(parent.file.Fd()), name, flags, 0)
	}
	if err != nil {
		return nil
	}
	opened := &openFolder{file: os.NewFile(uintptr(fd), rel), rules: p.rulesInside(outside, rel)}
	opened.descriptor, _ = opened.file.SyscallConn() // It fails only for a nil file.
	o.byRel[rel] = opened
	return opened
}

func (o *openFolders) closeAll() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, folder := range o.byRel {
		folder.file.Close()
	}
	o.byRel = nil
}

// readAt returns nil unless name is a regular file within the limit, and has just the bytes that its size says.
func readAt(folder int, name string, limit int64) (data []byte, release func()) {
	// Merely opening a pipe or a device has effects. A file that claims to be empty may be one of /proc.
	var info unix.Stat_t
	err := unix.Fstatat(folder, name, &info, unix.AT_SYMLINK_NOFOLLOW)
	if err != nil || info.Mode&unix.S_IFMT != unix.S_IFREG || info.Size == 0 || info.Size > limit {
		return nil, nil
	}
	file, err := unix.Openat(folder, name, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, nil
	}
	defer unix.Close(file)
	data, release = buffers.Get(int(info.Size) + 1) // One byte more shows whether it has grown.
	size, err := unix.Read(file, data)
	if err != nil || int64(size) != info.Size {
		return nil, nil
	}
	return data[:size], release
}
