package imagefile

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/internal/warning"
)

// save writes content under a name that says nothing true of it.
func save(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "été 写真.JPG")
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// openBytes returns a file named "a", as the only input of its run.
func openBytes(options Options, content []byte) (*File, error) {
	header, err := StatBytes("a", content)
	if err != nil {
		return nil, err
	}
	return header.Alone(options)
}

func mustOpen(t *testing.T, options Options, content []byte) *File {
	t.Helper()
	f, err := openBytes(options, content)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func load(t *testing.T, content []byte, channels int) *Picture {
	t.Helper()
	p, err := Read(save(t, content), channels)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func encoded(kind Output, m *raster.Image, deep bool) []byte {
	var file bytes.Buffer
	kind.Encode(&file, &Picture{Image: m, Deep: deep})
	return file.Bytes()
}

func asPNG(img image.Image) []byte {
	var file bytes.Buffer
	EncodePNG(&file, img)
	return file.Bytes()
}

func fromBase64(text string) []byte {
	content, _ := base64.StdEncoding.DecodeString(text)
	return content
}

// near reports whether a 16-bit sample is within slack of an 8-bit level.
func near(got float32, level, slack float64) bool { return math.Abs(float64(got)/257-level) <= slack }

func TestLosslessKindsKeepEverySample(t *testing.T) {
	for _, kind := range []Output{".png", ".tif", ".bmp", ".pgm", ".ppm", ".npy"} {
		for _, channels := range []int{1, 3} {
			for _, deep := range []bool{false, true} {
				want := testimage.Noise(13, 7, channels, 1<<16, 1)
				want.Pix[0] = 32 * 257 // the code of a blank, which must not be skipped as one
				if !deep {
					want.RoundTo8()
				}
				if kind.Holds(&Picture{Image: want, Deep: deep}, 1) != nil {
					continue
				}
				got := load(t, encoded(kind, want, deep), channels)
				if !slices.Equal(got.Pix, want.Pix) || got.Deep != deep && kind != ".npy" {
					t.Errorf("%s, %d channels, deep %t: changed", kind, channels, deep)
				}
			}
		}
	}
}

func TestScalingKeepsDepthAndShape(t *testing.T) {
	ramp := testimage.Draw(301, 200, func(x, y int) uint16 { return uint16(10*x + y) }) // 12 bits
	file := mustOpen(t, Options{}, encoded(".png", ramp, true))
	for limit, want := range map[int]image.Point{100: {151, 100}, 200: {301, 200}, 999: {301, 200}, 0: {301, 200}} {
		p, err := file.Read(1, limit)
		if err != nil || p.Size() != want {
			t.Fatalf("limit %d: got %v, %v", limit, p.Size(), err)
		}
		for y := 2; y < p.Height-2; y++ {
			for x := 2; x < p.Width-2; x++ {
				sourceX := (float64(x)+0.5)*301/float64(p.Width) - 0.5
				sourceY := (float64(y)+0.5)*200/float64(p.Height) - 0.5
				exact := 10*sourceX + sourceY
				if got := p.Row(y)[x]; math.Abs(float64(got)-exact) > 2 { // two roundings; 8 bits would be off by 128
					t.Fatalf("limit %d: (%d, %d) is %v, want %.1f", limit, x, y, got, exact)
				}
			}
		}
	}
}

// exif returns EXIF data whose only tag is the orientation.
func exif(orientation int) []byte {
	const before = "II*\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00"
	return slices.Concat([]byte(before), []byte{byte(orientation)}, make([]byte, 7))
}

func pngChunk(kind string, data []byte) []byte {
	body := append([]byte(kind), data...)
	length := binary.BigEndian.AppendUint32(nil, uint32(len(data)))
	checksum := binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(body))
	return slices.Concat(length, body, checksum)
}

func TestEveryOrientationIsMadeUpright(t *testing.T) {
	stored := testimage.Photo(24, 16, 1)
	var compressed bytes.Buffer
	jpeg.Encode(&compressed, stored.Standard(), &jpeg.Options{Quality: 100})
	app1 := func(data string) []byte { return append([]byte{0xff, 0xe1, 0, byte(len(data) + 2)}, data...) }
	plain := encoded(".png", stored, false)
	const afterHeader = 33
	jpegStart, jpegRest := compressed.Bytes()[:2], compressed.Bytes()[2:]
	alike := func(a, b float32) bool { return near(a, float64(b)/257, 2) } // even the best JPEG rounds
	for i, turn := range []func(image.Image) *image.NRGBA{
		imaging.Clone, imaging.FlipH, imaging.Rotate180, imaging.FlipV,
		imaging.Transpose, imaging.Rotate270, imaging.Transverse, imaging.Rotate90,
	} {
		want, tag := raster.From(turn(stored), 1), exif(i+1)
		xmp := app1("http://ns.adobe.com/xap/1.0/\x00<x/>")
		profile := fmt.Appendf(nil, "Raw profile type exif\x00\nexif\n 26\n%x\n", tag)
		for kind, content := range map[string][]byte{
			"JPEG with XMP first": slices.Concat(jpegStart, xmp, app1(exifPrefix+string(tag)), jpegRest),
			"JPEG with fill bytes": slices.Concat(jpegStart, xmp, []byte{0xff, 0xff, 0xff},
				app1(exifPrefix+string(tag)), jpegRest),
			"PNG":                slices.Concat(plain[:afterHeader], pngChunk("eXIf", tag), plain[afterHeader:]),
			"PNG with a profile": slices.Concat(plain[:afterHeader], pngChunk("tEXt", profile), plain[afterHeader:]),
		} {
			file, _ := Stat(save(t, content))
			got := load(t, content, 1)
			if file.Size != want.Size() || got.Size() != want.Size() || !slices.EqualFunc(got.Pix, want.Pix, alike) {
				t.Errorf("%s, orientation %d: not upright", kind, i+1)
			}
		}
	}
	if p := load(t, fromBase64(turnedWebP), 1); p.Size() != image.Pt(16, 32) || p.Row(0)[0] > p.Row(31)[0] {
		t.Errorf("WebP: not upright")
	}
}

func TestLossyWebPHasLimitedRange(t *testing.T) {
	if row := load(t, fromBase64(lossyWebP), 1).Row(8); !near(row[4], 10, 1.5) || !near(row[27], 245, 1.5) {
		t.Errorf("levels 10 and 245 became %d and %d", int(row[4]/257), int(row[27]/257))
	}
}

func TestTransparencyLiesOverWhite(t *testing.T) {
	img := &image.NRGBA{Pix: []uint8{200, 0, 0, 0, 0, 0, 0, 51, 0, 0, 0, 255}, Stride: 12, Rect: image.Rect(0, 0, 3, 1)}
	pam := append([]byte("P7\nWIDTH 3\nHEIGHT 1\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n"), img.Pix...)
	for _, content := range [][]byte{asPNG(img), pam} {
		p := load(t, content, 1)
		warned := len(p.Warnings()) == 1 && p.Warnings()[0].Code == warning.Transparent
		if !warned || !slices.Equal(p.Pix, []float32{255 * 257, 204 * 257, 0}) {
			t.Errorf("got %v, %q", p.Pix, p.Warnings())
		}
	}
}

// bitmap returns a BMP of one pixel, whose bytes are 1, 2, 3 and 0.
func bitmap(infoSize, compression, alphaMask uint32) []byte {
	const planesAndDepth = 1 | 32<<16
	pixelsAt := 14 + max(infoSize, 40+4*compression)
	file, _ := binary.Append([]byte("BM"), binary.LittleEndian, []uint32{pixelsAt + 4, 0, pixelsAt,
		infoSize, 1, 1, planesAndDepth, compression, 4, 0, 0, 0, 0, 0xff0000, 0xff00, 0xff, alphaMask})
	return append(append(file, make([]byte, 100)...)[:pixelsAt], 1, 2, 3, 0)
}

func TestTheFourthByteOfABMPIsAlphaOnlyUnderAMask(t *testing.T) {
	const plain, masked = 0, 3
	for i, content := range [][]byte{
		bitmap(40, plain, 0), bitmap(108, plain, 0), bitmap(124, plain, 0xff000000),
		bitmap(40, masked, 0), bitmap(56, masked, 0), bitmap(124, masked, 0),
	} {
		if p := load(t, content, 3); p.Transparent || !slices.Equal(p.Pix, []float32{3 * 257, 2 * 257, 257}) {
			t.Errorf("file %d: got %v", i, p.Pix)
		}
	}
	if !load(t, bitmap(124, masked, 0xff000000), 3).Transparent {
		t.Error("alpha under its mask was dropped")
	}
}

func TestColourBecomesUnroundedLuma(t *testing.T) {
	green := color.RGBA{G: 255, A: 255}
	for kind, content := range map[string][]byte{
		"RGB":     asPNG(imaging.New(2, 2, green)),
		"palette": asPNG(image.NewPaletted(image.Rect(0, 0, 2, 2), color.Palette{green})),
		"CMYK":    fromBase64(cmykJPEG),
	} {
		if got := load(t, content, 1).Pix[0]; !near(got, 0.587*255, 0.01) {
			t.Errorf("%s: got %v", kind, float64(got)/257)
		}
	}
}

func TestOnlyTheFirstFrameIsRead(t *testing.T) {
	palette := color.Palette{color.Black, color.White}
	first := image.NewPaletted(image.Rect(5, 6, 8, 8), palette)
	first.SetColorIndex(5, 6, 1)
	var file bytes.Buffer
	gif.EncodeAll(&file, &gif.GIF{
		Image:  []*image.Paletted{first, image.NewPaletted(image.Rect(0, 0, 9, 9), palette)},
		Delay:  []int{1, 1},
		Config: image.Config{ColorModel: palette, Width: 9, Height: 9},
	})
	if p := load(t, file.Bytes(), StoredChannels); p.Width != 9 || p.Luma(5, 6) != raster.White || p.Luma(6, 6) != 0 {
		t.Errorf("GIF: got %v", p.Pix)
	}
	if p := load(t, fromBase64(twoPageTIFF), StoredChannels); !slices.Equal(p.Pix, slices.Repeat([]float32{2570}, 6)) {
		t.Errorf("TIFF: got %v", p.Pix)
	}
}

func TestAnAnimatedPNGSaysHowManyFramesAreLeftUnread(t *testing.T) {
	const headerEnd = 33
	control := pngChunk("acTL", []byte{0, 0, 0, 5, 0, 0, 0, 0})
	file := slices.Insert(encoded(".png", testimage.Photo(8, 8, 1), false), headerEnd, control...)
	if _, err := openBytes(Options{}.ForRestoring(), file); !strings.Contains(fmt.Sprint(err), "--frames first") {
		t.Errorf("where all frames are wanted: %v", err)
	}
	said := load(t, file, 1).Warnings()
	if len(said) != 1 || said[0].Code != warning.Animation || !strings.Contains(said[0].String(), "5 frames") {
		t.Errorf("the warnings are %v", said)
	}
}

func TestNetpbmVariants(t *testing.T) {
	for _, content := range []string{
		"P1 3 1 101", "P1\n# note\n3 1\n1 0 1\n", "P4 3 1\n\xa0", "P2 3 1 7 0 7 0",
		"P5 3 #c\n1 4095\n\x00\x00\x0f\xff\x00\x00", "P3 3 1 999 0 0 0 999 999 999 0 0 0",
	} {
		if p := load(t, []byte(content), 1); !slices.Equal(p.Pix, []float32{0, raster.White, 0}) {
			t.Errorf("%q: got %v", content, p.Pix)
		}
	}
}

func TestSubsampledGreenIsInterpolated(t *testing.T) {
	a := axis{pix: []uint8{0, 0, 80, 80, 160, 160}, length: 6, step: 1, lines: 1}
	if !a.repeats(0) {
		t.Fatal("repeated samples were not seen")
	}
	a.interpolate(0)
	if !slices.Equal(a.pix, []uint8{0, 20, 60, 100, 140, 160}) {
		t.Errorf("got %v", a.pix)
	}
}

// numpy returns a .npy file with the given fields in its header.
func numpy[T int16 | uint16 | uint8 | float32 | float64](descr, fortran, shape string, values ...T) []byte {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n", descr, fortran, shape)
	var order binary.ByteOrder = binary.LittleEndian
	if descr[0] == '>' {
		order = binary.BigEndian
	}
	file, _ := binary.Append(fmt.Appendf(nil, "\x93NUMPY\x01\x00%c\x00%s", len(header), header), order, values)
	return file
}

// tiffWith returns the header of a 4×4 TIFF with further tags, as pairs of a number and a value.
func tiffWith(tags ...uint16) []byte {
	tags = append([]uint16{256, 4, 257, 4, 258, 8}, tags...)
	words := []uint16{0x4949, 42, 8, 0, uint16(len(tags) / 2)}
	for pair := range slices.Chunk(tags, 2) {
		words = append(words, pair[0], 3, 1, 0, pair[1], 0)
	}
	file, _ := binary.Append(nil, binary.LittleEndian, append(words, 0, 0))
	return file
}

// archive is the beginning of a .npz.
var archive = "PK\x03\x04" + strings.Repeat("\x00", 26) + "arr_0.npy"

func TestRefusalsNameTheFileAndTheCause(t *testing.T) {
	good := testimage.Photo(40, 40, 1)
	half := func(kind Output) []byte {
		file := encoded(kind, good, false)
		return file[:len(file)/2]
	}
	hugeTIFF := tiffWith(259, 8, 262, 1, 273, 8, 279, 16)
	copy(hugeTIFF[18:], "\xff\xff")
	copy(hugeTIFF[30:], "\xff\xff")
	hugePNGHeader := pngChunk("IHDR", []byte("\x00\x01\x86\xa0\x00\x01\x86\xa0\x08\x00\x00\x00\x00"))
	runLengthBMP := encoded(".bmp", good, false)
	runLengthBMP[30] = 1
	arithmeticJPEG := bytes.Replace(encoded(".jpg", good, false), []byte("\xff\xc0"), []byte("\xff\xc9"), 1)
	const convertIfValid = "; if another program opens it, convert it to a plain PNG"
	const convert = " is not read, only " + Kinds + "; convert it to PNG"
	for _, c := range []struct {
		cause   string
		content []byte
	}{
		{"empty", nil},
		{"not an image", []byte("BMW service notes, March")},
		{"cut short", half(".png")},
		{"cut short", half(".jpg")},
		{"cut short", half(".tif")},
		{"cut short", half(".bmp")},
		{"cut short", half(".pgm")},
		{"cut short", half(".npy")},
		{"cut short", fromBase64(lossyWebP)[:50]},
		{"cut short", []byte("GIF89a\x01\x00\x01\x00\x80\x00\x00")},
		{convertIfValid, runLengthBMP},
		{convertIfValid, arithmeticJPEG},
		{"HEIC" + convert, []byte("\x00\x00\x00\x18ftypheic\x00\x00\x00\x00")},
		{"AVIF" + convert, []byte("\x00\x00\x00\x18ftypavif\x00\x00\x00\x00")},
		{"animated WebP" + convert, []byte("RIFF\x00\x01\x00\x00WEBPVP8X\x0a\x00\x00\x00\x12\x00\x00\x00")},
		{"JPEG compression" + convert, tiffWith(259, 7, 262, 1, 273, 8, 278, 4, 279, 16)},
		{"100000x100000 pixels", slices.Concat([]byte("\x89PNG\r\n\x1a\n"), hugePNGHeader)},
		{"TIFF", hugeTIFF},
		{"250 megapixels", []byte("P5 2000000000 2000000000 255\n")},
		{"250 megapixels", numpy[uint8]("|u1", "False", "(4294967296, 4294967296)")},
		{"Octave's own format, which is not read; save it again with -v7", []byte("# Created by Octave 9.2.0")},
		{".npz is an archive of arrays; unzip it", []byte(archive)},
		{"without FITS inside; unpack it", gzipped(encoded(".npy", good, false))},
		{"largest value 0", []byte("P5 1 1 0\n\x00")},
		{"NaN or a mark for no data at row 0, column 1", numpy("<f8", "True", "(2, 2)", 0, 1, math.NaN(), 1)},
		{"+Inf at row 1, column 0", numpy("<f8", "False", "(2, 2)", 0, 1, math.Inf(1), 1)},
		{"neither an image nor a stack", numpy[uint8]("|u1", "False", "(3,)", 1, 2, 3)},
		{"cut short", []byte("P5 15000 15000 255\n")},
		{"cut short", numpy[float32]("<f4", "False", "(15000, 15000)")},
		{"type c16", numpy[float64]("<c16", "False", "(1, 1)", 1, 2)},
	} {
		path := save(t, c.content)
		_, err := Read(path, 1)
		if err == nil || !strings.HasPrefix(err.Error(), path+": ") || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("want %q, got %v", c.cause, err)
		}
	}
}

