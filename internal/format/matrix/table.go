package matrix

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/sys/ram"
	"github.com/patchdict/patchdict/internal/warning"
)

// table gathers the rows of a CSV or TSV.
type table struct {
	separator rune
	columns   []column
	// header is zero if there is none, and firstLine is where the rows with numbers begin.
	header    row
	firstLine int
	// rows counts those of data. filled is the number of columns for which each of them had a cell.
	rows, filled int
	// labels holds the first cell of each row of data, if keepsLabels asks for it.
	labels      []string
	keepsLabels bool
	// leftOut holds the lines that are neither header nor data. The last empty of them may yet prove to end the file.
	leftOut []int
	empty   int
}

// column holds a value for each row, until a cell is bad.
type column struct {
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
	totals    = regexp.MustCompile(`(?i)^((grand )?totals?|sum):?$`)
	thousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
)

// openTable reads all of a table. With [Rows] its header names the channels, and otherwise its first column may.
func openTable(file *io.SectionReader, o Orientation, expect Expect) (*array, error) {
	const bytesPerCharacter = 3 // The text is held, and may grow as it is decoded.
	if err := ram.Check("the table", bytesPerCharacter*float64(file.Size())); err != nil {
		return nil, err
	}
	text, err := decodeText(file)
	if err != nil {
		return nil, err
	}
	t, err := readTable(text, o, expect)
	if err != nil {
		return nil, err
	}
	a := &array{kind: entries.Float64, end: func() error { return nil }}
	if len(t.leftOut) > 0 {
		lines := make([]string, len(t.leftOut))
		for i, line := range t.leftOut {
			lines[i] = strconv.Itoa(line)
		}
		a.warn(warning.RowsLeftOut, "left out as a title, a comment, a total or empty: %s %s",
			warning.Form(len(lines), "row", "rows"), warning.SomeOf(lines))
	}
	columns := t.namedColumns()
	var rowNames []string
	if o == Columns && columns[0].isText && t.labels[0] != "" {
		rowNames = t.labels
	}
	used, err := a.takeColumns(columns, rowNames, o, expect)
	if err != nil {
		return nil, err
	}
	if strings.ContainsRune(strings.Join(a.channels, ""), '\uFFFD') {
		a.warn(warning.NotCarried, "some letters of the names are lost, since the file is not in UTF-8")
	}
	return a, t.checkMarks(used)
}

// readTable returns a table that has at least one row of data.
func readTable(text []byte, o Orientation, expect Expect) (*table, error) {
	const noTable = "it is no .npy or .mat, and as a table: %w"
	lines, cells, widest := measureText(text)
	// A number is held in its column, in the array, and once more for the rules or a transpose.
	const perCell, perLine, perColumn = 24, 64, 600
	need := len(text) + perCell*cells + perLine*lines + perColumn*widest
	if err := ram.Check("the table", float64(need)); err != nil {
		return nil, err
	}
	separator, width := dialectOf(text)
	start, err := readOpening(text, separator, width)
	if err != nil {
		return nil, fmt.Errorf(noTable, err)
	}
	t := &table{separator: separator, columns: make([]column, width), firstLine: start.first.line, filled: width,
		keepsLabels: o == Columns}
	if t.header, err = start.header(expect); err != nil {
		return nil, err
	}
	for j := range t.columns {
		t.columns[j].values = make([]float64, 0, min(lines, cells/width))
	}
	if err := eachRow(text, separator, t.add); err != nil {
		return nil, fmt.Errorf(noTable, err)
	}
	if t.rows == 0 {
		return nil, fmt.Errorf("the table has no row of numbers below its header in row %d", t.header.line)
	}
	t.leftOut = t.leftOut[:len(t.leftOut)-t.empty]
	return t, nil
}

// measureText counts the lines, and returns bounds on the cells of all and of the widest, whatever the separator.
func measureText(text []byte) (lines, cells, widest int) {
	for line := range bytes.Lines(text) {
		most := 0
		for i := range len(separators) {
			most = max(most, bytes.Count(line, []byte{separators[i]}))
		}
		most = min(most, len(line)-bytes.Count(line, []byte(" "))) // Padding makes no cells.
		lines, cells, widest = lines+1, cells+most+1, max(widest, most+1)
	}
	return lines, cells, widest
}

// add takes the next row.
func (t *table) add(r row) error {
	width := len(t.columns)
	switch {
	case r.line == t.header.line, len(r.cells) == 0 && t.rows == 0:
		return nil
	case len(r.cells) == 0:
		t.leftOut, t.empty = append(t.leftOut, r.line), t.empty+1
		return nil
	case r.line < t.firstLine, r.isComment(width), totals.MatchString(r.cells[0]):
		t.leftOut, t.empty = append(t.leftOut, r.line), 0
		return nil
	case len(r.cells) > width:
		return fmt.Errorf("row %d has %d cells, and the others have %d", r.line, len(r.cells), width)
	}
	t.rows, t.empty = t.rows+1, 0
	if t.keepsLabels && !t.columns[0].hasNumbers {
		t.labels = append(t.labels, strings.Clone(plainName(r.cells[0])))
	}
	for j, text := range r.cells {
		t.columns[j].add(cell{text, r.line, j + 1})
	}
	for ; t.filled > len(r.cells); t.filled-- {
		t.columns[t.filled-1].add(cell{"", r.line, t.filled})
	}
	return nil
}

func (c *column) add(next cell) {
	value, isNumber := parseNumber(next.text)
	c.hasNumbers = c.hasNumbers || isNumber
	if value*0 != 0 || c.bad.line != 0 {
		c.bad, c.values = cmp.Or(c.bad, next), nil
		return
	}
	c.values = append(c.values, value)
	switch {
	case strings.Contains(next.text, "."):
		c.point = cmp.Or(c.point, next)
	case strings.Contains(next.text, ","):
		c.comma = cmp.Or(c.comma, next)
	default:
		return
	}
	c.hasFraction = c.hasFraction || !thousands.MatchString(next.text)
}

// namedColumns returns all columns, with the names that the header gives them.
func (t *table) namedColumns() []namedColumn {
	named := make([]namedColumn, len(t.columns))
	for j, c := range t.columns {
		named[j] = namedColumn{place: j + 1, values: c.values, isText: !c.hasNumbers}
		if t.header.cells != nil {
			named[j].name = plainName(t.header.cells[j])
		}
		if c.bad.line == t.firstLine && t.header.cells == nil {
			named[j].fault = fmt.Errorf("%v is no plain, finite number; --header takes that row for names", c.bad)
		} else if c.bad.line != 0 {
			named[j].fault = fmt.Errorf("%v is no plain, finite number", c.bad)
		}
	}
	return named
}

// checkMarks refuses numbers in which a point or a comma may mark thousands. The decimal mark that
// goes with semicolons is the comma, and with any other separator the point.
func (t *table) checkMarks(used []namedColumn) error {
	const remedy = "save the numbers with one decimal mark, and none for thousands"
	var point, comma cell
	hasFraction := false
	for _, named := range used {
		c := t.columns[named.place-1]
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
