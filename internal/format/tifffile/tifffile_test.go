package tifffile

import (
	"errors"
	"image/color"
	"io"
	"slices"
	"strings"
	"testing"
)

type readCase struct {
	name string
	file []byte
	want []float64
}

func text(s string) []uint64 {
	var out []uint64
	for _, b := range []byte(s + "\x00") {
		out = append(out, uint64(b))
	}
	return out
}

// stack returns a file of three images of two pixels, of which only the first has a directory.
func stack(others fields) []byte {
	others[tagWidth], others[tagStripByteCounts] = []uint64{2}, []uint64{2}
	return oneStrip([]byte{1, 2, 3, 4, 5, 6}, others)
}

func readCases() []readCase {
	preview := fields{tagNewSubfileType: {subfilePreview}}
	b := newBuilder(true, false)
	last := b.strip([]byte{3}, nil, 0)
	mask := b.strip([]byte{9}, fields{tagNewSubfileType: {subfileMask}}, last)
	mixed := b.finish(b.strip([]byte{9}, preview, b.strip([]byte{1, 2}, nil, mask)))

	b = newBuilder(false, true)
	child := b.strip([]byte{1, 2}, nil, 0)
	nested := b.finish(b.strip([]byte{9}, fields{tagNewSubfileType: {subfilePreview}, tagSubDirectories: {child}}, 0))

	b = newBuilder(false, false)
	looped := b.finish(b.strip([]byte{7}, nil, uint64(len(b.data)+1)))

	// The horizontal mode of Group 4 (001), two white pixels (0111) and one black (010).
	fax := func(photometric uint64) []byte {
		return oneStrip([]byte{0b001_0111_0, 0b10_000000}, fields{
			tagWidth: {3}, tagBitsPerSample: {1}, tagCompression: {faxGroup4}, tagPhotometric: {photometric},
		})
	}
	return []readCase{
		{"previews and masks", mixed, []float64{1, 2, 3}},
		{"a full image below its preview", nested, []float64{1, 2}},
		{"only a reduced level", oneStrip([]byte{5}, preview), []float64{5}},
		{"a predictor without compression", oneStrip([]byte{5, 6}, fields{tagPredictor: {2}}), []float64{5, 6}},
		{"a loop", looped, []float64{7}},
		{"a min-is-white fax", fax(whiteIsZero), []float64{255, 255, 0}},
		{"a min-is-black fax", fax(blackIsZero), []float64{0, 0, 255}},
		{"ImageJ", stack(fields{tagDescription: text("ImageJ=1.54\nimages=3\n")}), []float64{1, 2, 3, 4, 5, 6}},
		{"MetaMorph", stack(fields{tagMetaMorphPlanes: {0, 0}}), []float64{1, 2, 3, 4}},
		{"tifffile", stack(fields{tagDescription: text(`{"shape": [2, 1, 2], "truncated": true}`)}),
			[]float64{1, 2, 3, 4}},
		{"interleaved signed bands", oneStrip([]byte{1, 2, 0xfd, 4, 0xfb, 6},
			fields{tagWidth: {2}, tagSamplesPerPixel: {3}, tagSampleFormat: {formatSigned}}),
			[]float64{1, 4, 2, -5, -3, 6}},
		{"interleaved bands", oneStrip([]byte{1, 2, 3, 4, 5, 6}, fields{tagWidth: {2}, tagSamplesPerPixel: {3}}),
			[]float64{1, 4, 2, 5, 3, 6}},
		{"no byte counts", oneStrip([]byte{1, 2}, fields{tagStripByteCounts: nil}), []float64{1, 2}},
		{"4-bit min-is-white", oneStrip([]byte{0x1f}, fields{
			tagWidth: {2}, tagBitsPerSample: {4}, tagPhotometric: {whiteIsZero},
		}), []float64{238, 0}},
		{"a 1-bit palette", oneStrip([]byte{0x80}, fields{
			tagWidth: {2}, tagBitsPerSample: {1}, tagPhotometric: {paletted},
			tagColourMap: {0x100, 0x200, 0x300, 0x400, 0x500, 0x600},
		}), []float64{2, 4, 6, 1, 3, 5}},
		{"CMYK", oneStrip([]byte{0, 255, 55, 51}, fields{
			tagWidth: {1}, tagSamplesPerPixel: {4}, tagPhotometric: {inks},
		}), []float64{204, 0, 160}},
		{"half floats", oneStrip([]byte{0, 0xc1}, fields{
			tagWidth: {1}, tagBitsPerSample: {16}, tagSampleFormat: {formatFloat},
		}), []float64{-2.5}},
	}
}

func TestKindsThatAreRead(t *testing.T) {
	for _, c := range readCases() {
		got, err := readAll(c.file)
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, %v; want %v", c.name, got, err, c.want)
		}
	}
}

