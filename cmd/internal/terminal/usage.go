package terminal

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Usage is what a running process has used, without its children. The
// figures of wait(2) will not do: they count the parent's and the children's memory.
type Usage struct {
	// Memory and PeakMemory are resident bytes.
	Memory, PeakMemory int64
	CPU                time.Duration
}

// Usage measures the program, which must still be running.
func (t *Terminal) Usage() Usage { return UsageOf(t.command.Process.Pid) }

// UsageOf measures a running process. It is zero on systems other than Linux.
func UsageOf(pid int) Usage {
	var usage Usage
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	for field, bytes := range map[string]*int64{"VmRSS:": &usage.Memory, "VmHWM:": &usage.PeakMemory} {
		_, value, _ := strings.Cut(string(status), field)
		_, _ = fmt.Sscan(value, bytes)
		*bytes <<= 10
	}
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, thread := range threads {
		var nanoseconds int64
		times, _ := os.ReadFile(thread)
		_, _ = fmt.Sscan(string(times), &nanoseconds)
		usage.CPU += time.Duration(nanoseconds)
	}
	return usage
}
