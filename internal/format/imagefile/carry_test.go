package imagefile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/patchdict/patchdict/internal/format/metadata"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/format/tifffile"
	"github.com/patchdict/patchdict/internal/testimage"
)

const noWarnings = "[] []"

func metadataOf(content []byte) metadata.Metadata {
	f, _ := openBytes(Options{Frames: AllFrames}, content)
	f, _ = f.CarriedTo(".tif")
	return f.metadata
}

// profileOf returns what passes for an ICC profile, and fills more than one segment of a JPEG.
func profileOf(space string) []byte {
	profile := counting[uint8](70_001)
	binary.BigEndian.PutUint32(profile, uint32(len(profile)))
	copy(profile[16:], space)
	return profile
}

// cameraJPEG returns a file with the profile in two parts, 300×150 dpi, and the given orientation.
func cameraJPEG(profile []byte, orientation int) []byte {
	segment := func(marker byte, data string) []byte {
		return append([]byte{0xff, marker, byte((len(data) + 2) >> 8), byte(len(data) + 2)}, data...)
	}
	plain := encoded(".jpg", testimage.Photo(16, 8, 3), false)
	return slices.Concat(plain[:2], segment(0xe0, "JFIF\x00\x01\x01\x01\x01\x2c\x00\x96\x00\x00"),
		segment(0xe1, exifPrefix+string(exif(orientation))),
		segment(0xe2, "ICC_PROFILE\x00\x02\x02"+string(profile[40_000:])),
		segment(0xe2, "ICC_PROFILE\x00\x01\x02"+string(profile[:40_000])), plain[2:])
}

func TestAProfileAndDPIPassThroughEveryKindThatHoldsThem(t *testing.T) {
	profile := profileOf("RGB ")
	file := cameraJPEG(profile, 6)
	for i, kind := range []Output{".png", ".tif", ".jpg", ".png"} {
		var said string
		file, said = carry(t, Options{}, file, kind)
		m := metadataOf(file)
		turned := metadata.Resolution{X: 150, Y: 300, Unit: metadata.Inch}
		if !bytes.Equal(m.Profile, profile) || m.Resolution != turned {
			t.Errorf("%s has a profile of %d bytes, and %+v", kind, len(m.Profile), m.Resolution)
		}
		if strings.Contains(said, "EXIF") != (i == 0) || i > 0 && said != noWarnings {
			t.Errorf("%s: %s", kind, said)
		}
	}
	const perMetre = "pHYs\x00\x00\x17\x12\x00\x00\x2e\x23\x01" // These are 5906 and 11811.
	if _, err := png.Decode(bytes.NewReader(file)); err != nil || !bytes.Contains(file, []byte(perMetre)) {
		t.Errorf("the PNG does not state its dpi, or %v", err)
	}
	if _, said := carry(t, Options{}, file, ".bmp"); !strings.Contains(said, "colour profile; pixel size") {
		t.Errorf("a BMP: %s", said)
	}
	file, said := carry(t, Options{}, cameraJPEG(profileOf("CMYK"), 1), ".png")
	if metadataOf(file).Profile != nil || !strings.Contains(said, "colour profile") {
		t.Errorf("a profile of other colours: %s", said)
	}
}

func TestAPNGKeepsItsGamma(t *testing.T) {
	plain, gamma := encoded(".png", testimage.Photo(8, 8, 1), false), pngChunk("gAMA", []byte{0, 1, 0x86, 0xa0})
	file := slices.Concat(plain[:33], gamma, plain[33:])
	if got, _ := carry(t, Options{}, file, ".png"); !bytes.Equal(got, file) {
		t.Error("the file differs")
	}
	if _, said := carry(t, Options{}, file, ".tif"); !strings.Contains(said, "gamma") {
		t.Error(said)
	}
}

