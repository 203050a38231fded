package child

import (
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
}

func widen(*os.File) {}

func unread(*os.File) int { return 0 }

// family is a job object, whose processes end when its handle is closed.
type family struct {
	leader *os.Process
	job    windows.Handle
}

// adopt does what it can: without a job, only the command itself is ended.
func adopt(process *os.Process) family {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return family{leader: process}
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	_ = process.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	return family{leader: process, job: job}
}

func (f *family) count() {}

func (f *family) terminate() {}

func (f *family) kill() {
	_ = f.leader.Kill()
	if f.job != 0 {
		_ = windows.CloseHandle(f.job)
	}
}
