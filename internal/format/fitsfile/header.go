package fitsfile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// These sizes are from sections 3 and 4 of "Definition of the Flexible Image Transport System", version 4.0.
const (
	recordSize  = 2880 // Headers and data are padded to whole records.
	cardSize    = 80   // A card is one line of a header.
	keywordSize = 8
	mostAxes    = 999
)

// longestHeader bounds the time and memory that a damaged header can take, in bytes.
const longestHeader = 10_000 * recordSize

// header holds the values of the keywords that describe the data, as text.
type header map[string]string

// describing lists the keywords that a header keeps, beside those for the axes.
var describing = []string{
	"SIMPLE", "XTENSION", "BITPIX", "PCOUNT", "GCOUNT", "GROUPS", "ZIMAGE", "BZERO", "BSCALE", "BLANK", "INHERIT",
}

// readHeader reads the header at offset, and says where its data begin.
func readHeader(r io.ReaderAt, offset int64) (h header, data int64, err error) {
	h = header{}
	record := make([]byte, recordSize)
	for end := offset + longestHeader; ; offset += recordSize {
		if offset == end {
			return nil, 0, fmt.Errorf("a FITS header has no end within %d cards", longestHeader/cardSize)
		}
		if err := readAt(r, record, offset); err != nil {
			return nil, 0, fmt.Errorf("a FITS header has no end: %w", err)
		}
		for card := range slices.Chunk(record, cardSize) {
			keyword := strings.TrimRight(string(card[:keywordSize]), " \x00")
			if keyword == "END" {
				return h, offset + recordSize, nil
			}
			wanted := slices.Contains(describing, keyword) || strings.HasPrefix(keyword, "NAXIS")
			// Of a keyword that is repeated, the first value counts.
			if wanted && card[keywordSize] == '=' && h[keyword] == "" {
				value, _, _ := strings.Cut(string(card[keywordSize+1:]), "/")
				h[keyword] = strings.Trim(value, " '")
			}
		}
	}
}

// readAt fills buffer, and gives io.ErrUnexpectedEOF if the file ends first.
func readAt(r io.ReaderAt, buffer []byte, offset int64) error {
	count, err := r.ReadAt(buffer, offset)
	if count == len(buffer) {
		return nil
	}
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// invalid returns the error for a keyword that is missing or has an impossible value.
func (h header) invalid(keyword string) error {
	if h[keyword] == "" {
		return fmt.Errorf("a FITS header lacks %s", keyword)
	}
	return fmt.Errorf("a FITS header gives %s as %q", keyword, h[keyword])
}

// count returns the value of a keyword that must be there, and whole and not negative.
func (h header) count(keyword string) (int64, error) {
	value, err := strconv.ParseInt(h[keyword], 10, 64)
	if err != nil || value < 0 {
		return 0, h.invalid(keyword)
	}
	return value, nil
}

// countOr is count for a keyword that has a default.
func (h header) countOr(keyword string, fallback int64) (int64, error) {
	if h[keyword] == "" {
		return fallback, nil
	}
	return h.count(keyword)
}

// numberOr returns the finite value of a keyword, whose exponent may follow a D as in Fortran.
func (h header) numberOr(keyword string, fallback float64) (float64, error) {
	if h[keyword] == "" {
		return fallback, nil
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(strings.ToUpper(h[keyword]), "D", "E"), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, h.invalid(keyword)
	}
	return value, nil
}

// axes returns the lengths of the axes, beginning with the one that varies fastest.
func (h header) axes() ([]int64, error) {
	count, err := h.count("NAXIS")
	if err != nil || count > mostAxes {
		return nil, h.invalid("NAXIS")
	}
	lengths := make([]int64, count)
	for i := range lengths {
		lengths[i], err = h.count("NAXIS" + strconv.Itoa(i+1))
		if err != nil {
			return nil, err
		}
	}
	return lengths, nil
}

// dataSize returns the bytes that follow the header, without their padding.
func (h header) dataSize(axes []int64) (int64, error) {
	stored, known := storedTypes[h["BITPIX"]]
	if !known {
		return 0, h.invalid("BITPIX")
	}
	if len(axes) == 0 {
		return 0, nil
	}
	if h["GROUPS"] == "T" && axes[0] == 0 { // Random groups have no first axis.
		axes = axes[1:]
	} else if h["XTENSION"] == "" {
		return product(product(axes...), int64(stored.Size())), nil
	}
	parameters, err := h.countOr("PCOUNT", 0)
	if err != nil {
		return 0, err
	}
	groups, err := h.countOr("GCOUNT", 1)
	if err != nil {
		return 0, err
	}
	return product(int64(stored.Size()), groups, min(parameters, beyondAnyFile)+product(axes...)), nil
}

// beyondAnyFile is a size that no file has, and that can be added to another.
const beyondAnyFile = math.MaxInt64 / 4

// product multiplies numbers that are not negative, up to beyondAnyFile.
func product(factors ...int64) int64 {
	if slices.Contains(factors, 0) {
		return 0
	}
	result := int64(1)
	for _, factor := range factors {
		if result > beyondAnyFile/factor {
			return beyondAnyFile
		}
		result *= factor
	}
	return result
}