func hyperstack() ([]byte, metadata.Metadata) {
	m := metadata.Metadata{
		Description: "ImageJ=1.54\nimages=12\nchannels=2\nslices=3\nframes=2\nunit=micron\nspacing=0.5\n",
		Axes:        []int{2, 3, 2},
		Resolution:  metadata.Resolution{X: 9.345794, Y: 4, Unit: metadata.OtherUnit},
		Tags:        []metadata.Tag{{Number: 33550, Type: 12, Count: 2, Data: counting[uint8](16)}},
		BigEndian:   true,
	}
	return countingTIFF(12, 3, 5, 1, m), m
}

func TestTheFirstPageOfAHyperstackCanBeWrittenAlone(t *testing.T) {
	source, _ := hyperstack()
	first := Options{Frames: FirstFrame}.ForRestoring()
	file, said := carry(t, first, source, ".png")
	got, _ := valuesOf(t, Options{}, file)
	pages, _ := valuesOf(t, Options{}.ForRestoring(), source)
	if len(pages) != 12 || !reflect.DeepEqual(got, pages[:1]) {
		t.Errorf("of %d pages a PNG has %v, and %s", len(pages), got, said)
	}
	file, _ = carry(t, Options{Frames: FirstFrame}, source, ".npy")
	if shape, _ := arrayIn(file); !slices.Equal(shape, []int{3, 5}) {
		t.Errorf("the first frame has the shape %v", shape)
	}
}

func TestAHyperstackKeepsItsAxesSizeAndUnit(t *testing.T) {
	source, want := hyperstack()
	file, said := carry(t, Options{Frames: AllFrames}, source, ".tif")
	if got := metadataOf(file); !reflect.DeepEqual(got, want) || strings.Contains(said, "lacks") {
		t.Errorf("got %+v, and %s", got, said)
	}
	if pixels, _ := binary.Append(nil, binary.BigEndian, counting[uint16](12*3*5)); !bytes.HasSuffix(file, pixels) {
		t.Error("the pixels are not in one piece, as ImageJ needs them")
	}
	file, said = carry(t, Options{Frames: AllFrames}, source, ".npy")
	if shape, _ := arrayIn(file); !slices.Equal(shape, []int{12, 3, 5}) || !strings.Contains(said, "pixel size") {
		t.Errorf("an array has the shape %v, and %s", shape, said)
	}
	file, said = carry(t, Options{}, source, ".tif")
	const firstFrame = "ImageJ=1.54\nimages=2\nchannels=2\nunit=micron\nspacing=0.5\n"
	if got := metadataOf(file).Description; got != firstFrame || !strings.Contains(said, "first of 6 frames") {
		t.Errorf("the first frame has %q, and %s", got, said)
	}
	ome := countingTIFF(1, 3, 5, 1, metadata.Metadata{Description: "<?xml?><OME></OME>"})
	if _, said := carry(t, Options{}, ome, ".tif"); !strings.Contains(said, "OME-XML") {
		t.Error(said)
	}
}

// unitOfCards returns a header of the cards, which | parts, and the data.
func unitOfCards(cards string, data []byte) []byte {
	var text strings.Builder
	for card := range strings.SplitSeq(cards+"|END", "|") {
		if keyword, value, hasValue := strings.Cut(card, "="); hasValue {
			card = fmt.Sprintf("%-8s= %20s", keyword, value)
		}
		fmt.Fprintf(&text, "%-80s", card)
	}
	return slices.Concat(fmt.Appendf(nil, "%-2880s", &text), data, make([]byte, (2880-len(data))%2880))
}

