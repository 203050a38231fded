package catalog

// HasContent reports whether the row is a resource that can be read, rather than a folder, a definition or
// what only an older server has.
func (r *Row) HasContent() bool {
	return r.Kind == Resource && !r.Entry.IsDirectory() && r.Change() != Removed
}
