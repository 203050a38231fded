package child

import (
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// start gives the command no terminal of its own: it shares the console, and asks there.
func (p *Process) start(cmd *exec.Cmd, _ bool) (wait func() string, err error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_NEW_PROCESS_GROUP
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p.tree = newProcessTree(cmd.Process)
	return func() string {
		_ = cmd.Wait() // the state has the outcome
		return cmd.ProcessState.String()
	}, nil
}

func enlargePipe(*os.File) {}

func unread(*os.File) int { return 0 }

func (*terminal) hidesInput() bool { return false }

func (*terminal) isBeingRead() bool { return false }

// processTree is a job object, whose processes end when its handle is closed.
type processTree struct {
	leader *os.Process
	job    windows.Handle
}

// newProcessTree does what it can: without a job, only the command itself is ended.
func newProcessTree(process *os.Process) *processTree {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return &processTree{leader: process}
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	_ = process.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	return &processTree{leader: process, job: job}
}

func (t *processTree) findDescendants() {}

// jobAccounting is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION.
type jobAccounting struct {
	_               [4]int64  // times
	_               [2]uint32 // page faults, and all processes so far
	activeProcesses uint32
	_               uint32 // processes ended by a limit
}

func (t *processTree) running() bool {
	var counts jobAccounting
	return t.job != 0 && windows.QueryInformationJobObject(t.job, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&counts)), uint32(unsafe.Sizeof(counts)), nil) == nil && counts.activeProcesses > 0
}

// terminate sends ctrl+break, the nearest that Windows has to SIGTERM.
func (t *processTree) terminate() {
	_ = windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, uint32(t.leader.Pid))
}

func (t *processTree) kill() {
	_ = t.leader.Kill()
	_ = windows.TerminateJobObject(t.job, 1)
}

func (t *processTree) release() {
	if t.job != 0 {
		_ = windows.CloseHandle(t.job)
	}
}
