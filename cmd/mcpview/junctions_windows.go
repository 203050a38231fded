// Since Go 1.23 a junction is neither a link nor a folder, and filepath.EvalSymlinks fails for every path through one.
// This setting makes it a link again, so that the rules for links hold for it everywhere.

//go:debug winsymlink=0

package main
