package imagefile

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var imageExtensions = strings.Fields(".png .jpg .jpeg .jpe .jfif .gif .tif .tiff .bmp .webp " +
	".pbm .pgm .ppm .pnm .pam .npy .mat .fits .fit .fts .fits.gz .fit.gz .fts.gz .heic .heif .avif")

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
		if IsImage(name) {
			names = append(names, name)
		}
	}
	return names, nil
}

// IsImage reports whether a file is an image by its name or by its content.
func IsImage(name string) bool {
	endsName := func(extension string) bool { return strings.HasSuffix(strings.ToLower(name), extension) }
	_, err := os.Stat(name)
	return slices.ContainsFunc(imageExtensions, endsName) || err == nil && beginsAsImage(name)
}

// beginsAsImage reports whether a file is an image by its content, sound or not. The
// kinds that MATLAB and Octave write hold any data, and count only if they can be read.
func beginsAsImage(name string) bool {
	var kind *format
	if content, release, err := openFile(name); err == nil {
		defer release()
		kind, _ = sniff(content)
	}
	_, err := Stat(name)
	return err == nil || !errors.As(err, new(notImage)) && kind != matlabFormat
}