func TestAlphaAndOrientationAreKept(t *testing.T) {
	for meaning, want := range map[uint64]color.Color{
		straightAlpha:      color.NRGBA{R: 10, G: 10, B: 10, A: 20},
		premultipliedAlpha: color.RGBA{R: 10, G: 10, B: 10, A: 20},
	} {
		f, err := open(oneStrip([]byte{10, 20}, fields{
			tagWidth: {1}, tagSamplesPerPixel: {2}, tagExtraSamples: {meaning}, tagOrientation: {6},
		}))
		if err != nil {
			t.Fatal(err)
		}
		m, err := f.Pages[0].Image()
		if err != nil {
			t.Fatal(err)
		}
		if m.At(0, 0) != want || f.Pages[0].Orientation != 6 {
			t.Errorf("got %#v at orientation %d, want %#v at 6", m.At(0, 0), f.Pages[0].Orientation, want)
		}
	}
}

func TestKindsThatAreRefusedAreNamed(t *testing.T) {
	for _, c := range []struct {
		kind   string
		fields fields
	}{
		{"camera raw", fields{tagDNGVersion: {1}}},
		{"camera raw", fields{tagPhotometric: {colourFilter}}},
		{"camera raw", fields{tagPhotometric: {linearRaw}}},
		{"camera raw", fields{tagNewSubfileType: {subfilePreview}, tagMake: {1}}},
		{"JPEG compression", fields{tagCompression: {7}}},
		{"2-D Group 3", fields{tagCompression: {faxGroup3}, tagT4Options: {faxTwoDimensional}}},
		{"YCbCr", fields{tagPhotometric: {6}}},
		{"complex", fields{tagSampleFormat: {formatComplexFloat}}},
		{"24-bit", fields{tagBitsPerSample: {24}}},
		{"mixed", fields{tagBitsPerSample: {5, 6, 5}}},
		{"predictor beside PackBits", fields{tagCompression: {packBits}, tagPredictor: {2}}},
		{"volume", fields{tagDepth: {2}}},
	} {
		_, err := open(oneStrip([]byte{1}, c.fields))
		var kind Unsupported
		if !errors.As(err, &kind) || !strings.Contains(string(kind), c.kind) {
			t.Errorf("got %v, want %s", err, c.kind)
		}
	}
}

func TestARawBelowAnUnmarkedThumbnailIsRefused(t *testing.T) {
	b := newBuilder(false, false)
	raw := b.strip([]byte{1, 2}, fields{tagPhotometric: {colourFilter}}, 0)
	_, err := open(b.finish(b.strip([]byte{9}, fields{tagSubDirectories: {raw}}, 0)))
	if err != cameraRaw {
		t.Errorf("got %v", err)
	}
}

func TestAHugeClaimFailsInOpen(t *testing.T) {
	for _, compression := range []uint64{uncompressed, lzwCoded, deflated, packBits, faxGroup4} {
		for _, byteCount := range []uint64{100, 1 << 31} {
			_, err := open(oneStrip(make([]byte, 100), fields{
				tagWidth: {100_000}, tagHeight: {100_000}, tagBitsPerSample: {1},
				tagCompression: {compression}, tagStripByteCounts: {byteCount},
			}))
			if err == nil {
				t.Errorf("compression %d with %d bytes opened", compression, byteCount)
			}
		}
	}
}

func TestALaterFaultSpoilsOnlyItsPage(t *testing.T) {
	b := newBuilder(false, false)
	for name, file := range map[string][]byte{
		"directory": b.finish(b.strip([]byte{1, 2}, nil, 1<<20)),
		"ImageJ":    stack(fields{tagDescription: text("ImageJ=1.54\nimages=999999999999\n")}),
	} {
		got, err := readAll(file)
		if !errors.Is(err, io.ErrUnexpectedEOF) || len(got) < 2 || !slices.Equal(got[:2], []float64{1, 2}) {
			t.Errorf("a missing %s: got %v, %v", name, got, err)
		}
	}
}

func TestAWrongChecksumIsDamage(t *testing.T) {
	data := picture{compression: deflated}.compress([]byte{1, 2})
	data[len(data)-1]++
	_, err := readAll(oneStrip(data, fields{tagWidth: {2}, tagCompression: {deflated}}))
	if err == nil || errors.Is(err, io.ErrUnexpectedEOF) || errors.As(err, new(Unsupported)) {
		t.Errorf("got %v", err)
	}
}

func TestPixelsThatAreCutAreCalledCut(t *testing.T) {
	const stripAt = 200 // beyond the directory
	row := []byte("the pixels of one row")
	for _, compression := range []int{uncompressed, lzwCoded, deflated, packBits} {
		data := picture{compression: compression}.compress(row)
		file := oneStrip(data, fields{
			tagWidth: {uint64(len(row))}, tagCompression: {uint64(compression)}, tagStripOffsets: {stripAt},
		})
		file = slices.Concat(file, make([]byte, stripAt-len(file)), data)
		_, err := readAll(file)
		if err != nil {
			t.Fatal(err)
		}
		_, err = open(file[:stripAt])
		if !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("compression %d without its strip: got %v", compression, err)
		}
		_, err = readAll(file[:stripAt+len(data)/2])
		if !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("compression %d with half its strip: got %v", compression, err)
		}
	}
}
