package matrix

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
)

// opening holds the first rows of a table, which tell where its data begin.
type opening struct {
	separator rune
	width     int
	// above holds the rows before the first one with numbers, first is that one, and below holds some that follow.
	above, below []row
	first        row
}

// word matches a cell that may be a name, and missing one that stands for a missing number.
var (
	word    = regexp.MustCompile(`^[#\s]*\pL`)
	missing = regexp.MustCompile(`(?i)^(#.*!|#?n/?a|null|none)$`)
)

func readOpening(text []byte, separator rune, width int) (o opening, err error) {
	const sampled = 2000
	o.separator, o.width = separator, width
	err = eachSampledRow(text, separator, sampled, func(r row) error {
		switch {
		case len(r.cells) == 0:
		case o.first.cells == nil && (r.isText(width) || width == 0):
			o.above = append(o.above, r)
		case o.first.cells == nil:
			o.first = r
		case len(r.cells) == width && !totals.MatchString(r.cells[0]):
			o.below = append(o.below, r)
		}
		return nil
	})
	if err == nil && o.first.cells == nil {
		err = errors.New("it has no row of numbers")
	}
	return o, err
}

// header returns the row that names the columns, with at least a cell for each, or a zero row if there is none.
func (o opening) header(expect Expect) (row, error) {
	if expect.Header != nil && !*expect.Header {
		return row{}, nil
	}
	for i, r := range o.above {
		isLast, isComment := i == len(o.above)-1, strings.HasPrefix(r.cells[0], "# ")
		switch {
		case len(r.cells) == o.width && (isLast || !isComment):
			r.cells[0] = strings.TrimPrefix(r.cells[0], "# ") // So numpy.savetxt writes a header.
			return r, nil
		case !isLast || isComment || len(r.cells) == 1:
		case len(r.cells) > o.width && len(r.cells) <= o.first.stored: // The last columns are empty.
			return r, nil
		case o.lacksCorner(r):
			return r.withCorner(), nil
		case r.numbers() == nil && o.separator != ' ' && expect.Header == nil:
			return row{}, fmt.Errorf("row %d has %d names, and the rows below have %d cells; "+
				"--header=false reads them without names", r.line, len(r.cells), o.width)
		}
	}
	first := o.first
	switch {
	case o.lacksCorner(first) && (expect.Header != nil || areDistinct(first.numbers()) && writtenWhole(first)):
		return first.withCorner(), nil
	case len(first.cells) != o.width && expect.Header != nil:
		return row{}, fmt.Errorf("--header: row %d has %d cells, and the others have %d",
			first.line, len(first.cells), o.width)
	case len(first.cells) != o.width:
		return row{}, nil
	case expect.Header != nil, first.holds(expect.Channels), first.cells[0] == "" && o.hasRowNames():
		return first, nil
	}
	switch found, words := o.roleOfFirst(), o.wordsOverNumbers(); {
	case found == isNoChannel, found == isInDoubt && words > 0, 2*words > o.width:
		return first, nil
	case found == isInDoubt:
		return row{}, fmt.Errorf("row %d may be the columns' names, or it may be data; give --header or --header=false",
			first.line)
	}
	return row{}, nil
}

// lacksCorner reports whether r has no cell above the rows' names, as R's write.table has it.
func (o opening) lacksCorner(r row) bool {
	return len(r.cells) == o.width-1 && o.hasRowNames() && r.stored < o.below[0].stored
}

func (r row) withCorner() row { return row{line: r.line, cells: append([]string{""}, r.cells...)} }

// holds reports whether there are names, and r has them all.
func (r row) holds(names []string) bool {
	return names != nil && !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(r.cells, name) })
}

// hasRowNames reports whether the first column is text, or has numbers that do not repeat and are whole or rise.
func (o opening) hasRowNames() bool {
	values := o.numbersBelow(0)
	_, falls := countSteps(values)
	return o.below != nil && areDistinct(values) && (allWhole(values) || falls == 0 && len(values) >= fewestTicks)
}

// numbersBelow returns the finite numbers in column j, after the first row.
func (o opening) numbersBelow(j int) (values []float64) {
	for _, r := range o.below {
		if value, _ := parseNumber(r.cells[j]); value*0 == 0 {
			values = append(values, value)
		}
	}
	return values
}

// wordsOverNumbers counts the cells of the first row that are words, though their columns hold numbers.
func (o opening) wordsOverNumbers() (count int) {
	for j, text := range o.first.cells {
		_, isNumber := parseNumber(text)
		if !isNumber && word.MatchString(text) && !missing.MatchString(text) && o.numbersBelow(j) != nil {
			count++
		}
	}
	return count
}

// writtenWhole reports whether no number of r has a decimal mark or an exponent.
func writtenWhole(r row) bool {
	return !slices.ContainsFunc(r.cells, func(text string) bool {
		_, isNumber := parseNumber(text)
		return isNumber && strings.ContainsAny(text, ".,eE")
	})
}

// roleOfFirst holds the numbers of the first row against their columns. It returns isNoChannel for names.
func (o opening) roleOfFirst() role {
	const rare, near = 1e-3, 0.02
	var numbers []float64
	chanceOfWhole, outside, continued := 1.0, len(o.below) >= fewestTicks, true
	for j, text := range o.first.cells {
		value, _ := parseNumber(text)
		column := o.numbersBelow(j)
		if value*0 != 0 || column == nil {
			continue
		}
		numbers = append(numbers, value)
		low, high := floats.Min(column), floats.Max(column)
		chanceOfWhole *= float64(floats.Count(isWhole, column)+1) / float64(len(column)+1)
		outside = outside && math.Max(low-value, value-high) > high-low
		continued = continued && math.Abs(column[0]-value) < near*(high-low)
	}
	if numbers == nil || !areDistinct(numbers) {
		return isChannel
	}
	ordered, whole := isOrdered(numbers), writtenWhole(o.first)
	oddlyWhole := whole && chanceOfWhole < rare
	// The row may count the columns from 0 or 1, or be an axis such as wavelengths, which the next row is not.
	counts := whole && len(numbers) > 1 && slices.IsSorted(numbers) && (numbers[0] == 0 || numbers[0] == 1) &&
		numbers[len(numbers)-1]-numbers[0] == float64(len(numbers)-1)
	unlikeNext := len(numbers) < 3 || !isOrdered(o.below[0].numbers())
	isAxis := ordered && unlikeNext && len(numbers) >= fewestTicks && keepsPace(numbers)
	switch {
	case isAxis, ordered && whole && outside && (oddlyWhole || len(numbers) > 2):
		return isNoChannel
	case oddlyWhole && counts && numbers[0] == 0 && !continued: // So pandas names columns.
		return isNoChannel
	case oddlyWhole, outside && (ordered && len(numbers) > 2 || whole), counts && unlikeNext:
		return isInDoubt
	}
	return isChannel
}

// isOrdered reports whether values rise at every step, or fall at every step.
func isOrdered(values []float64) bool {
	rises, falls := countSteps(values)
	return max(rises, falls) == len(values)-1
}
