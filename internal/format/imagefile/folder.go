package imagefile

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var imageExtensions = strings.Fields(".png .jpg .jpeg .jpe .jfif .gif .tif .tiff .bmp .webp " +
	".pbm .pgm .ppm .pnm .pam .npy .mat .fits .fit .fts .heic .heif .avif")

// InFolder returns the images that lie directly in dir, sorted by name. It
// passes over hidden files, and those that are images neither by content nor by
// name. A damaged image is returned, so that reading it names it.
func InFolder(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		info, err := os.Stat(name)
		if strings.HasPrefix(entry.Name(), ".") || err == nil && !info.Mode().IsRegular() {
			continue
		}
		if slices.Contains(imageExtensions, strings.ToLower(filepath.Ext(name))) {
			names = append(names, name)
		} else if err == nil {
			if _, err := Stat(name); !errors.Is(err, errNotImage) {
				names = append(names, name)
			}
		}
	}
	return names, nil
}
