package undecoded

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
)

func section(file []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file)))
}

// plainFiles returns random pixels in each format. The WebP has its container only.
func plainFiles(t testing.TB, rng *rand.Rand) map[string][]byte {
	m := image.NewRGBA(image.Rect(0, 0, 1+rng.IntN(12), 1+rng.IntN(12)))
	for i := range m.Pix {
		m.Pix[i] = uint8(rng.Uint32())
		if i%4 == 3 {
			m.Pix[i] = 255
		}
	}
	var j, p, b, g bytes.Buffer
	err := errors.Join(jpeg.Encode(&j, m, nil), png.Encode(&p, m), bmp.Encode(&b, m), gif.Encode(&g, m, nil))
	if err != nil {
		t.Fatal(err)
	}
	return map[string][]byte{
		"JPEG": j.Bytes(), "PNG": p.Bytes(), "BMP": b.Bytes(),
		"GIF":  g.Bytes()[:g.Len()-1], // It is whole without its trailer.
		"WebP": []byte("RIFF\x16\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00" + strings.Repeat("\x00", 10)),
	}
}

func TestPlainFilesHaveNoCauseAndEveryCutIsSeen(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 3 {
		for format, file := range plainFiles(t, rng) {
			for length := range len(file) + 1 {
				content := section(file[:length])
				cause, cut := Why(format, content), CutShort(format, content)
				if cause != "" || cut != (length < len(file)) || Frames(format, content) != 1 {
					t.Fatalf("%s, %d of %d bytes: cause %q, cut short %t", format, length, len(file), cause, cut)
				}
			}
		}
	}
}

func checkCause(t *testing.T, format string, file []byte, want string) {
	t.Helper()
	if got := Why(format, section(file)); !strings.Contains(got, want) || (got == "") != (want == "") {
		t.Errorf("%s: the cause is %q, and should have %q", format, got, want)
	}
}

func segment(marker byte, data ...byte) []byte {
	return append([]byte{0xFF, marker, 0, byte(len(data) + 2)}, data...)
}

func frame(marker, precision byte, sampling ...byte) []byte {
	data := []byte{precision, 0, 8, 0, 8, byte(len(sampling))}
	for i, factors := range sampling {
		data = append(data, byte(i), factors, 0)
	}
	return segment(marker, data...)
}

func jpegOf(segments ...[]byte) []byte {
	const coded = "\x12\xff\x00\xff\xd0\x34\xff\xff\xd9"
	return slices.Concat([]byte("\xff\xd8"), slices.Concat(segments...), segment(0xDA), []byte(coded))
}

func TestCausesInJPEG(t *testing.T) {
	tables := segment(0xC4)
	for want, file := range map[string][]byte{
		"":                jpegOf(frame(0xC2, 8, 0x11), tables, segment(0xDD, 0, 0)),
		"restart markers": jpegOf(frame(0xC2, 8, 0x11), tables, segment(0xDD, 0, 1)),
		"no Huffman":      jpegOf(segment(0xE1, tables...), frame(0xC0, 8, 0x11)), // Only a thumbnail has them.
		"arithmetic":      jpegOf(frame(0xC9, 8, 0x11)),
		"12 bits":         jpegOf(frame(0xC1, 12, 0x11), tables),
		"lossless":        jpegOf(frame(0xC3, 16, 0x11), tables),
		"JPEG-LS":         jpegOf(frame(0xF7, 8, 0x11)),
		"hierarchical":    jpegOf(segment(0xDE), frame(0xC0, 8, 0x11), tables),
		"2 channels":      jpegOf(frame(0xC0, 8, 0x11, 0x11), tables),
		"Adobe":           jpegOf(frame(0xC0, 8, 0x11, 0x11, 0x11, 0x11), tables),
		"height":          jpegOf(frame(0xC0, 8, 0x11), tables, segment(0xDC, 0, 8)),
	} {
		checkCause(t, "JPEG", file, want)
	}
}

func TestSubsamplingIsNamedWhereGoRefusesIt(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		sampling := make([]byte, []int{1, 3, 4}[rng.IntN(3)])
		for i := range sampling {
			sampling[i] = 0x11 + byte(rng.IntN(2)*(rng.IntN(4)<<4+rng.IntN(4)))
		}
		file := jpegOf(frame(0xC0, 8, sampling...))
		_, err := jpeg.DecodeConfig(bytes.NewReader(file))
		if cause := Why("JPEG", section(file)); strings.Contains(cause, "subsampling") != (err != nil) {
			t.Fatalf("sampling %x: the cause is %q, and Go says %v", sampling, cause, err)
		}
	}
}

func TestCausesInBMP(t *testing.T) {
	for _, c := range []struct {
		infoSize, depth, compression, gap uint32
		want                              string
	}{
		{12, 24, 0, 0, "OS/2"}, {64, 24, 0, 0, "OS/2"}, {56, 24, 0, 0, "Adobe"},
		{40, 8, 1, 0, "run-length"}, {40, 4, 2, 0, "run-length"}, {40, 0, 4, 0, "JPEG"}, {40, 0, 5, 0, "PNG"},
		{40, 16, 0, 0, "16 bits"}, {40, 32, 3, 12, "masks"}, {124, 32, 3, 0, "masks"}, {40, 24, 0, 2, "gap"},
		{41, 24, 0, 0, ""}, {40, 23, 0, 0, ""}, {40, 24, 99, 0, ""},
	} {
		const planes = 1
		fields := []uint32{200, 0, 14 + c.infoSize + c.gap, c.infoSize, 1, 1, planes | c.depth<<16, c.compression}
		file, _ := binary.Append([]byte("BM"), binary.LittleEndian, fields)
		file = append(file, make([]byte, 200-len(file))...)
		if _, err := bmp.Decode(bytes.NewReader(file)); err == nil || CutShort("BMP", section(file)) {
			t.Errorf("%+v is decoded, or is called cut short", c)
		}
		checkCause(t, "BMP", file, c.want)
	}
}

func TestAnimationsAndApplesPNG(t *testing.T) {
	files := plainFiles(t, rand.New(rand.NewPCG(5, 6)))
	checkCause(t, "PNG", slices.Concat(files["PNG"][:8], []byte("\x00\x00\x00\x00CgBIsums"), files["PNG"][8:]), "Apple")
	const headerEnd, control = 33, "\x00\x00\x00\x08acTL\x00\x00\x00\x05\x00\x00\x00\x00sums"
	if got := Frames("PNG", section(slices.Insert(files["PNG"], headerEnd, []byte(control)...))); got != 5 {
		t.Errorf("an animation of 5 frames has %d", got)
	}
}

func TestAGIFWhoseFrameOverhangs(t *testing.T) {
	const canvasWidthAt = 6
	file := plainFiles(t, rand.New(rand.NewPCG(5, 6)))["GIF"]
	file[canvasWidthAt]--
	checkCause(t, "GIF", file, "beyond its canvas")
}

func FuzzExamine(f *testing.F) {
	for _, file := range plainFiles(f, rand.New(rand.NewPCG(7, 8))) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		for _, format := range []string{"JPEG", "PNG", "BMP", "WebP", "GIF"} {
			cause, frames := Why(format, section(file)), Frames(format, section(file))
			if cause != "" && !strings.HasPrefix(cause, "it ") || frames < 1 {
				t.Fatalf("as a %s it has the cause %q and %d frames", format, cause, frames)
			}
		}
	})
}
