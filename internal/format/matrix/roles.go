package matrix

import (
	"math"
	"regexp"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// role is what a column of numbers holds.
type role int

const (
	isChannel role = iota
	// isNoChannel is the role of a clock, an index or a label.
	isNoChannel
	// isInDoubt says that the values would fit both.
	isInDoubt
)

// fewestTicks is the number of values that seldom rise by chance.
const fewestTicks = 8

// A name only adds to what the values show. One with a unit is a measurement's, or a time's.
var (
	timeName  = regexp.MustCompile(`(?i)^(time|timestamp|date|datetime)( ?[(\[].*|_m?s)?$`)
	countName = regexp.MustCompile(`(?i)^(index|id)$`)
	labelName = regexp.MustCompile(`(?i)^(label|class|target)$`)
)

// roleOf judges column j of a table whose rows are signals.
func roleOf(columns []namedColumn, j int) role {
	c := columns[j]
	rises, falls := countSteps(c.values)
	mostlyRises := rises > 0 && falls <= rises/10 // A clock may start again with each trial.
	switch {
	case isCorner(columns, j) && (allWhole(c.values) || falls == 0):
		return isNoChannel
	case isCorner(columns, j):
		return isInDoubt
	case timeName.MatchString(c.name) && (mostlyRises || rises == 0):
		return isNoChannel
	case labelName.MatchString(c.name) && hasFewWholeValues(c.values):
		return isNoChannel
	case countName.MatchString(c.name) && allWhole(c.values):
		return roleOfCount(columns, j)
	}
	return roleByPace(c.values)
}

// isCorner reports whether column j is the first, and alone in having no name. pandas calls that "Unnamed: 0".
func isCorner(columns []namedColumn, j int) bool {
	isNameless := columns[0].name == "" || columns[0].name == "Unnamed: 0"
	return j == 0 && isNameless && len(columns) > 1 && columns[1].name != ""
}

// roleOfCount judges a column of whole numbers that is named like an index.
func roleOfCount(columns []namedColumn, j int) role {
	values := columns[j].values
	if rises, _ := countSteps(values); rises == len(values)-1 {
		return isNoChannel
	}
	alike := 0
	for _, other := range columns {
		if hasFewWholeValues(other.values) {
			alike++
		}
	}
	switch hasFew := hasFewWholeValues(values); {
	case hasFew && 2*(alike-1) < len(columns)-1:
		return isNoChannel
	case hasFew, len(values) >= fewestTicks && areDistinct(values): // It may be a coarse channel, or shuffled.
		return isInDoubt
	}
	return roleByPace(values)
}

// roleByPace takes for a clock what never falls and keeps its pace. What does only one of these may be a clock that
// is irregular, starts again or runs backwards, but also a running total or a sawtooth.
func roleByPace(values []float64) role {
	rises, falls := countSteps(values)
	switch oneWay := min(rises, falls) <= max(rises, falls)/10; {
	case max(rises, falls) < fewestTicks-1 || !oneWay:
		return isChannel
	case falls == 0 && keepsPace(values):
		return isNoChannel
	case falls == 0 || keepsPace(values):
		return isInDoubt
	}
	return isChannel
}

// keepsPace reports whether values move as fast in each quarter of their steps as in all, apart from a few skips.
// A value may stand for several rows, as a rounded time does.
func keepsPace(values []float64) bool {
	const quarters, longestStep, mostSkips, tolerance, mostJitter = 4, 2.5, 0.15, 0.1, 0.5
	var paces []float64
	since := 0
	for i, v := range values {
		if v != values[since] {
			paces = append(paces, (v-values[since])/float64(i-since))
			since = i
		}
	}
	if len(paces) < quarters {
		return false
	}
	sorted := slices.Clone(paces)
	slices.Sort(sorted)
	usual := sorted[len(sorted)/2]
	// A step of two is common where times are rounded to a little less than their distance.
	paces = slices.DeleteFunc(paces, func(pace float64) bool { return !(0 < pace/usual && pace/usual < longestStep) })
	if len(paces) < quarters || float64(len(paces)) < (1-mostSkips)*float64(len(sorted)) {
		return false
	}
	mean, jitter := stat.MeanStdDev(paces, nil)
	for k := range quarters {
		part := paces[k*len(paces)/quarters : (k+1)*len(paces)/quarters]
		if !(math.Abs(stat.Mean(part, nil)/mean-1) < tolerance) {
			return false
		}
	}
	return jitter < mostJitter*math.Abs(mean)
}

// countSteps returns how often values rise from one to the next, and how often they fall.
func countSteps(values []float64) (rises, falls int) {
	for i := 1; i < len(values); i++ {
		if values[i] > values[i-1] {
			rises++
		} else if values[i] < values[i-1] {
			falls++
		}
	}
	return rises, falls
}

func isWhole(v float64) bool { return v == math.Round(v) }

func allWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return !isWhole(v) })
}

func areDistinct(values []float64) bool {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	return len(slices.Compact(sorted)) == len(values)
}

// hasFewWholeValues reports whether values are whole, take at most 100 levels, and take them twice on average.
func hasFewWholeValues(values []float64) bool {
	const mostLevels = 100
	levels := map[float64]bool{}
	for _, v := range values {
		levels[v] = true
		if !isWhole(v) || len(levels) > min(mostLevels, len(values)/2) {
			return false
		}
	}
	return true
}
