package samplefiles

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"strings"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// pageText fills the page.
const pageText = `a child who cannot yet read will still see that a page is made of very few shapes. they come back
again and again, in every word and on every line, and only their order changes. give her a pair of scissors and a
rainy day, and she might cut the page up and sort the pieces into heaps. one heap would grow quickly, while another
would get just a scrap or two. by evening she would have found the alphabet, without being told that there was such
a thing, or how many heaps to make. much of the world is built in the same way. a wall is one brick, laid a thousand
times over. a crystal is one small group of atoms, and a woven cloth is one crossing of two threads. the night sky
is a single point of light, copied by the lens wherever a star may be. even a picture of a garden, which seems to
have no plan at all, is mostly edges, bars and corners that differ only in place and in strength. whoever knows the
pieces can describe the whole very briefly, by saying which piece goes where. the puzzle is that both must be found
at once. if you knew the shapes you could look for their places, and if you knew the places you could work out the
shapes. so begin with a guess, however bad. mark each spot where it fits, and change it a little towards what lies
under the marks. then do so again. before long a vague blob becomes a bowl, the bowl grows a stem, and a letter
looks back at you. common ones come first, and rare ones may never come, for a shape must turn up often to pay for
its keep. nobody has to know what the words mean, or from which side they should be read. a program could do as
much with a book in a forgotten script, with cells under a microscope, or with footprints on a muddy bank. it would
hand back a few small pictures and a map for each, and leave it to us to give them names. that may seem a humble
kind of knowledge, but most kinds began with somebody who saw the same thing twice, and thought of counting how
often it came. the rest is patience, a good lamp, and a big enough table on which to spread the heaps out. when the
rain stops she will go out to play, and find that the fence, the roof and the ferns by the gate are pages too.`

// drawPage returns a PNG of that text. Each letter stands on a whole pixel, and so is the same wherever it recurs.
func drawPage() ([]byte, error) {
	const side, margin, letterSize, lineHeight = 512, 12, 14, 16
	typeface, err := opentype.Parse(liberationsansregular.TTF)
	if err != nil {
		return nil, err
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: letterSize, DPI: 72, Hinting: font.HintingFull})
	if err != nil {
		return nil, err
	}
	page := image.NewGray(image.Rect(0, 0, side, side))
	draw.Draw(page, page.Rect, image.White, image.Point{}, draw.Src)
	pen := font.Drawer{Dst: page, Src: image.Black, Face: face, Dot: fixed.P(margin, margin+letterSize)}
	for word := range strings.FieldsSeq(pageText) {
		if pen.Dot.X+pen.MeasureString(word) > fixed.I(side-margin) {
			pen.Dot = fixed.P(margin, pen.Dot.Y.Round()+lineHeight)
		}
		pen.DrawString(word + " ")
	}
	var file bytes.Buffer
	err = png.Encode(&file, page)
	return file.Bytes(), err
}
