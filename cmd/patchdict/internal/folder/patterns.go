package folder

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/patchdict/patchdict/internal/input"
)

// ExpandPatterns replaces each pattern among inputs by its matches, which the shells of
// Windows leave to the program. The very name of a file is no pattern.
func ExpandPatterns(inputs []string) (names []string, err error) {
	for _, name := range inputs {
		pattern := input.Path(name)
		if !isPattern(pattern) || strings.HasPrefix(name, input.SamplePrefix) {
			names = append(names, name)
			continue
		}
		paths := matches(filepath.Clean(pattern))
		if len(paths) == 0 {
			return nil, fmt.Errorf("%s: no file has this name, and none matches it as a pattern", name)
		}
		variable := strings.TrimPrefix(name, pattern)
		for _, path := range paths {
			names = append(names, path+variable)
		}
	}
	return names, nil
}

func isPattern(path string) bool {
	return strings.ContainsAny(path[len(filepath.VolumeName(path)):], "*?[") && !exists(path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// matches returns the paths that fit a clean pattern, in the order of their names. Unlike
// [filepath.Glob], it takes a folder such as "scans [2024]" by its name, and passes over hidden files.
func matches(pattern string) (paths []string) {
	if exists(pattern) {
		return []string{pattern}
	}
	if !isPattern(pattern) {
		return nil
	}
	last := filepath.Base(pattern)
	for _, dir := range matches(filepath.Dir(pattern)) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if fits(last, entry.Name()) {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return paths
}

// fits reports whether one part of a pattern stands for a name.
func fits(pattern, name string) bool {
	if runtime.GOOS == "windows" {
		pattern, name = strings.ToLower(pattern), strings.ToLower(name)
	}
	if strings.HasPrefix(name, ".") && !strings.HasPrefix(pattern, ".") {
		return false
	}
	matched, _ := filepath.Match(pattern, name) // A malformed pattern matches nothing.
	return matched || pattern == name
}
