package warning

import (
	"fmt"
	"strings"
	"testing"
)

func TestWordsAgreeWithTheirCounts(t *testing.T) {
	for want, w := range map[string]fmt.Stringer{
		"has 1 atom instead":    LowRank{Rank: 1, Dimension: 4},
		"has 2 atoms instead":   LowRank{Rank: 2, Dimension: 4},
		"is only 1 signal of":   FewSignals{Count: 1, Samples: 4},
		"1 of the 3 images was": SomeScaled{Count: 1, Total: 3, Side: 8},
		"after 1 iteration:":    Unsettled{Iterations: 1},
		"1 distinct minimum gave 1 independent atom, fewer than 2; the other 1 was": FewMinima{1, 1, 2},
	} {
		if !strings.Contains(w.String(), want) {
			t.Errorf("%q lacks %q", w, want)
		}
	}
}
