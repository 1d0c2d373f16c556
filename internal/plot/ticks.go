package plot

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
)

// RoundTicks marks multiples of 1, 2 or 5 times a power of ten, and so zero,
// which gonum's default may pass over.
type RoundTicks struct{}

func (RoundTicks) Ticks(low, high float64) (ticks []plot.Tick) {
	const most = 7
	step := math.Pow(10, math.Floor(math.Log10((high-low)/most)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > most {
			step *= factor
		}
	}
	for k := math.Ceil(low / step); k*step <= high+step/1e6; k++ {
		ticks = append(ticks, plot.Tick{Value: k * step, Label: Number(k * step)})
	}
	return ticks
}

// Number writes v briefly: −0.5, 20k, 1.5M.
func Number(v float64) string {
	suffix := ""
	switch size := math.Abs(v); {
	case size == 0:
		return "0"
	case size >= 1e6:
		v, suffix = v/1e6, "M"
	case size >= 1e3:
		v, suffix = v/1e3, "k"
	}
	return strings.Replace(strconv.FormatFloat(v, 'g', 6, 64), "-", "−", 1) + suffix
}

// decadeTicks marks the powers of ten from 1 on, on an axis of logarithms.
type decadeTicks struct{}

func (decadeTicks) Ticks(_, high float64) (ticks []plot.Tick) {
	for power := 0.0; power <= high; power++ {
		ticks = append(ticks, plot.Tick{Value: power, Label: Number(math.Pow(10, power))})
	}
	return ticks
}
