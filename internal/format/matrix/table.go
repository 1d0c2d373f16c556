package matrix

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/sys/ram"
	"github.com/patchdict/patchdict/internal/warning"
)

// table gathers the rows of a CSV or TSV.
type table struct {
	separator rune
	columns   []column
	// above holds the rows before the first one of numbers, and first is that one.
	above []row
	first row
	// labels holds the first cell of each row of numbers.
	labels []string
	// leftOut holds the lines that are neither header nor numbers, and empty those that may yet prove to end the file.
	leftOut, empty []int
}

// column holds a value for each row, which is NaN where the cell is no number.
type column struct {
	name       string
	values     []float64
	hasNumbers bool
	// bad is the first cell that is no finite number, and point and comma are the first with that mark.
	bad, point, comma cell
	// hasFraction tells that some cell's mark cannot be one for thousands.
	hasFraction bool
}

// cell is a text with its place, counted from 1. The zero cell is none.
type cell struct {
	text         string
	line, column int
}

func (c cell) String() string {
	return fmt.Sprintf("%.40q at row %d, column %d", c.text, c.line, c.column)
}

var (
	// noChannel matches the names of columns that count, time or label the rows.
	noChannel = regexp.MustCompile(`(?i)^(unnamed: 0|index|id|time|timestamp|label|class|target)( ?[(\[].*|_m?s)?$`)
	totals    = regexp.MustCompile(`(?i)^((grand )?totals?|sum):?$`)
	thousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
)

// openTable reads all of a table. With [Rows] its header names the channels, and otherwise its first column may.
func openTable(file *io.SectionReader, o Orientation) (*array, error) {
	const bytesPerCharacter = 6 // The text is held, and its numbers twice.
	if err := ram.Check("the table", bytesPerCharacter*float64(file.Size())); err != nil {
		return nil, err
	}
	text, err := decodeText(file)
	if err != nil {
		return nil, err
	}
	separator, width := dialectOf(text)
	t := &table{separator: separator, columns: make([]column, width)}
	if err := eachRow(text, separator, math.MaxInt, t.add); err != nil {
		return nil, fmt.Errorf("it is no .npy or .mat, and as a table: %w", err)
	}
	if len(t.labels) == 0 {
		return nil, errors.New("it is no .npy or .mat, and as a table it has no row of numbers")
	}
	a := &array{kind: entries.Float64, end: func() error { return nil }}
	if err := t.takeHeader(a); err != nil {
		return nil, err
	}
	if err := t.takeColumns(a, o); err != nil {
		return nil, err
	}
	return a, t.checkMarks()
}

// add takes the next row.
func (t *table) add(r row) error {
	if len(r.cells) == 0 {
		if t.labels != nil {
			t.empty = append(t.empty, r.line)
		}
		return nil
	}
	fits := len(r.cells) == len(t.columns)
	_, leadsWithNumber := parseNumber(r.cells[0])
	isText := !leadsWithNumber && (!fits || r.numbers() == nil)
	isComment := strings.HasPrefix(r.cells[0], "# ") || !fits && strings.HasPrefix(r.cells[0], "#") // #N/A is none.
	switch {
	case t.labels == nil && (isText || len(t.columns) == 0):
		t.above = append(t.above, r)
		return nil
	case isText && isComment, !leadsWithNumber && totals.MatchString(r.cells[0]):
		t.leftOut = append(t.leftOut, r.line)
		return nil
	case len(r.cells) > len(t.columns):
		return fmt.Errorf("row %d has %d cells, and the others have %d", r.line, len(r.cells), len(t.columns))
	case t.labels == nil:
		t.first = r
	}
	t.leftOut, t.empty = append(t.leftOut, t.empty...), nil
	t.labels = append(t.labels, strings.Clone(plainName(r.cells[0])))
	for j, text := range append(r.cells, make([]string, len(t.columns)-len(r.cells))...) {
		t.columns[j].add(cell{text, r.line, j + 1})
	}
	return nil
}

func (c *column) add(next cell) {
	value, isNumber := parseNumber(next.text)
	c.values = append(c.values, value)
	c.hasNumbers = c.hasNumbers || isNumber
	switch {
	case value*0 != 0:
		c.bad = cmp.Or(c.bad, next)
		return
	case strings.Contains(next.text, "."):
		c.point = cmp.Or(c.point, next)
	case strings.Contains(next.text, ","):
		c.comma = cmp.Or(c.comma, next)
	default:
		return
	}
	c.hasFraction = c.hasFraction || !thousands.MatchString(next.text)
}

