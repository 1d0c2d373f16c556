package imagefile

import (
	"bufio"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"strconv"

	"github.com/patchdict/patchdict/internal/raster"
)

// The kinds of Netpbm file, by the digit after the P that begins it. A plain file
// holds its samples as text, and a raw one as bytes.
const (
	plainPBM = '1'
	plainPGM = '2'
	plainPPM = '3'
	rawPBM   = '4'
	rawPGM   = '5'
	rawPPM   = '6'
	rawPAM   = '7'
)

// longestWord bounds the length of a keyword or a number.
const longestWord = 32

// netpbmReader reads PBM, PGM, PPM and PAM. It is written here because
// kovidgoyal/imaging's decoder skips first pixels whose value is the code of a
// blank, which makes it fail on ordinary dark photos.
type netpbmReader struct {
	source *bufio.Reader
	kind   byte // kind is one of plainPBM to rawPAM.
	width  int
	height int
	depth  int   // depth is the number of samples in a pixel. With 2 or 4, the last is alpha.
	white  int   // white is the largest value of a sample.
	err    error // err is the first error. Once it is set, nothing more is read.
}

// nextByte returns the next byte, or 0 after an error.
func (p *netpbmReader) nextByte() (b byte) {
	if p.err == nil {
		b, p.err = p.source.ReadByte()
	}
	return b
}

// nextTextByte is nextByte, but takes a comment for the line break that ends it.
func (p *netpbmReader) nextTextByte() byte {
	b := p.nextByte()
	if b == '#' {
		for b != '\n' && b != '\r' && p.err == nil {
			b = p.nextByte()
		}
	}
	return b
}

// nextWord skips blanks, and returns the next run of at most limit other
// characters. It also consumes the one blank that ends a shorter run.
func (p *netpbmReader) nextWord(limit int) string {
	var word []byte
	for len(word) < limit && p.err == nil {
		b := p.nextTextByte()
		if b > ' ' {
			word = append(word, b)
		} else if len(word) > 0 {
			if p.err == io.EOF { // the last word needs no blank
				p.err = nil
			}
			break
		}
	}
	return string(word)
}

// nextNumber returns the next word, of at most the given digits, as a number.
func (p *netpbmReader) nextNumber(digits int) int {
	value, err := strconv.ParseUint(p.nextWord(digits), 10, 31)
	if p.err == nil && err != nil {
		p.err = errors.New("it has text where a number belongs")
	}
	return int(value)
}

// readNetpbmHeader returns a reader that stands at the first sample. It is never nil.
func readNetpbmHeader(r io.Reader) (*netpbmReader, error) {
	p := &netpbmReader{source: bufio.NewReader(r), depth: 1, white: 1}
	p.nextByte() // the P
	p.kind = p.nextByte()
	if p.kind == rawPAM {
		p.readPAMHeader()
	} else {
		p.width = p.nextNumber(longestWord)
		p.height = p.nextNumber(longestWord)
		if p.kind != plainPBM && p.kind != rawPBM {
			p.white = p.nextNumber(longestWord)
		}
		if p.kind == plainPPM || p.kind == rawPPM {
			p.depth = 3
		}
	}
	if p.err == nil && (p.white < 1 || p.white > raster.White || p.depth < 1 || p.depth > 4) {
		p.err = fmt.Errorf("it claims %d channels with the largest value %d", p.depth, p.white)
	}
	return p, p.err
}

// readPAMHeader reads the named fields of a PAM file, and skips other words.
func (p *netpbmReader) readPAMHeader() {
	for p.err == nil {
		switch p.nextWord(longestWord) {
		case "WIDTH":
			p.width = p.nextNumber(longestWord)
		case "HEIGHT":
			p.height = p.nextNumber(longestWord)
		case "DEPTH":
			p.depth = p.nextNumber(longestWord)
		case "MAXVAL":
			p.white = p.nextNumber(longestWord)
		case "ENDHDR":
			return
		}
	}
}

func netpbmConfig(r io.Reader) (image.Config, error) {
	p, err := readNetpbmHeader(r)
	config := image.Config{Width: p.width, Height: p.height}
	if p.depth < 3 {
		config.ColorModel = color.GrayModel
	}
	return config, err
}

// readRow fills samples from the next row. In a PBM file, 1 is black.
func (p *netpbmReader) readRow(samples []float32) {
	var bits byte // of 8 pixels of a raw PBM, the first one highest
	for i := range samples {
		var v int
		switch p.kind {
		case plainPBM:
			v = 1 - min(p.nextNumber(1), 1)
		case plainPGM, plainPPM:
			v = p.nextNumber(longestWord)
		case rawPBM:
			if i%8 == 0 {
				bits = p.nextByte()
			}
			v = int(^bits >> (7 - i%8) & 1)
		case rawPGM, rawPPM, rawPAM:
			v = int(p.nextByte())
			if p.white > 255 {
				v = v<<8 | int(p.nextByte())
			}
		}
		samples[i] = raster.Ordinary.Sample(float64(v) / float64(p.white))
	}
}

func decodeNetpbm(r io.Reader) (image.Image, error) {
	p, err := readNetpbmHeader(r)
	if err != nil {
		return nil, err
	}
	channels := 1
	if p.depth >= 3 {
		channels = 3
	}
	out := &Picture{Image: raster.New(p.width, p.height, channels), Deep: p.white > 255}
	samples := make([]float32, p.width*p.depth)
	for y := 0; y < p.height && p.err == nil; y++ {
		p.readRow(samples)
		if p.depth == channels {
			copy(out.Row(y), samples)
			continue
		}
		for x := range p.width {
			pixel := samples[x*p.depth:]
			alpha, first := uint16(pixel[channels]), uint16(pixel[0])
			c := color.NRGBA64{R: first, G: first, B: first, A: alpha}
			if channels == 3 {
				c.G, c.B = uint16(pixel[1]), uint16(pixel[2])
			}
			out.Set(x, y, c)
			if alpha != raster.White {
				out.Transparent = true
				out.markHole(y*p.width + x)
			}
		}
	}
	return out, p.err
}
