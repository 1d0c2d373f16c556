package imagefile

import (
	"bytes"
	"image"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/patchdict/patchdict/internal/format/fitsfile"
	"github.com/patchdict/patchdict/internal/format/metadata"
	"github.com/patchdict/patchdict/internal/format/npyfile"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/format/tifffile"
)

// rewritten returns a file of the given kind after change has worked on the frame, which is read with its holes.
func rewritten(t *testing.T, content []byte, kind Output, change func(p *Picture)) []byte {
	t.Helper()
	f, _ := mustOpen(t, Options{Holes: true}, content).CarriedTo(kind)
	p, err := f.Read(StoredChannels, 0)
	if err != nil {
		t.Fatal(err)
	}
	change(p)
	var file bytes.Buffer
	if err := kind.Encode(&file, p); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func keepAll(p *Picture) { p.KeepOriginalsOutside(image.NewGray(p.Bounds())) }

func TestEveryTypeComesBackWithEveryBit(t *testing.T) {
	for numbers, values := range map[entries.Type][]float64{
		entries.Int8:    {-128, 127, 0, 5},
		entries.Int16:   {-32768, 32767, 0, 5},
		entries.Int32:   {math.MinInt32, math.MaxInt32, 1<<26 + 1, 5},
		entries.Uint32:  {0, math.MaxUint32, 1<<26 + 1, 5},
		entries.Int64:   {-1 << 53, 1<<53 - 1, 0, 5},
		entries.Uint64:  {0, 1<<53 - 1, 1 << 63, 5},
		entries.Float32: {-0.25, 1 << 40, 0, 5},
		entries.Float64: {1e7 + 0.01, math.Pi, -1e-9, 5},
	} {
		var fits, npy bytes.Buffer
		fitsfile.Write(&fits, numbers, []int{2, 2}, nil, slices.Chunk(values, 2))
		npyfile.WriteAs(&npy, numbers, []int{2, 2}, slices.Chunk(values, 2))
		tiff := tiffOf(tifffile.Stack{Frames: 1, Height: 2, Width: 2, Channels: 1, Type: numbers}, values)
		for kind, source := range map[Output][]byte{".tif": tiff, ".fits": fits.Bytes(), ".npy": npy.Bytes()} {
			if !bytes.Equal(rewritten(t, source, kind, keepAll), source) {
				t.Errorf("a %s of %s has changed", kind, numbers)
			}
			if _, got := arrayIn(rewritten(t, source, ".npy", keepAll)); !slices.Equal(got, values) {
				t.Errorf("a %s of %s holds %v", kind, numbers, got)
			}
		}
	}
}

func TestATurnedTIFFKeepsEveryBit(t *testing.T) {
	stack := tifffile.Stack{Frames: 1, Height: 2, Width: 3, Channels: 1, Type: entries.Float64}
	stack.Tags = []metadata.Tag{{Number: 274, Type: 3, Count: 1, Data: []byte{6, 0}}}
	_, got := arrayIn(rewritten(t, tiffOf(stack, []float64{0.1, 1.1, 2.1, 3.1, 4.1, 5.1}), ".npy", keepAll))
	if !slices.Equal(got, []float64{3.1, 0.1, 4.1, 1.1, 5.1, 2.1}) {
		t.Errorf("got %v", got)
	}
}

func TestRestoredIntegersAreRoundedAndClipped(t *testing.T) {
	source := numpy[int16]("<i2", "False", "(1, 4)", 0, 1, 2, 300)
	want := []float64{-32768, -2, 3, 32767}
	_, got := arrayIn(rewritten(t, source, ".npy", func(p *Picture) {
		copy(p.Pix, []float32{-4e4, -1.6, 2.6, 4e4})
		if p.RoundAsWritten(); !slices.Equal(p.Pix, []float32{-32768, -2, 3, 32767}) {
			t.Errorf("a PSNR would be that of %v", p.Pix)
		}
	}))
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestAMarkForNoDataIsKeptAndNoRestoredPixelBearsIt(t *testing.T) {
	for mark, c := range map[float64]struct {
		source []byte
		want   []float64
	}{
		0:    {geoTIFF[uint16]("0", 1, 1, 1, 2, 0, 3), []float64{1, 2, 1, 3}},
		-999: {geoTIFF[int16]("-999", 2, 1, 1, 2, -999, 3), []float64{1, 2, -998, 3}},
	} {
		file := rewritten(t, c.source, ".tif", func(p *Picture) { p.Pix[2] = float32(mark) })
		got, _ := valuesOf(t, Options{}, file)
		if kept := metadataOf(file).NoData; kept == nil || *kept != mark || !slices.Equal(got[0], c.want) {
			t.Errorf("%v: got %v, with the mark %v", mark, got, kept)
		}
		if _, said := carry(t, Options{}, file, ".npy"); !strings.Contains(said, "mark for no data") {
			t.Error(said)
		}
	}
	colours := geoTIFF[uint8]("0", 1, 2, 0, 0, 9, 9, 0, 0, 0, 7, 0, 1, 2, 3)
	want, _ := valuesOf(t, Options{}, colours)
	if got, _ := valuesOf(t, Options{}, rewritten(t, colours, ".tif", keepAll)); !reflect.DeepEqual(got, want) {
		t.Errorf("colours of 0 came back as %v", got)
	}
}

func TestAColourTableIsKeptOrNamed(t *testing.T) {
	table := metadata.Tag{Number: 320, Type: 3, Count: 3 * 256, Data: counting[uint8](6 * 256)}
	grey := countingTIFF(2, 2, 2, 1, metadata.Metadata{ColourTable: table})
	if got, said := carry(t, Options{Frames: AllFrames}, grey, ".tif"); !bytes.Equal(got, grey) || said != noWarnings {
		t.Errorf("the file differs, or %s", said)
	}
	const minIsBlack, paletted = "\x06\x01\x03\x00\x01\x00\x00\x00\x01", "\x06\x01\x03\x00\x01\x00\x00\x00\x03"
	indices := bytes.Replace(grey, []byte(minIsBlack), []byte(paletted), 1)
	for kind, source := range map[Output][]byte{".png": grey, ".tif": indices} {
		if _, said := carry(t, Options{}, source, kind); !strings.Contains(said, "colour table") {
			t.Errorf("%s: %s", kind, said)
		}
	}
}

func TestWhatAMaskTakesOutIsAHoleOrOutsideTheRegion(t *testing.T) {
	for _, numbers := range []entries.Type{entries.Uint8, entries.Uint16} {
		stack := tifffile.Stack{Frames: 2, Height: 1, Width: 4, Channels: 1, Type: numbers}
		file := tiffOf(stack, []float64{5, 6, 7, 8, 1, 1, 0, 1})
		file[bytes.LastIndex(file, []byte("\x06\x01\x03\x00\x01"))+8] = 4 // The second page becomes a mask.
		if numbers == entries.Uint16 {
			file[bytes.Index(file, []byte("\x53\x01\x03\x00\x01"))+8] = 2 // The first page gets a sign.
		}
		if _, p := valuesOf(t, Options{Holes: true}, file); !slices.Equal(p.Holes.Pix, []float32{0, 0, 65535, 0}) {
			t.Errorf("%s: the holes are %v", numbers, p.Holes)
		}
		f := mustOpen(t, Options{Regions: true}, file)
		if p, _ := f.Read(1, 0); !f.MayHaveRegion() || p.Region.Pix[2] != 0 || p.Region.Pix[3] == 0 {
			t.Errorf("%s: the region is %v", numbers, p.Region)
		}
	}
}
