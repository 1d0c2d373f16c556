package compare

import (
	"strings"
	"testing"
)

// A claim about several pairs is as strong as its weakest pair, so that is the p to quote.
func TestTheVerdictQuotesThePThatBoundsItsClaim(t *testing.T) {
	for want, p := range map[string][3]float64{
		"largest p = 0.03)": {0.002, 0.03, 0.01},
		"largest p = 0.04)": {0.04, 0.001, 0.6},
		"least p = 0.07)":   {0.5, 0.07, 0.9},
	} {
		c := ranked([]float64{1, 2, 3}, make([]float64, 3), []string{"a", "b", "c"})
		c.Pairs = []Pair{
			{First: "a", Second: "b", P: p[0]}, {First: "a", Second: "c", P: p[1]}, {First: "b", Second: "c", P: p[2]},
		}
		if got := c.verdict(); !strings.Contains(got, want) {
			t.Errorf("with p = %v the verdict is %q", p, got)
		}
	}
}
