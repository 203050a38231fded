//go:build !unix

package files

// openFolders is not used here. On Windows a file has several names, which only the ordinary read resolves.
type openFolders struct{}
