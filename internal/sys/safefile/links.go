package safefile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Distinct fails if two of paths are one file, or would be once they are written, here
// or where case is not told apart. Empty paths are skipped.
func Distinct(paths ...string) error {
	targets := make([]string, len(paths))
	for i, path := range paths {
		if path == "" {
			continue
		}
		target, err := resolve(path)
		if err != nil {
			return writeError(path, err)
		}
		targets[i] = target
		for j, earlier := range targets[:i] {
			if earlier != target && strings.EqualFold(earlier, target) {
				return fmt.Errorf("%s and %s differ only in case, and are one file on macOS and Windows",
					paths[j], path)
			}
			if earlier != "" && samePlace(earlier, target) {
				return fmt.Errorf("%s and %s name the same file", paths[j], path)
			}
		}
	}
	return nil
}

// samePlace reports whether two resolved paths are one file, or one name, whatever its case, in one folder.
func samePlace(a, b string) bool {
	if a == b {
		return true
	}
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	if firstErr == nil && secondErr == nil {
		return os.SameFile(first, second)
	}
	return strings.EqualFold(filepath.Base(a), filepath.Base(b)) && samePlace(filepath.Dir(a), filepath.Dir(b))
}

// resolve returns path without its links. It is [filepath.EvalSymlinks] for a path whose end need not exist yet.
func resolve(path string) (string, error) {
	dir, name := filepath.Split(strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator)))
	if name != "" && name != ".." && isMissing(dir+name) {
		parent, err := resolve(cmp.Or(dir, "."))
		return filepath.Join(parent, name), err
	}
	target, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", errors.New(`a link or ".." in the path leads to nothing`)
	}
	return target, err
}
