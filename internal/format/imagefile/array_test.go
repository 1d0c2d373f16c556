package imagefile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/patchdict/patchdict/internal/format/matfile"
	"github.com/patchdict/patchdict/internal/testimage"
)

// valuesOf returns the frames of a file, each in the file's own units.
func valuesOf(t *testing.T, options Options, content []byte) (frames [][]float64, last *Picture) {
	t.Helper()
	f := mustOpen(t, options, content)
	for p, err := range f.Each(StoredChannels, 0) {
		if err != nil {
			t.Fatal(err)
		}
		var values []float64
		for _, v := range p.Pix {
			values = append(values, p.ownUnits().Value(v))
		}
		frames, last = append(frames, values), p
	}
	return frames, last
}

func matlab(shape []int, values ...float64) []byte {
	var file bytes.Buffer
	matfile.Write(&file, "A", shape, slices.Values([][]float64{values}))
	return file.Bytes()
}

func row(values ...float64) []byte {
	return numpy("<f8", "False", fmt.Sprintf("(1, %d)", len(values)), values...)
}

func TestAxesAreFramesRowsColumnsAndChannels(t *testing.T) {
	count := []float64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}
	for kind, c := range map[string]struct {
		content  []byte
		want     [][]float64
		channels int
	}{
		"grey":          {numpy("<f8", "False", "(2, 6)", count...), [][]float64{count}, 1},
		"Fortran":       {numpy("<f8", "True", "(2, 3)", count[:6]...), [][]float64{{0, 2, 4, 1, 3, 5}}, 1},
		"signed":        {numpy[int16](">i2", "False", "(1, 2)", -200, 300), [][]float64{{-200, 300}}, 1},
		"colour":        {numpy("<f8", "False", "(2, 2, 3)", count...), [][]float64{count}, 3},
		"stack":         {numpy("<f8", "False", "(2, 3, 2)", count...), [][]float64{count[:6], count[6:]}, 1},
		"Fortran stack": {numpy("<f8", "True", "(2, 2, 2)", count[:8]...), [][]float64{{0, 4, 2, 6}, {1, 5, 3, 7}}, 1},
		"colour stack":  {numpy("<f8", "False", "(2, 1, 2, 3)", count...), [][]float64{count[:6], count[6:]}, 3},
		"alpha": {numpy[uint8]("|u1", "False", "(1, 2, 4)", 9, 9, 9, 0, 1, 2, 3, 255),
			[][]float64{{255, 255, 255, 1, 2, 3}}, 3},
		"MATLAB stack":  {matlab([]int{2, 2, 2}, count[:8]...), [][]float64{{0, 2, 1, 3}, {4, 6, 5, 7}}, 1},
		"MATLAB colour": {matlab([]int{2, 1, 3}, count[:6]...), [][]float64{{0, 2, 4, 1, 3, 5}}, 3},
	} {
		got, p := valuesOf(t, Options{}, c.content)
		same := func(a, b []float64) bool { return floats.EqualApprox(a, b, 1e-12) }
		if !slices.EqualFunc(got, c.want, same) || p.Channels != c.channels {
			t.Errorf("%s: got %v in %d channels", kind, got, p.Channels)
		}
	}
}

func TestTheRuleForRangesKeepsEveryValue(t *testing.T) {
	for _, c := range []struct {
		values []float64
		want   Range
	}{
		{[]float64{0, 0.5, 1}, Range{0, 1}},
		{[]float64{0, 0.1, 0.22}, Range{0, 1}},
		{[]float64{-0.3, 0.5, 1.3}, Range{0, 1}},
		{[]float64{3.7, 3.7, 3.7}, Range{0, 255}},
		{[]float64{33, 100, 289}, Range{0, 255}},
		{[]float64{0, 4000, 4095}, Range{0, 65535}},
		{[]float64{-0.01, 0.003, 1e6}, Range{0, 1e6}},
		{[]float64{-4, 0.25, 6}, Range{-4, 6}},
		{[]float64{0, 1e-200, 3e-200}, Range{0, 3e-200}},
		{[]float64{1e9, 1e9 + 0.25, 1e9 + 1}, Range{1e9, 1e9 + 1}},
	} {
		frames, p := valuesOf(t, Options{}, row(c.values...))
		for i, want := range c.values {
			// A float32 holds seven digits of a value, and of its place in the range.
			share := (want - c.want.Black) / (c.want.White - c.want.Black)
			if math.Abs(frames[0][i]-want) > 1e-7*math.Abs(want) || math.Abs(p.Share(p.Pix[i])-share) > 1e-7 {
				t.Errorf("%v came back as %v, with the levels %+v", c.values, frames[0], p.Levels)
			}
		}
		if guessed := len(p.Warnings()) > 0; guessed == (c.values[2] == 1) {
			t.Errorf("%v: the warnings are %v", c.values, p.Warnings())
		}
	}
}

