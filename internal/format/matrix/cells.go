package matrix

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// row is a record of a table, without the spaces around its cells and the empty cells at its end.
type row struct {
	line  int
	cells []string
	// stored counts the cells, with the empty ones at the end.
	stored int
}

// separators holds those that a table may have without saying so.
const separators = "\t;,| "

var (
	separatorLine = regexp.MustCompile(`^"?sep=([^"\r\n])"?`)
	// dressedNumber matches a number with a mark for thousands, a currency or a per cent sign.
	dressedNumber = regexp.MustCompile(`^[-−+(\p{Sc}\pZ]*\d+([.,'’\pZ]\d{3})*([.,]\d+)?[-%)\p{Sc}\pZ]*$`)
)

// decodeText returns a file of UTF-8, or of UTF-16 with a byte-order mark, as UTF-8 with line feeds.
func decodeText(file *io.SectionReader) ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, file.Size()+bytes.MinRead))
	_, err := buffer.ReadFrom(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	text := buffer.Bytes()
	if err == nil && (len(text) == 0 || bytes.IndexByte(text, 0) >= 0) {
		err = errors.New("it is no table of text, NumPy .npy or MATLAB .mat of version 5 to 7")
	}
	if bytes.IndexByte(text, '\n') < 0 {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return text, err
}

// errSampled ends the reading of a sample.
var errSampled = errors.New("enough rows were read")

// eachSampledRow is [eachRow] for at most limit rows, and for fewer if they are long.
func eachSampledRow(text []byte, separator rune, limit int, use func(row) error) error {
	const enoughCells = 1 << 18
	rows, cells := 0, 0
	err := eachRow(text, separator, func(r row) error {
		if rows >= limit || cells > enoughCells && rows > 2*fewestTicks {
			return errSampled
		}
		rows, cells = rows+1, cells+len(r.cells)
		return use(r)
	})
	if err == errSampled {
		return nil
	}
	return err
}

// eachRow calls use with the rows, until it fails.
func eachRow(text []byte, separator rune, use func(row) error) error {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	for {
		cells, err := reader.Read()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		stored := len(cells)
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		line, _ := reader.FieldPos(0)
		if line == 1 && separatorLine.Match(text) {
			continue
		}
		if err := use(row{line, cells, stored}); err != nil {
			return err
		}
	}
}

// dialectOf returns the separator that the text states, or else the one that gives the most numbers
// in its first rows. width is the length of the rows that hold most of those, or 0 if there are none.
func dialectOf(text []byte) (separator rune, width int) {
	const sampled = 200
	candidates, most := separators, -1
	if stated := separatorLine.FindSubmatch(text); stated != nil {
		candidates = string(stated[1])
	}
	for _, candidate := range candidates {
		byWidth := map[int]int{}
		_ = eachSampledRow(text, candidate, sampled, func(r row) error { // The reading proper reports errors.
			if len(r.cells) == 1 && candidate != ',' {
				return nil // Otherwise the row 1,2 would pass for one number.
			}
			byWidth[len(r.cells)] += len(r.numbers())
			if count := byWidth[len(r.cells)]; count > most {
				separator, width, most = candidate, len(r.cells), count
			}
			return nil
		})
	}
	if most <= 0 {
		return []rune(candidates)[0], 0
	}
	return separator, width
}

// parseNumber takes a point or a comma for the decimal mark. It gives NaN for what was meant as a
// number but is no plain one.
func parseNumber(cell string) (value float64, isNumber bool) {
	value, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	if err != nil || strings.Contains(cell, "_") {
		return math.NaN(), errors.Is(err, strconv.ErrRange) || dressedNumber.MatchString(cell)
	}
	return value, true
}

// numbers returns the values of the cells that are numbers.
func (r row) numbers() (values []float64) {
	for _, cell := range r.cells {
		if value, isNumber := parseNumber(cell); isNumber {
			values = append(values, value)
		}
	}
	return values
}

// isText reports whether r, which is not empty, can be no row of data in a table of that width.
func (r row) isText(width int) bool {
	_, leadsWithNumber := parseNumber(r.cells[0])
	return !leadsWithNumber && (len(r.cells) != width || r.numbers() == nil)
}

// isComment reports whether r is a comment in a table of that width. A row that begins with #N/A is none.
func (r row) isComment(width int) bool {
	isMarked := strings.HasPrefix(r.cells[0], "# ") || len(r.cells) != width && strings.HasPrefix(r.cells[0], "#")
	return isMarked && r.isText(width)
}

// SpreadsheetText puts an apostrophe before what a spreadsheet would run as a formula.
func SpreadsheetText(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n") == 0 {
		return "'" + text
	}
	return text
}

// plainName undoes [SpreadsheetText].
func plainName(cell string) string {
	if name := strings.TrimPrefix(cell, "'"); SpreadsheetText(name) == cell {
		return name
	}
	return cell
}
