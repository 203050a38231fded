package catalog

// HasContent reports whether the row is a resource that can be read, rather than a folder or a definition.
func (r *Row) HasContent() bool { return r.Kind == Resource && !r.Entry.IsDirectory() }
