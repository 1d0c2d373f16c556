package input

import (
	"path/filepath"
	"strings"
)

// ShortestEnds returns, for each path, its shortest end that no other path has.
func ShortestEnds(paths []string) []string {
	uses := map[string]int{}
	for _, path := range paths {
		for _, end := range ends(path) {
			uses[end]++
		}
	}
	shortest := make([]string, len(paths))
	for i, path := range paths {
		for _, end := range ends(path) {
			shortest[i] = end
			if uses[end] == 1 {
				break
			}
		}
	}
	return shortest
}

// ends returns "c", "b/c" and "a/b/c" for the path a/b/c.
func ends(path string) (ends []string) {
	parts := strings.Split(filepath.ToSlash(filepath.Clean(path)), "/")
	for from := len(parts) - 1; from >= 0; from-- {
		ends = append(ends, strings.Join(parts[from:], "/"))
	}
	return ends
}
