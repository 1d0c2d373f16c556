package safefile

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// maxLinks is how many links are followed in one path, as in [filepath.EvalSymlinks].
const maxLinks = 255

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
			if earlier != "" && samePlace(earlier, target) {
				return fmt.Errorf("%s and %s name the same file", paths[j], path)
			}
			if strings.EqualFold(earlier, target) {
				return fmt.Errorf("%s and %s differ only in case, and are one file on macOS and Windows",
					paths[j], path)
			}
		}
	}
	return nil
}

// samePlace reports whether two resolved paths are one file, or one name in one folder.
func samePlace(a, b string) bool {
	if a == b {
		return true
	}
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	if firstErr == nil && secondErr == nil {
		return os.SameFile(first, second)
	}
	return filepath.Base(a) == filepath.Base(b) && samePlace(filepath.Dir(a), filepath.Dir(b))
}

// resolve returns the absolute path that path leads to. Unlike
// [filepath.EvalSymlinks], it follows links to what does not exist yet.
func resolve(path string) (string, error) {
	missing := ""
	for range maxLinks {
		existing, err := filepath.EvalSymlinks(path)
		if err == nil {
			return absolute(filepath.Join(existing, missing))
		}
		// Nothing is cleaned here, since ".." after a link leaves the link's target.
		path = strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator))
		dir, name := filepath.Split(path)
		target, err := os.Readlink(path)
		switch {
		case err != nil:
			path = cmp.Or(dir, ".")
			missing = filepath.Join(name, missing)
		case filepath.IsAbs(target):
			path = target
		default:
			path = dir + target
		}
	}
	return "", errors.New("too many links")
}

// absolute is [filepath.Abs] from the working folder itself, not from a link to it.
func absolute(path string) (string, error) {
	if filepath.IsAbs(path) {
		return path, nil
	}
	if runtime.GOOS == "windows" { // There a path may begin with a drive or a backslash and yet be relative.
		return filepath.Abs(path)
	}
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	here, err = filepath.EvalSymlinks(here)
	return filepath.Join(here, path), err
}