func TestFolderListsImagesSoundOrNot(t *testing.T) {
	dir, image := t.TempDir(), encoded(".png", testimage.Photo(8, 8, 1), false)
	for name, content := range map[string][]byte{
		"a.png": image, "bare": image, "broken.JPG": nil, "notes.txt": []byte("P1 meeting"), "._a.png": {0},
		"all.npz": []byte(archive), "log.gz": gzipped([]byte("text")), "data.h5": []byte("\x89HDF"), "c.fits.gz": nil,
	} {
		os.WriteFile(filepath.Join(dir, name), content, 0o666)
	}
	os.Mkdir(filepath.Join(dir, "inner.png"), 0o777)
	got, err := InFolder(dir)
	want := []string{filepath.Join(dir, "a.png"), filepath.Join(dir, "bare"), filepath.Join(dir, "broken.JPG"),
		filepath.Join(dir, "c.fits.gz")}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAJPEGIsNoLongerThanLibjpegReads(t *testing.T) {
	for size, fits := range map[image.Point]bool{{65500, 1}: true, {65501, 1}: false, {1, 65501}: false} {
		p := &Picture{Image: raster.New(size.X, size.Y, 1)}
		if err := Output(".jpg").Holds(p, 1); (err == nil) != fits || Output(".png").Holds(p, 1) != nil {
			t.Errorf("%v: got %v", size, err)
		}
	}
}
