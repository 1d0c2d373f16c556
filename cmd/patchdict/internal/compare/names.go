package compare

import (
	"path/filepath"
	"strings"
)

// name makes the entries' Image unique, and labels each with the shortest end
// of that path which no other has.
func name(entries []Entry) {
	uses := map[string]int{}
	for _, e := range entries {
		uses[e.Image]++
	}
	for i, e := range entries {
		if uses[e.Image] > 1 {
			entries[i].Image = e.Source
		}
	}
	ends := func(e Entry) (ends []string) {
		parts := strings.Split(filepath.ToSlash(filepath.Clean(e.Image)), "/")
		for from := len(parts) - 1; from >= 0; from-- {
			ends = append(ends, strings.Join(parts[from:], "/"))
		}
		return ends
	}
	clear(uses)
	for _, e := range entries {
		for _, end := range ends(e) {
			uses[end]++
		}
	}
	for i, e := range entries {
		for _, end := range ends(e) {
			entries[i].Label = end
			if uses[end] == 1 {
				break
			}
		}
	}
}
