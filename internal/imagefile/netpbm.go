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

// netpbm reads PBM, PGM, PPM and PAM. It is written here because
// kovidgoyal/imaging's decoder skips first pixels whose value is the code of a
// blank, which makes it fail on ordinary dark photos.
type netpbm struct {
	*bufio.Reader
	kind                        byte // '1' to '7'
	width, height, depth, white int
	err                         error // the first
}

func (p *netpbm) byte() (b byte) {
	if p.err == nil {
		b, p.err = p.ReadByte()
	}
	return b
}

// word returns the next run of at most limit characters outside comments. It
// takes the one blank that ends a shorter run along.
func (p *netpbm) word(limit int) string {
	var word []byte
	for len(word) < limit && p.err == nil {
		b := p.byte()
		for comment := b == '#'; comment && b != '\n' && b != '\r' && p.err == nil; {
			b = p.byte()
		}
		if b > ' ' {
			word = append(word, b)
		} else if len(word) > 0 {
			if p.err == io.EOF {
				p.err = nil
			}
			break
		}
	}
	return string(word)
}

func (p *netpbm) number(digits int) int {
	value, err := strconv.ParseUint(p.word(digits), 10, 31)
	if p.err == nil && err != nil {
		p.err = errors.New("it has text where a number belongs")
	}
	return int(value)
}

const longestWord = 32

func readNetpbmHeader(r io.Reader) (*netpbm, error) {
	p := &netpbm{Reader: bufio.NewReader(r), depth: 1, white: 1}
	p.byte()
	fields := map[string]*int{"WIDTH": &p.width, "HEIGHT": &p.height, "DEPTH": &p.depth, "MAXVAL": &p.white}
	if p.kind = p.byte(); p.kind == '7' {
		for word := ""; word != "ENDHDR" && p.err == nil; {
			if word = p.word(longestWord); fields[word] != nil {
				*fields[word] = p.number(longestWord)
			}
		}
	} else {
		p.width, p.height = p.number(longestWord), p.number(longestWord)
		if p.kind != '1' && p.kind != '4' {
			p.white = p.number(longestWord)
		}
		if p.kind == '3' || p.kind == '6' {
			p.depth = 3
		}
	}
	if p.err == nil && (p.white < 1 || p.white > raster.White || p.depth < 1 || p.depth > 4) {
		p.err = fmt.Errorf("it claims %d channels with the largest value %d", p.depth, p.white)
	}
	return p, p.err
}

func netpbmConfig(r io.Reader) (image.Config, error) {
	p, err := readNetpbmHeader(r)
	return image.Config{Width: p.width, Height: p.height}, err
}

// row reads the samples of the next row.
func (p *netpbm) row(samples []uint16) {
	var bits byte
	for i := range samples {
		var v int
		switch {
		case p.kind == '1':
			v = 1 - min(p.number(1), 1)
		case p.kind < '4':
			v = p.number(longestWord)
		case p.kind == '4':
			if i%8 == 0 {
				bits = p.byte()
			}
			v = int(^bits >> (7 - i%8) & 1)
		case p.white > 255:
			v = int(p.byte())<<8 | int(p.byte())
		default:
			v = int(p.byte())
		}
		samples[i] = raster.Sample(float64(v) / float64(p.white))
	}
}

func decodeNetpbm(r io.Reader) (image.Image, error) {
	p, err := readNetpbmHeader(r)
	if err != nil {
		return nil, err
	}
	channels := 1 + (p.depth-1)&2
	out := &Picture{Image: raster.New(p.width, p.height, channels), Deep: p.white > 255}
	samples := make([]uint16, p.width*p.depth)
	for y := 0; y < p.height && p.err == nil; y++ {
		p.row(samples)
		if p.depth == channels {
			copy(out.Row(y), samples)
			continue
		}
		for x := range p.width {
			pixel := samples[x*p.depth:]
			out.Set(x, y, color.NRGBA64{R: pixel[0], G: pixel[channels/2], B: pixel[channels-1], A: pixel[channels]})
			out.Transparent = out.Transparent || pixel[channels] != raster.White
		}
	}
	return out, p.err
}
