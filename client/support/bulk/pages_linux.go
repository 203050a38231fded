package bulk

import "syscall"

// preferLargePages is only advice. If it is refused, small pages still work.
func preferLargePages(buffer []byte) { _ = syscall.Madvise(buffer, syscall.MADV_HUGEPAGE) }