// takeHeader names the columns, if a row does, and says which rows are left out.
func (t *table) takeHeader(a *array) error {
	var header row
	for i, r := range t.above {
		isLast := i == len(t.above)-1
		_, leadsWithNumber := parseNumber(t.labels[0])
		if isLast && len(r.cells) == len(t.columns)-1 && len(r.cells) > 1 && (!leadsWithNumber || t.labels[0] == "1") {
			r.cells = slices.Insert(r.cells, 0, "") // R's write.table has no cell above the row names.
		}
		isComment := strings.HasPrefix(r.cells[0], "# ")
		switch {
		case header.cells == nil && len(r.cells) == len(t.columns) && (isLast || !isComment):
			header = r
			header.cells[0] = strings.TrimPrefix(r.cells[0], "# ") // So numpy.savetxt writes a header.
		case header.cells == nil && isLast && !isComment && len(r.cells) > 1 && r.numbers() == nil && t.separator != ' ':
			return fmt.Errorf("row %d has %d names, and the rows below have %d cells", r.line, len(r.cells), len(t.columns))
		default:
			t.leftOut = append(t.leftOut, r.line)
		}
	}
	if header.cells == nil && t.firstRowIsHeader() {
		header, t.labels = t.first, t.labels[1:]
		a.warn(warning.GuessedHeader, "the numbers of row %d were taken for the columns' names", header.line)
		for j := range t.columns {
			c := &t.columns[j]
			c.values = c.values[1:]
		}
	}
	for j, name := range header.cells {
		t.columns[j].name = plainName(name)
	}
	if t.leftOut != nil {
		slices.Sort(t.leftOut)
		lines := strings.Fields(strings.Trim(fmt.Sprint(t.leftOut), "[]"))
		a.warn(warning.RowsLeftOut, "left out as a title, a comment, a total or empty: %s %s",
			warning.Form(len(lines), "row", "rows"), warning.SomeOf(lines))
	}
	return nil
}

// firstRowIsHeader reports whether the first row of numbers names the columns, as pandas does by
// default. It then has an empty corner, or climbs in even steps as the next row does not.
func (t *table) firstRowIsHeader() bool {
	if len(t.labels) < 2 || len(t.first.cells) != len(t.columns) {
		return false
	}
	var next []float64
	for _, c := range t.columns {
		if c.hasNumbers {
			next = append(next, c.values[1])
		}
	}
	const rounding = 0.01
	first := t.first.numbers()
	return t.labels[0] == "" && t.labels[1] == "0" ||
		climbs(first, rounding) && !climbs(next, rounding) && (first[0] == math.Round(first[0]) || len(first) > 5)
}

// climbs reports whether at least three values rise along a line, to within that share of a step.
func climbs(values []float64, tolerance float64) bool {
	if len(values) < 3 {
		return false
	}
	step := (values[len(values)-1] - values[0]) / float64(len(values)-1)
	for i, v := range values {
		if !(math.Abs(v-values[0]-float64(i)*step) < tolerance*step) {
			return false
		}
	}
	return true
}

// takeColumns gives a the columns that are data, and leaves only those in t.
func (t *table) takeColumns(a *array, o Orientation) error {
	const fewestTicks, jitter = 8, 0.5 // Fewer values climb evenly by chance, and rounded times jitter.
	hasHeader := slices.ContainsFunc(t.columns, func(c column) bool { return c.name != "" })
	var kept []column
	var leftOut []string
	for j, c := range t.columns {
		isClock := kept == nil && len(c.values) >= fewestTicks && climbs(c.values, jitter)
		switch {
		case !c.hasNumbers, isClock, j == 0 && hasHeader && c.name == "", noChannel.MatchString(c.name):
			leftOut = append(leftOut, strings.TrimSuffix(fmt.Sprintf("%d %.40q", j+1, c.name), ` ""`))
		case c.bad != cell{}:
			return fmt.Errorf("%v is no plain, finite number", c.bad)
		default:
			kept = append(kept, c)
			if hasHeader && o == Rows {
				a.channels = append(a.channels, c.name)
			}
		}
	}
	if kept == nil {
		return errors.New("every column of the table is text, an index or a time")
	}
	if o == Columns && !t.columns[0].hasNumbers && t.labels[0] != "" {
		a.channels, leftOut = t.labels, leftOut[1:]
	}
	if len(leftOut) > 0 {
		a.warn(warning.ColumnsLeftOut, "left out as text, an index, a time or a label: %s %s",
			warning.Form(len(leftOut), "column", "columns"), strings.Join(leftOut, ", "))
	}
	if !hasHeader && !t.columns[0].hasNumbers && o == Rows {
		a.warn(warning.GuessedHeader, "row %d was taken for data, not for the columns' names", t.first.line)
	}
	if strings.ContainsRune(strings.Join(a.channels, ""), '\uFFFD') {
		a.warn(warning.NotCarried, "some letters of the names are lost, since the file is not in UTF-8")
	}
	t.columns, a.shape, a.fortran = kept, []int{len(t.labels), len(kept)}, true
	a.values = make([]float64, 0, len(t.labels)*len(kept))
	for _, c := range kept {
		a.values = append(a.values, c.values...)
	}
	return nil
}

// checkMarks refuses numbers in which a point or a comma may mark thousands. The decimal mark that
// goes with semicolons is the comma, and with any other separator the point.
func (t *table) checkMarks() error {
	const remedy = "save the numbers with one decimal mark, and none for thousands"
	var point, comma cell
	hasFraction := false
	for _, c := range t.columns {
		point, comma, hasFraction = cmp.Or(point, c.point), cmp.Or(comma, c.comma), hasFraction || c.hasFraction
	}
	unusual := comma
	if t.separator == ';' {
		unusual = point
	}
	switch {
	case point != cell{} && comma != cell{}:
		return fmt.Errorf("%v has a point, and %v a comma; %s", point, comma, remedy)
	case unusual != cell{} && !hasFraction:
		return fmt.Errorf("%v may be a fraction or thousands; %s", unusual, remedy)
	}
	return nil
}
