package recovery

import (
	"testing"

	"github.com/patchdict/patchdict/learn/sphere"
)

func TestRecoversAtPowerTwoAndNotAtAHalf(t *testing.T) {
	e := Experiment{N: []int{30}, Theta: []float64{0.3}, Power: []float64{0.5, 2}, Instances: 2,
		Solver: sphere.Momentum{}, Tolerance: 1e-3, Seed: 1}
	if testing.Short() {
		e.N = []int{12}
	}
	for _, orthogonal := range []bool{false, true} {
		e.Orthogonal = orthogonal
		var calls int
		err := e.Run(t.Context(), nil, func(cells []Cell) error {
			calls++
			if c := cells[len(cells)-1]; c.Recovered != (len(cells)-1)*e.Instances {
				t.Errorf("orthogonal %t: %+v", e.Orthogonal, c)
			}
			return nil
		})
		if err != nil || calls != 2 {
			t.Errorf("%d cells, %v", calls, err)
		}
	}
}