func TestFITSComesBackWithItsCards(t *testing.T) {
	const axes = "|NAXIS=4|NAXIS1=2|NAXIS2=1|NAXIS3=3|NAXIS4=1"
	const sky = "|CRVAL1=266.4|OBJECT='M&'|CONTINUE  '31'|HISTORY flat"
	doubles, _ := binary.Append(nil, binary.BigEndian, []float64{-2.5, 64, 3, 4, 5, 6})
	for stored, values := range map[string][]byte{
		"BITPIX=8" + axes: counting[uint8](6),
		"BITPIX=16" + axes + "|BSCALE=1|BZERO=32768": {0x80, 0, 0x7f, 0xff, 0, 0, 0, 1, 0, 2, 0, 3},
		"BITPIX=-32" + axes:                          bytes.Repeat([]byte{0xc0, 0x20, 0, 0, 0x42, 1, 2, 3}, 3),
		"BITPIX=-64" + axes:                          doubles,
	} {
		want := unitOfCards("SIMPLE=T|"+stored+sky, values)
		got, said := carry(t, Options{}, unitOfCards("SIMPLE=T|"+stored+"|CHECKSUM='x'"+sky, values), ".fits")
		if !bytes.Equal(got, want) || strings.Contains(said, "lacks") {
			t.Errorf("%s: got %q, and %s", stored, bytes.Fields(got[:2880]), said)
		}
		if _, said := carry(t, Options{}, want, ".tif"); !strings.Contains(said, "FITS header") {
			t.Error(said)
		}
	}
	primary := unitOfCards("SIMPLE=T|BITPIX=8|NAXIS=0|TELESCOP='HST'|OBJECT='N&'|CONTINUE  'GC'", nil)
	extension := unitOfCards("XTENSION='IMAGE'|BITPIX=8"+axes+"|PCOUNT=0"+sky, counting[uint8](6))
	want := unitOfCards("SIMPLE=T|BITPIX=8"+axes+"|TELESCOP='HST'"+sky, counting[uint8](6))
	got, said := carry(t, Options{}, slices.Concat(primary, extension), ".fits")
	if !bytes.Equal(got, want) || said != noWarnings {
		t.Errorf("an extension: got %q, and %s", bytes.Fields(got[:2880]), said)
	}
	_, said = carry(t, Options{}, slices.Concat(primary, extension, extension), ".fits")
	if !strings.Contains(said, "other FITS") {
		t.Error(said)
	}
}

func TestAnExtensionsOwnCardsCount(t *testing.T) {
	const axes, gain = "BITPIX=8|NAXIS=2|NAXIS1=2|NAXIS2=1", "|HIERARCH ESO DET GAIN=2"
	const filter = "|HIERARCH ESO INS FILTER='R'"
	primary := unitOfCards("SIMPLE=T|BITPIX=8|NAXIS=0|CDELT1=9|HIERARCH ESO  DET GAIN =1"+filter, nil)
	for inherit, cards := range map[string]string{"T": "|CDELT1=9" + filter + gain, "F": gain} {
		extension := unitOfCards("XTENSION='IMAGE'|"+axes+"|INHERIT="+inherit+gain, []byte{1, 2})
		got, said := carry(t, Options{}, slices.Concat(primary, extension), ".fits")
		if !bytes.Equal(got, unitOfCards("SIMPLE=T|"+axes+cards, []byte{1, 2})) ||
			strings.Contains(said, "primary FITS header") != (inherit == "F") {
			t.Errorf("INHERIT = %s: got %q, and %s", inherit, bytes.Fields(got[:2880]), said)
		}
	}
}

func TestAlphaIsKeptOrNamed(t *testing.T) {
	shallow := image.NewNRGBA(image.Rect(0, 0, 3, 1))
	shallow.Pix = []uint8{200, 7, 9, 0, 10, 99, 30, 1, 4, 5, 6, 255}
	deep := &image.NRGBA64{Pix: counting[uint8](16), Stride: 16, Rect: image.Rect(0, 0, 2, 1)}
	for _, want := range []image.Image{shallow, deep} {
		tiff, _ := carry(t, Options{}, asPNG(want), ".tif")
		file, said := carry(t, Options{}, tiff, ".png")
		if got, err := png.Decode(bytes.NewReader(file)); !reflect.DeepEqual(got, want) || said != noWarnings {
			t.Errorf("got %v, %v, and %s", got, err, said)
		}
	}
	file, _ := carry(t, Options{}, numpy("|u1", "False", "(1, 3, 4)", shallow.Pix...), ".npy")
	if shape, values := arrayIn(file); fmt.Sprint(shape, values) != fmt.Sprint([]int{1, 3, 4}, shallow.Pix) {
		t.Errorf("an array came back as %v, %v", shape, values)
	}
	plain := asPNG(shallow)
	file, _ = carry(t, Options{}, slices.Concat(plain[:33], pngChunk("eXIf", exif(2)), plain[33:]), ".png")
	if got, _ := png.Decode(bytes.NewReader(file)); got.At(0, 0) != shallow.At(2, 0) {
		t.Errorf("a mirrored picture begins with %v", got.At(0, 0))
	}
	grey := tifffile.Stack{Frames: 1, Height: 1, Width: 1, Channels: 2, Type: entries.Uint8}
	file, _ = carry(t, Options{}, tiffOf(grey, []float32{10, 20}), ".png")
	if got, _ := png.Decode(bytes.NewReader(file)); fmt.Sprint(got.At(0, 0)) != "{10 10 10 20}" {
		t.Errorf("grey came back as %v", got.At(0, 0))
	}
	if _, said := carry(t, Options{}, asPNG(shallow), ".jpg"); !strings.Contains(said, "laid over white") {
		t.Error(said)
	}
}

