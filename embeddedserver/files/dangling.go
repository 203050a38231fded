package files

import (
	"os"
	"slices"
)

// checkBesideDanglingLinks makes up for a gap in fsnotify on macOS. It learns of new files by opening a folder's
// entries in order, and gives up at a link that leads nowhere, such as the lock file of Emacs. The files after that
// link are neither reported nor watched, so such a folder is compared with the disk. The watch limit bounds the work.
func (r *root) checkBesideDanglingLinks(rel string, f *folder, changes map[string]change) {
	if f == nil || f.watch != watched {
		return
	}
	isDangling := func(n *node) bool {
		if n.kind != linkKind {
			return false
		}
		_, err := os.Stat(r.pathOf(join(rel, n.name)))
		return err != nil
	}
	hasGap := slices.ContainsFunc(f.children, isDangling)
	if hasGap {
		r.checkNames(rel, f, changes)
	}
	for _, child := range f.children {
		if child.kind == folderKind {
			r.checkBesideDanglingLinks(join(rel, child.name), child.folder, changes)
		} else if hasGap {
			r.checkStamp(join(rel, child.name), child, changes)
		}
	}
}
