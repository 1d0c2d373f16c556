// Package gifframes reads the frames of a GIF one at a time, as a viewer shows them.
package gifframes

import (
	"bytes"
	"errors"
	"image"
	"image/draw"
	"image/gif"
	"io"
	"iter"
)

// Count returns the number of whole frames, without decoding them. It fails only
// if there is none: a fault further on ends the count, and [Each] reports it.
func Count(r io.Reader) (int, error) {
	blocks, err := newWalker(r)
	if err != nil {
		return 0, err
	}
	for err == nil {
		_, err = blocks.next(io.Discard)
	}
	if blocks.frames == 0 {
		return 0, err
	}
	return blocks.frames, nil
}

// Each yields every frame on the whole canvas, which is transparent where nothing
// is drawn, as in a browser. An error ends the sequence; it wraps
// io.ErrUnexpectedEOF if the file ends within a block.
//
// The image is one *image.RGBA, on which the next frame is drawn in turn. It has
// the size that gif.DecodeConfig gives, which the caller must check first.
func Each(r io.Reader) iter.Seq2[image.Image, error] {
	return func(yield func(image.Image, error) bool) {
		if err := play(r, yield); err != nil {
			yield(nil, err)
		}
	}
}

// play yields frames until they end, one fails, or yield declines.
func play(r io.Reader, yield func(image.Image, error) bool) error {
	blocks, err := newWalker(r)
	if err != nil {
		return err
	}
	screen, err := gif.DecodeConfig(bytes.NewReader(blocks.head.Bytes()))
	if err != nil {
		return err
	}
	var canvas *image.RGBA
	var single bytes.Buffer // single holds a GIF of one frame.
	for {
		single.Reset()
		single.Write(blocks.head.Bytes())
		disposal, err := blocks.next(&single)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		frame, err := gif.Decode(&single)
		if err != nil {
			return err
		}
		if canvas == nil {
			canvas = image.NewRGBA(image.Rect(0, 0, screen.Width, screen.Height))
		}
		area := frame.Bounds()
		restored := afterDisposal(canvas, area, disposal)
		draw.Draw(canvas, area, frame, area.Min, draw.Over)
		more := yield(canvas, nil)
		if !more {
			return nil
		}
		if restored != nil {
			draw.Draw(canvas, area, restored, area.Min, draw.Src)
		}
	}
}

// afterDisposal returns what replaces a frame that is about to be drawn on an
// area of the canvas, or nil if the frame stays.
func afterDisposal(canvas *image.RGBA, area image.Rectangle, disposal byte) image.Image {
	switch disposal {
	case gif.DisposalBackground:
		return image.Transparent
	case gif.DisposalPrevious:
		previous := image.NewRGBA(area)
		draw.Draw(previous, area, canvas, area.Min, draw.Src)
		return previous
	}
	return nil
}