func TestMinIsWhiteCountsAreKeptOrNamed(t *testing.T) {
	source := countingTIFF(1, 1, 3, 1, metadata.Metadata{Black: math.MaxUint16})
	if frames, _ := valuesOf(t, Options{}, source); !slices.Equal(frames[0], []float64{65535, 65534, 65533}) {
		t.Errorf("they are seen as %v", frames)
	}
	if got, said := carry(t, Options{}, source, ".tif"); !bytes.Equal(got, source) || said != noWarnings {
		t.Errorf("the file differs, or %s", said)
	}
	if _, said := carry(t, Options{}, source, ".png"); !strings.Contains(said, "inverted") {
		t.Error(said)
	}
}

// FuzzCarry checks that whatever can be read is written to a file that can be read too.
func FuzzCarry(f *testing.F) {
	stack, _ := hyperstack()
	profile := profileOf("RGB ")[:128]
	binary.BigEndian.PutUint32(profile, 128)
	photo := &Picture{Image: testimage.Photo(8, 8, 3)}
	photo.metadata.Profile = profile
	photo.metadata.Resolution = metadata.Resolution{X: 300, Y: 72, Unit: metadata.Inch}
	for _, kind := range []Output{".png", ".jpg", ".tif", ".bmp", ".fits"} {
		var file bytes.Buffer
		kind.Encode(&file, photo)
		f.Add(file.Bytes(), uint8(len(kind)))
	}
	for i, content := range [][]byte{
		stack, fromBase64(turnedWebP), countingTIFF(1, 2, 2, 4, metadata.Metadata{Description: `{"shape": [2, 2, 4]}`}),
		countingTIFF(2, 2, 2, 3, metadata.Metadata{Separate: true, Planar: true}),
		countingTIFF(9, 9, 2, 1, metadata.Metadata{Description: `{"shape": [9, 9, 2]}`}),
		numpy("<u2", "False", "(2, 2, 4)", counting[uint16](16)...),
	} {
		f.Add(content, uint8(i))
	}
	f.Fuzz(func(t *testing.T, content []byte, choices uint8) {
		header, err := StatBytes("a", content)
		if err != nil || header.Size.X*header.Size.Y*header.layout.frames > 1<<14 {
			return
		}
		agreed, err := header.Alone(Options{Channels: Channels(choices % 3), Frames: Frames(choices / 3 % 3)})
		if err != nil {
			return
		}
		for _, kind := range []Output{".png", ".jpg", ".tif", ".fits", ".npy"} {
			source, _ := agreed.CarriedTo(kind)
			p, err := source.Read(StoredChannels, 0)
			var file bytes.Buffer
			if err != nil || kind.Holds(p, source.Frames) != nil ||
				kind.EncodeFrames(&file, source.Frames, source.Each(StoredChannels, 0)) != nil {
				continue
			}
			// A .npy may get more axes than are read.
			if _, err := StatBytes("b", file.Bytes()); err != nil && kind != ".npy" {
				t.Errorf("%s: %v", kind, err)
			}
		}
	})
}
