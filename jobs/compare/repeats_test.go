package compare

import (
	"testing"

	"github.com/patchdict/patchdict/jobs"
)

func TestRepeatedPhotos(t *testing.T) {
	entry := func(name string, fingerprints ...string) jobs.Entry {
		return jobs.Entry{Summary: jobs.Summary{Image: name, Fingerprints: fingerprints}}
	}
	for _, c := range []struct {
		a, b     jobs.Entry
		warnings int
	}{
		{entry("a", "1"), entry("b", "1"), 1},
		{entry("a", "1"), entry("a", "2"), 0},
		{entry("a"), entry("a"), 1},
		{entry("a", "1"), entry("a"), 1},
		{entry("a"), entry("a", "1"), 1},
		{entry("a", ""), entry("b", ""), 0},
	} {
		if got := repeatedPhotos([]jobs.Entry{c.a, c.b}); len(got) != c.warnings {
			t.Errorf("%s %q and %s %q: got %q", c.a.Image, c.a.Fingerprints, c.b.Image, c.b.Fingerprints, got)
		}
	}
}
