package prune_test

import (
	"fmt"

	"github.com/patchdict/patchdict/prune"
)

func Example() {
	span := prune.NewSpan(3)
	for _, q := range [][]float64{{1, 0, 0}, {-1, 0, 0}, {0.6, 0.8, 0}, {0.28, 0.96, 0}} {
		fmt.Println(q, span.Offer(q, 0.95))
	}
	fmt.Println(span.Missing(), "missing")
	// Output:
	// [1 0 0] true
	// [-1 0 0] false
	// [0.6 0.8 0] false
	// [0.28 0.96 0] true
	// 1 missing
}
