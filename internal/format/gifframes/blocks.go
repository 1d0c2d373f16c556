package gifframes

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

// These codes and sizes are from "Graphics Interchange Format, Version 89a".
const (
	extensionCode = 0x21
	imageCode     = 0x2C
	trailerCode   = 0x3B
	controlLabel  = 0xF9 // This extension gives the next frame its transparency and its disposal.

	screenSize     = 13 // This is the signature and the descriptor of the canvas.
	screenFlagsAt  = 10
	descriptorSize = 9 // This is a frame's descriptor, which ends with its flags.
	controlSize    = 8 // This is a control extension from its code to its terminator.
	controlFlagsAt = 3

	paletteFlag   = 0x80
	paletteBits   = 0x07
	disposalShift = 2
	disposalBits  = 0x07
)

// walker steps through the blocks of a GIF without decoding them. It copies them only to
// memory or to nowhere, which cannot fail.
type walker struct {
	source *bufio.Reader
	// head holds the file's bytes up to the end of its global palette.
	head bytes.Buffer
	// frames is the number of whole frames that were passed.
	frames int
}

func newWalker(r io.Reader) (*walker, error) {
	w := &walker{source: bufio.NewReader(r)}
	screen, err := w.pass(&w.head, screenSize)
	if err != nil {
		return nil, err
	}
	_, err = w.pass(&w.head, paletteSize(screen[screenFlagsAt]))
	return w, err
}

// paletteSize returns the bytes of the palette that flags announce.
func paletteSize(flags byte) int {
	const channels = 3
	if flags&paletteFlag == 0 {
		return 0
	}
	return channels << (1 + flags&paletteBits)
}

// pass copies count bytes to out. It returns them too, valid until the next read.
func (w *walker) pass(out io.Writer, count int) ([]byte, error) {
	data, err := w.source.Peek(count)
	if errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("the GIF ends within a block: %w", io.ErrUnexpectedEOF)
	}
	if err != nil {
		return nil, err
	}
	out.Write(data)
	_, err = w.source.Discard(count)
	return data, err
}

// passChain copies pieces, each behind its length, up to the empty one that ends them.
func (w *walker) passChain(out io.Writer) error {
	for {
		length, err := w.pass(out, 1)
		if err != nil || length[0] == 0 {
			return err
		}
		if _, err := w.pass(out, int(length[0])); err != nil {
			return err
		}
	}
}

// next copies the next frame to out, behind its control extension, and returns
// its disposal. After the last frame it returns io.EOF, with or without a trailer.
func (w *walker) next(out io.Writer) (disposal byte, err error) {
	for {
		code, err := w.source.ReadByte()
		switch {
		case errors.Is(err, io.EOF) && w.frames == 0:
			return 0, fmt.Errorf("the GIF ends before its first frame: %w", io.ErrUnexpectedEOF)
		case err != nil:
			return 0, err
		case code == trailerCode && w.frames == 0:
			return 0, errors.New("the GIF has no frame")
		case code == trailerCode:
			return 0, io.EOF
		case code == imageCode:
			return disposal, w.passFrame(out)
		case code == extensionCode:
			control, err := w.passExtension(out)
			if err != nil {
				return 0, err
			}
			if control != nil {
				disposal = control[controlFlagsAt] >> disposalShift & disposalBits
			}
		case code != 0: // Some writers leave a spare terminator between blocks.
			return 0, fmt.Errorf("the GIF has a block of the unknown type %#02x", code)
		}
	}
}

// passExtension copies a control extension to out and returns it. It skips any other.
func (w *walker) passExtension(out io.Writer) (control []byte, err error) {
	label, err := w.pass(io.Discard, 1)
	if err != nil {
		return nil, err
	}
	if label[0] != controlLabel {
		return nil, w.passChain(io.Discard)
	}
	control = []byte{extensionCode, controlLabel}
	rest, err := w.pass(io.Discard, controlSize-len(control))
	if err != nil {
		return nil, err
	}
	control = append(control, rest...)
	out.Write(control)
	return control, nil
}

// passFrame copies a frame whose code has been read.
func (w *walker) passFrame(out io.Writer) error {
	const codeWidthSize = 1 // This byte stands between the palette and the compressed pixels.
	out.Write([]byte{imageCode})
	descriptor, err := w.pass(out, descriptorSize)
	if err != nil {
		return err
	}
	if _, err := w.pass(out, paletteSize(descriptor[descriptorSize-1])+codeWidthSize); err != nil {
		return err
	}
	if err := w.passChain(out); err != nil {
		return err
	}
	w.frames++
	return nil
}