func TestTheInputsOfARunShareOneRange(t *testing.T) {
	counts := numpy[uint16]("<u2", "False", "(1, 2)", 0, 41)
	picture := encoded(".png", testimage.Draw(2, 1, func(x, _ int) uint16 { return uint16(x) * 200 * 257 }), false)
	hot := func(level, peak float64) []byte { return row(append(slices.Repeat([]float64{level}, 99), peak)...) }
	for name, c := range map[string]struct {
		options  Options
		contents [][]byte
		want     []float64
	}{
		"one frame reaches further":   {Options{}, [][]byte{row(0, 1.5), row(0, 256)}, []float64{255, 255}},
		"counts and their mean":       {Options{}, [][]byte{counts, row(0, 30)}, []float64{65535, 65535}},
		"a picture and its fractions": {Options{}, [][]byte{picture, row(0, 0.8)}, []float64{255, 1}},
		"counts and a hot pixel":      {Options{}, [][]byte{counts, hot(20, 4000)}, []float64{65535, 65535}},
		"fractions and a hot pixel":   {Options{}, [][]byte{picture, hot(0.4, 20)}, []float64{255, 1}},
		"stated": {Options{Range: Range{10, 50}}, [][]byte{picture, counts, row(0, 30)},
			[]float64{40, 40, 40}},
	} {
		var headers []*Header
		for _, content := range c.contents {
			h, _ := StatBytes("a", content)
			headers = append(headers, h)
		}
		files, err := Agree(c.options, headers...)
		if err != nil {
			t.Fatal(err)
		}
		for i, f := range files {
			if p, _ := f.Read(1, 0); math.Abs(p.Span()-c.want[i]) > 1e-9 {
				t.Errorf("%s: input %d spans %v", name, i, p.Span())
			}
		}
	}
}

func TestAStackComesBackAsAStack(t *testing.T) {
	values := []float64{-1.5, 2, 3, 4, 5, 6, 7, 1e6}
	source := mustOpen(t, Options{}, numpy("<f8", "False", "(2, 2, 2)", values...))
	for _, kind := range []Output{".npy", ".tif"} {
		var file bytes.Buffer
		if err := kind.EncodeFrames(&file, 2, source.Each(StoredChannels, 0)); err != nil {
			t.Fatal(err)
		}
		if got, _ := valuesOf(t, Options{Frames: AllFrames}, file.Bytes()); !slices.Equal(slices.Concat(got...),
			values) {
			t.Errorf("%s: got %v", kind, got)
		}
		usual, p := valuesOf(t, Options{}, file.Bytes())
		warned := strings.Contains(fmt.Sprint(p.Warnings()), "only the first of 2 frames was read")
		if isTIFF := kind == ".tif"; warned != isTIFF || (len(usual) == 1) != isTIFF {
			t.Errorf("%s: %d frames by default, with the warnings %v", kind, len(usual), p.Warnings())
		}
	}
	pages, _ := StatBytes("a", fromBase64(twoPageTIFF))
	if _, err := pages.Alone(Options{Frames: AllFrames}); err == nil ||
		!strings.Contains(err.Error(), "frame 2 differs") {
		t.Errorf("pages of two sizes gave %v", err)
	}
}

func TestValuesThatCannotBeWorkedAreRefused(t *testing.T) {
	tiny := asPNG(image.NewGray(image.Rect(0, 0, 1, 1)))
	binary.BigEndian.PutUint32(tiny[16:], 15000)
	binary.BigEndian.PutUint32(tiny[20:], 15000)
	binary.BigEndian.PutUint32(tiny[29:], crc32.ChecksumIEEE(tiny[12:29]))
	if _, err := StatBytes("a", tiny); !strings.Contains(fmt.Sprint(err), "cut short") {
		t.Errorf("a PNG too short for its size: %v", err)
	}
	for _, c := range []struct {
		content []byte
		stated  Range
		want    string
	}{
		{row(3, -math.MaxFloat32), Range{}, "mark for no data at row 0, column 1; patchdict inpaint"},
		{row(3, 200), Range{0, 1e-30}, "cannot be worked"},
		{row(3, 200), Range{0, 1e300}, "cannot be worked"},
		{row(3, 200), Range{1e20, 2e20}, "cannot be worked"},
		{row(3, 200), Range{0, 1}, "far outside the stated range"},
	} {
		f, err := openBytes(Options{Range: c.stated}, c.content)
		said := fmt.Sprint(err)
		if err == nil {
			p, err := f.Read(1, 0)
			if said = fmt.Sprint(err); err == nil {
				said = fmt.Sprint(p.Warnings())
			}
		}
		if !strings.Contains(said, c.want) {
			t.Errorf("range %v: got %s", c.stated, said)
		}
	}
}

func TestAStatedWhiteIsOpaque(t *testing.T) {
	pixel := numpy[uint16]("<u2", "False", "(1, 1, 4)", 100, 200, 300, 4095)
	f := mustOpen(t, Options{Channels: ColorChannels, Range: Range{0, 4095}}, pixel)
	if p, _ := f.Read(3, 0); p.Transparent || !slices.Equal(p.Pix, []float32{100, 200, 300}) {
		t.Errorf("got %v", p.Pix)
	}
}

func TestMaskedValuesDecideNothing(t *testing.T) {
	mask := &image.Gray{Pix: []uint8{0, 255, 255, 0}, Stride: 4, Rect: image.Rect(0, 0, 4, 1)}
	f := mustOpen(t, Options{Holes: true, Mask: mask}, row(0, -9999, math.Inf(1), 1))
	if p, _ := f.Read(1, 0); math.Abs(p.Span()-1) > 1e-9 || len(p.Warnings()) > 0 {
		t.Errorf("the span is %v, with %v", p.Span(), p.Warnings())
	}
}
