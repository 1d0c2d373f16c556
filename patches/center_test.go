package patches

import (
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestCenterLeavesAnEmptyMatrixEmpty(t *testing.T) {
	if got := Center(new(mat.Dense)); !got.IsEmpty() {
		t.Errorf("got %v", got)
	}
}
