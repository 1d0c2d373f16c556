package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
)

// repeatedPhotos warns of photos that are ranked more than once. They are known
// by their fingerprints, or by their names where a result has none.
func repeatedPhotos(entries []jobs.Entry) []jobs.Warning {
	byContent := map[string]*jobs.Entry{}
	byName := map[string]*jobs.Entry{}
	byNameAlone := map[string]*jobs.Entry{} // These have no fingerprints.
	var repeats []string
	for i := range entries {
		e := &entries[i]
		var first *jobs.Entry
		if len(e.Fingerprints) == 0 || slices.Contains(e.Fingerprints, "") {
			first = byName[e.Image]
			byNameAlone[e.Image] = e
		} else {
			content := strings.Join(slices.Sorted(slices.Values(e.Fingerprints)), " ")
			first = cmp.Or(byContent[content], byNameAlone[e.Image])
			byContent[content] = e
		}
		byName[e.Image] = e
		if first != nil {
			repeats = append(repeats, fmt.Sprintf("%s (as %s and %s)", first.Image, first.Source, e.Source))
		}
	}
	if len(repeats) == 0 {
		return nil
	}
	return []jobs.Warning{
		warning.New(warning.RepeatedPhoto, "the same photo is ranked more than once: %s", warning.SomeOf(repeats)),
	}
}
