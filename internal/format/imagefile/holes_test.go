package imagefile

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

// fitsUnit returns a header of the cards "KEY=value ...", and then the values, both padded.
func fitsUnit[T uint8 | int16 | float32](cards string, values ...T) []byte {
	var header []byte
	for card := range strings.FieldsSeq(cards) {
		keyword, value, _ := strings.Cut(card, "=")
		header = fmt.Appendf(header, "%-8s= %-70s", keyword, value)
	}
	file, _ := binary.Append(fmt.Appendf(nil, "%-2880s", append(header, "END"...)), binary.BigEndian, values)
	return append(file, make([]byte, (2880-len(file)%2880)%2880)...)
}

// geoTIFF returns a TIFF of 4×1 pixels, with a mark for no data of up to four characters.
func geoTIFF[T uint8 | uint16 | int16 | float32](mark string, format, photometric uint16, values ...T) []byte {
	const pixelsAt = 200
	size := uint16(binary.Size(values[0]))
	file := tiffWith(257, 1, 258, 8*size, 262, photometric, 273, pixelsAt, 277, uint16(len(values)/4), 339, format,
		42113, 0)
	copy(file[len(file)-14:], "\x02\x00\x04\x00\x00\x00"+mark) // The last field becomes text.
	file, _ = binary.Append(append(file, make([]byte, pixelsAt-len(file))...), binary.LittleEndian, values)
	return file
}

func TestAMarkForNoDataIsAHole(t *testing.T) {
	const axes = "SIMPLE=T NAXIS=2 NAXIS1=4 NAXIS2=1 "
	for name, content := range map[string][]byte{
		"FITS of 8 bits":   fitsUnit[uint8](axes+"BITPIX=8 BLANK=255", 1, 2, 255, 3),
		"unsigned FITS":    fitsUnit[int16](axes+"BITPIX=16 BZERO=32768 BLANK=7", 1, 2, 7, 3),
		"TIFF of floats":   geoTIFF[float32]("-9.9", 3, 1, 1, 2, -9.9, 3),
		"signed TIFF":      geoTIFF[int16]("-999", 2, 1, 1, 2, -999, 3),
		"unsigned TIFF":    geoTIFF[uint16]("0", 1, 1, 1, 2, 0, 3),
		"min-is-white":     geoTIFF[uint8]("255", 1, 0, 0, 2, 255, 3),
		"TIFF with colour": geoTIFF[uint8]("0", 1, 2, 0, 0, 9, 9, 0, 0, 0, 0, 0, 1, 2, 3),
	} {
		_, err := Read(save(t, content), 1)
		if !strings.Contains(fmt.Sprint(err), "no data at row 0, column 2; patchdict inpaint") {
			t.Errorf("%s: got %v", name, err)
		}
		_, p := valuesOf(t, Options{Holes: true}, content)
		if p.Holes == nil || !slices.Equal(p.Holes.Pix, []float32{0, 0, 65535, 0}) {
			t.Errorf("%s: the holes are %v", name, p.Holes)
		}
	}
}

func TestAMarkThatNoPixelBearsChangesNothing(t *testing.T) {
	for _, mark := range []string{"9", "-1", "nan", "none"} {
		p := load(t, geoTIFF[uint16](mark, 1, 1, 0, 1, 2, 65535), 1)
		if !slices.Equal(p.Pix, []float32{0, 1, 2, 65535}) || !p.Whole {
			t.Errorf("%s: got %v", mark, p.Pix)
		}
	}
}

func TestAFrameOfNaNIsNamedBeforeAnyWork(t *testing.T) {
	_, err := openBytes(Options{Holes: true}, numpy("<f8", "False", "(3, 1, 5)",
		slices.Replace(make([]float64, 15), 5, 10, slices.Repeat([]float64{math.NaN()}, 5)...)...))
	if !strings.Contains(fmt.Sprint(err), "a: frame 2: every pixel is missing") {
		t.Errorf("got %v", err)
	}
}
