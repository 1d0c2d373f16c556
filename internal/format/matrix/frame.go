package matrix

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/sys/ram"
)

// frameMagic begins the file in which the Python package hands over a data frame, without rounding or parsing its
// numbers. A line with the JSON of a [frameHeader] follows, and then a .npy with a row for each of the frame's columns.
// A cell that is no number is NaN.
const frameMagic = "\x93FRAME"

type frameHeader struct {
	// Names has the name of each column, and Labels the cells of the first one if that is text.
	Names  []string `json:"names"`
	Labels []string `json:"labels"`
}

// openFrame reads a data frame by the rules for a table.
func openFrame(file *io.SectionReader, o Orientation, expect Expect) (*array, error) {
	const copies = 3 // A number is held in its column, in the array, and once more for the rules or a transpose.
	if err := ram.Check("the table", copies*float64(file.Size())); err != nil {
		return nil, err
	}
	line, err := bufio.NewReader(file).ReadBytes('\n')
	if err != nil {
		return nil, err
	}
	var header frameHeader
	if err := json.Unmarshal(line[len(frameMagic):], &header); err != nil {
		return nil, err
	}
	start := int64(len(line))
	cells, err := openNumPy(io.NewSectionReader(file, start, file.Size()-start))
	if err != nil {
		return nil, err
	}
	if len(cells.shape) != 2 || cells.shape[0] != len(header.Names) || slices.Contains(cells.shape, 0) {
		return nil, errors.New("the table is empty, or lacks a name for each column")
	}
	if expect.Header != nil && !*expect.Header {
		clear(header.Names)
	}
	columns := make([]namedColumn, len(header.Names))
	for j, name := range header.Names {
		values, err := entries.Next[float64](cells.Reader, cells.shape[1], nil)
		if err != nil {
			return nil, err
		}
		columns[j] = columnOfFrame(name, j+1, values)
	}
	var rowNames []string
	if o == Columns && columns[0].isText && len(header.Labels) == cells.shape[1] {
		rowNames = header.Labels
	}
	a := &array{kind: entries.Float64, end: func() error { return nil }}
	_, err = a.takeColumns(columns, rowNames, o, expect)
	return a, err
}

func columnOfFrame(name string, place int, values []float64) namedColumn {
	c := namedColumn{name: name, place: place}
	if i := kernel.FirstNotFinite(values); i >= 0 {
		c.fault = fmt.Errorf("column %v has no finite number in row %d (counted from 0)", c, i)
		c.isText = !slices.ContainsFunc(values, func(v float64) bool { return !math.IsNaN(v) })
		return c
	}
	c.values = values
	return c
}
