package fitsfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// unit returns a header of the cards "KEY=value ...", and then the data, both padded.
func unit(cards string, data []byte) []byte {
	var out []byte
	for card := range strings.FieldsSeq(cards) {
		keyword, value, _ := strings.Cut(card, "=")
		out = fmt.Appendf(out, "%-80s", fmt.Sprintf("%-8s= %20s / a comment", keyword, value))
	}
	out = append(out, "END"...)
	for len(out)%2880 != 0 {
		out = append(out, ' ')
	}
	return slices.Concat(out, data, make([]byte, (2880-len(data)%2880)%2880))
}

func bigEndian[T uint8 | int16 | int32 | int64 | float32 | float64](values ...T) []byte {
	data, _ := binary.Append(nil, binary.BigEndian, values)
	return data
}

func open(file []byte) (*Image, error) { return Open(bytes.NewReader(file), int64(len(file))) }

func frameOf(t *testing.T, m *Image, frame int) []float64 {
	out := make([]float64, m.Width*m.Height)
	err := m.Samples(frame, func(first, step int, values []float64) {
		for i, v := range values {
			out[first+i*step] = v
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func same(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

var (
	noData = unit("SIMPLE=T BITPIX=8 NAXIS=0", nil)
	// table has a heap that reaches into a second record.
	table = unit("XTENSION='BINTABLE' BITPIX=8 NAXIS=2 NAXIS1=8 NAXIS2=2 PCOUNT=2900 GCOUNT=1", make([]byte, 2916))
	pixel = unit("XTENSION='IMAGE' BITPIX=8 NAXIS=2 NAXIS1=1 NAXIS2=1", []byte{7})
)

func TestPhysicalValuesAndTheirTypes(t *testing.T) {
	for _, c := range []struct {
		cards  string
		data   []byte
		kind   entries.Type
		values []float64
	}{
		{"8", []byte{0, 255}, entries.Uint8, []float64{0, 255}},
		{"8 BZERO=-128", []byte{0, 255}, entries.Int8, []float64{-128, 127}},
		{"16 BLANK=-9", bigEndian[int16](-9, -300), entries.Int16, []float64{math.NaN(), -300}},
		{"16 BZERO=3.2768D4 BSCALE=1.", bigEndian[int16](-32768, 32767), entries.Uint16, []float64{0, 65535}},
		{"16 BZERO=32768 BSCALE=2 BLANK=1", bigEndian[int16](1, 2), entries.Float64, []float64{math.NaN(), 32772}},
		{"32", bigEndian[int32](-70000, 1), entries.Int32, []float64{-70000, 1}},
		{"32 BZERO=2147483648", bigEndian[int32](math.MinInt32, 1), entries.Uint32, []float64{0, 1<<31 + 1}},
		{"64", bigEndian[int64](-1<<40, 1), entries.Int64, []float64{-1 << 40, 1}},
		{"64 BZERO=9223372036854775808", bigEndian[int64](-1<<63+3, 0), entries.Uint64, []float64{3, 1 << 63}},
		{"-32 BLANK=0", bigEndian[float32](0, -1.5), entries.Float32, []float64{0, -1.5}},
		{"-32 BZERO=1", bigEndian[float32](0, -1.5), entries.Float64, []float64{1, -0.5}},
		{"-32 BZERO=1 BSCALE=4", bigEndian[float32](0.25, -1.5), entries.Float64, []float64{2, -5}},
		{"-64 BSCALE=2", bigEndian(0.1, math.NaN()), entries.Float64, []float64{0.2, math.NaN()}},
	} {
		m, err := open(unit("SIMPLE=T NAXIS=2 NAXIS1=2 NAXIS2=1 BITPIX="+c.cards, c.data))
		if err != nil {
			t.Fatal(err)
		}
		if got := frameOf(t, m, 0); m.Type != c.kind || !slices.EqualFunc(got, c.values, same) {
			t.Errorf("BITPIX=%s gives %v of the type %s", c.cards, got, m.Type)
		}
	}
}

func TestRandomCubesComeBackAndAreMissedWhenCut(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		width, height, planes, cubes := 1+rng.IntN(150), 1+rng.IntN(150), 1+rng.IntN(3), 1+rng.IntN(2)
		zero, scale := rng.IntN(100), 2+rng.IntN(5)
		stored, want := make([]int16, width*height*planes*cubes), []float64{}
		for i := range stored {
			stored[i] = int16(rng.Uint32())
			want = append(want, float64(zero+scale*int(stored[i])))
		}
		before, first := []byte{}, "SIMPLE=T"
		if tables := rng.IntN(4) - 1; tables >= 0 {
			before, first = slices.Concat(noData, bytes.Repeat(table, tables)), "XTENSION='IMAGE'"
		}
		cards := fmt.Sprintf("%s BITPIX=16 NAXIS=4 NAXIS1=%d NAXIS2=%d NAXIS3=%d NAXIS4=%d %s BZERO=%d BSCALE=%d",
			first, width, height, planes, cubes, strings.Repeat("ENDTIME=1 ", rng.IntN(80)), zero, scale)
		file := slices.Concat(before, unit(cards, nil), bigEndian(stored...)) // The last padding may be missing.
		m, err := open(file)
		if err != nil {
			t.Fatal(err)
		}
		var got []float64
		for frame := range m.Frames {
			got = append(got, frameOf(t, m, frame)...)
		}
		if m.Width != width || m.Height != height || !slices.Equal(got, want) {
			t.Fatalf("%s: the image differs", cards)
		}
		cut := len(before) + 1 + rng.IntN(len(file)-len(before)-1)
		if _, err := open(file[:cut]); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Fatalf("cut to %d of %d bytes: %v", cut, len(file), err)
		}
	}
}

func TestValidFilesAreRefusedByKind(t *testing.T) {
	compressed := unit("XTENSION='BINTABLE' BITPIX=8 NAXIS=2 NAXIS1=8 NAXIS2=1 ZIMAGE=T", make([]byte, 8))
	for want, file := range map[string][]byte{
		"without an image": noData,
		"tables only":      slices.Concat(noData, table),
		"tile-compressed":  slices.Concat(noData, compressed, pixel),
		"one dimension":    unit("SIMPLE=T BITPIX=8 NAXIS=1 NAXIS1=2", []byte{1, 2}),
		"random groups":    unit("SIMPLE=T BITPIX=8 NAXIS=2 NAXIS1=0 NAXIS2=1 GROUPS=T GCOUNT=2", []byte{1, 2}),
		"SIMPLE = F":       unit("SIMPLE=F BITPIX=8 NAXIS=0", nil),
	} {
		if _, err := open(file); !errors.As(err, new(Unsupported)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", want, err)
		}
	}
}

func TestBadHeadersAreRefusedWithTheCause(t *testing.T) {
	for cards, want := range map[string]string{
		"BITPIX=12 NAXIS=0":                                    "BITPIX",
		"BITPIX=8 NAXIS=1000000000000":                         "NAXIS",
		"BITPIX=8 NAXIS=2 NAXIS1=1":                            "lacks NAXIS2",
		"BITPIX=8 NAXIS=2 NAXIS1=-1 NAXIS2=-1":                 "NAXIS1",
		"BITPIX=8 NAXIS=2 NAXIS1=1 NAXIS2=1 BSCALE=NaN":        "BSCALE",
		"BITPIX=8 NAXIS=2 NAXIS1=4294967296 NAXIS2=4294967296": "claims more",
	} {
		if _, err := open(unit("SIMPLE=T "+cards, []byte{1})); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", cards, err)
		}
	}
}

func TestAHeaderWithoutEndIsGivenUp(t *testing.T) {
	_, err := open(append([]byte(Magic), make([]byte, 30e6)...))
	if !strings.Contains(fmt.Sprint(err), "360000 cards") {
		t.Errorf("got %v", err)
	}
}

// FuzzOpen varies the bytes of a file, and the cards of one that is laid out rightly.
func FuzzOpen(f *testing.F) {
	f.Add(slices.Concat(noData, pixel), "XTENSION='IMAGE' BITPIX=-32 NAXIS=2 NAXIS1=2 NAXIS2=3 PCOUNT=0 GCOUNT=1")
	f.Add([]byte{}, "SIMPLE=T BITPIX=16 NAXIS=3 NAXIS1=2 NAXIS2=3 NAXIS3=2 BZERO=1 BSCALE=2 BLANK=0 GROUPS=F")
	f.Fuzz(func(t *testing.T, data []byte, cards string) {
		laidOut := unit(cards, data)
		for _, file := range [][]byte{data, laidOut, slices.Concat(noData, laidOut, pixel)} {
			m, err := open(file)
			if err != nil {
				continue
			}
			if min(m.Width, m.Height, m.Frames) < 1 || m.Width*m.Height*m.Frames > len(file) {
				t.Fatalf("%d bytes hold %dx%dx%d values", len(file), m.Width, m.Height, m.Frames)
			}
			frameOf(t, m, m.Frames-1)
			if found := m.Metadata(); entries.Count(found.Axes) != m.Frames {
				t.Fatalf("%d frames lie along the axes %v", m.Frames, found.Axes)
			}
		}
	})
}
