package photo

import (
	"slices"
	"testing"
)

func TestShareIsEqualAsFarAsImagesAllow(t *testing.T) {
	for _, c := range []struct{ counts, want []int }{
		{[]int{10, 20}, []int{10, 20}},
		{[]int{100000, 10, 500}, []int{45, 10, 45}},
	} {
		if got := share(c.counts, 100, 1); !slices.Equal(got, c.want) {
			t.Errorf("%v: got %v, want %v", c.counts, got, c.want)
		}
	}
	got := share(slices.Repeat([]int{500}, 300), 100, 1)
	if sum(got) != 100 || slices.Max(got) != 1 || sum(got[:150]) < 30 || sum(got[150:]) < 30 {
		t.Errorf("more images than blocks: got %v", got)
	}
}
