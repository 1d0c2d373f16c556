package report

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/patchdict/patchdict"
)

// outlier is an image that lies far from the others of its group, or of the whole set if there are no groups.
type outlier struct {
	// Row is its index in the ranking.
	Row int
	// Score is the one in which it lies farthest out, with its Value and the Median of the group.
	Score         patchdict.Criterion
	Value, Median float64
	// distance is the one from the median, in standard deviations.
	distance float64
	// inRanking says that it lies far out in the score that ranks, too.
	inRanking bool
}

const (
	// outlierDistance is in standard deviations. One value in 16,000 of a normal distribution lies farther out.
	outlierDistance = 4
	// fewestForOutliers is the size from which a group has a spread to judge by.
	fewestForOutliers = 10
	// mostOutliers is the number that a plot has room to name.
	mostOutliers = 8
)

// outliers returns the farthest outliers in the scores that are plotted, the farthest first, and the number of all.
func (c *Comparison) outliers() (farthest []outlier, count int) {
	rowsOf := map[string][]int{}
	for row, i := range c.Ranking {
		group := *cmp.Or(c.Images[i].Group, new(""))
		rowsOf[group] = append(rowsOf[group], row)
	}
	found := map[int]outlier{}
	for _, score := range []patchdict.Criterion{c.By, patchdict.ByRobust, patchdict.ByAtoms} {
		for _, rows := range rowsOf {
			for _, o := range c.outliersAmong(rows, score) {
				earlier := found[o.Row]
				o.inRanking = score == c.By || earlier.inRanking
				if o.distance > earlier.distance {
					found[o.Row] = o
				}
			}
		}
	}
	for _, o := range found {
		farthest = append(farthest, o)
	}
	slices.SortFunc(farthest, func(a, b outlier) int { return cmp.Or(cmp.Compare(b.distance, a.distance), a.Row-b.Row) })
	return farthest[:min(len(farthest), mostOutliers)], len(farthest)
}

// outliersAmong judges rows of the ranking by one score. It takes the standard deviation from the median absolute
// deviation, which the outliers cannot move. The atoms needed count by their logarithm, as the plane draws them.
func (c *Comparison) outliersAmong(rows []int, score patchdict.Criterion) (outliers []outlier) {
	const deviationsInMAD = 1.4826 // This holds for a normal distribution.
	// Copies of one image have no spread, and what differs from them by a trifle is no outlier.
	leastSpread, onAxis := 0.01, func(v float64) float64 { return v }
	if score == patchdict.ByAtoms {
		leastSpread, onAxis = 0.03, math.Log
	}
	var scored []outlier
	var values, deviations []float64
	for _, row := range rows {
		if value := score.Of(&c.Images[c.Ranking[row]]); value != nil && *value > 0 {
			scored, values = append(scored, outlier{Row: row, Score: score, Value: *value}), append(values, *value)
		}
	}
	if len(scored) < fewestForOutliers {
		return nil
	}
	middle := median(values)
	for _, value := range values {
		deviations = append(deviations, math.Abs(onAxis(value)-onAxis(middle)))
	}
	spread := max(deviationsInMAD*median(deviations), leastSpread)
	for k, o := range scored {
		if o.Median, o.distance = middle, deviations[k]/spread; o.distance > outlierDistance {
			outliers = append(outliers, o)
		}
	}
	return outliers
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return stat.Mean(sorted[(len(sorted)-1)/2:len(sorted)/2+1], nil)
}
