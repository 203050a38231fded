package main

import (
	"os"
	"path/filepath"

	"github.com/mcpview/mcpview/client/document"
)

func init() { document.CacheFolder = cacheFolder }

// cacheFolder holds only what can be made again.
func cacheFolder() (string, error) {
	folder, err := os.UserCacheDir()
	return filepath.Join(folder, "mcpview"), err
}
