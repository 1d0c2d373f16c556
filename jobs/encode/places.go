package encode

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/format/npyfile"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/num/conv"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/safefile"
	"github.com/patchdict/patchdict/internal/usage"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs/motif"
	"github.com/patchdict/patchdict/patches"
)

// placeWriter writes the terms of one frame after the other, each in the order of atom, y and x.
type placeWriter func(frame int, terms []conv.Term) error

// float32Size is the number of bytes of an entry of the maps.
const float32Size = 4

// place is [Encoding.Run] for a convolutional dictionary. It writes maps to a .npy, and places to a table.
func (e Encoding) place(ctx context.Context, source input.Source, path string) (*Encoded, error) {
	d, extension := e.Dictionary, strings.ToLower(filepath.Ext(path))
	shape, _ := d.Shape()
	switch {
	case e.Matrix != "" || e.Stride != 0 || e.Offset != 0:
		return nil, usage.Errorf("--matrix, --stride and --offset do not apply to a convolutional dictionary")
	case e.Positive != "":
		return nil, usage.Errorf("--positive does not apply to a convolutional dictionary")
	case extension == ".mat":
		return nil, usage.Errorf(
			"%s: convolutional codes are written as maps to a .npy, or as places to a .csv or .tsv", path)
	}
	e.Reading.Channels = e.Reading.Channels.ForBlocks(shape.Color)
	file, err := source.Open(e.Reading)
	if err != nil {
		return nil, err
	}
	size := raster.Shrunk(file.Size, e.Size)
	if _, _, err := (patches.Grid{Shape: shape}).Dims(size); err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	done := &Encoded{Output: path, Atoms: d.Len(), Frames: file.Frames,
		Across: size.X + shape.Side - 1, Down: size.Y + shape.Side - 1, Placed: new(Placed)}
	if size != file.Size {
		done.Add(warning.OfScaling(file.Size, size))
	}
	const mostBytes = 4 << 30
	bytes := float32Size * float64(done.Frames) * float64(done.Atoms) * float64(done.Across) * float64(done.Down)
	if extension == ".npy" && bytes > mostBytes {
		return nil, fmt.Errorf("%s: the maps would take %.3g GB, nearly all of it zeros; "+
			"a .csv lists the places instead", path, bytes/(1<<30))
	}

	err = safefile.Write(ctx, path, func(w io.Writer) error {
		if extension == ".npy" {
			return e.placeFrames(ctx, file, done, mapsTo(w, done))
		}
		return e.placeFrames(ctx, file, done, tableTo(w, done, shape.Side, extension == ".tsv"))
	})
	if err != nil {
		return nil, err
	}
	done.setDensity(size, shape.Side)
	return done, nil
}

// setDensity counts the patches of area in frames of the given size, and the places for each.
func (e *Encoded) setDensity(size image.Point, side int) {
	area := float64(e.Frames) * float64(size.X*size.Y) / float64(side*side)
	e.Blocks, e.Used = int(area), float64(e.Places)/area
	if e.Places == 0 {
		e.Add(warning.New(warning.NoCode, "the code is empty: the image is flat, or λ is larger than any atom's match"))
	}
}

// placeFrames codes the frames, all at one λ. Where Keep chooses that, the first frame that has any detail decides.
func (e Encoding) placeFrames(ctx context.Context, file *imagefile.File, done *Encoded, write placeWriter) error {
	d, coding := e.Dictionary, e.Coding
	if coding == (dict.Coding{}) {
		coding = dict.Coding{Lambda: d.Convolution.Lambda, Keep: motif.DefaultKeep}
	}
	shape, _ := d.Shape()
	atoms, channels, frame := motif.Atoms(d.Atoms, shape), 1, 0
	if shape.Color {
		channels = imagefile.StoredChannels
	}
	for p, err := range file.Each(channels, e.Size) {
		if err != nil {
			return err
		}
		if p.Channels < shape.Channels() {
			return fmt.Errorf("%s: %w", file.Name, motif.ErrGreyImage)
		}
		done.Add(p.Warnings()...)
		signal := motif.Signal(p.Image, p, d.Convolution.Highpass)
		code, lambda, err := motif.Code(ctx, atoms, signal, coding, &done.List)
		if err != nil {
			return err
		}
		coding.Lambda, done.Lambda = lambda, lambda
		terms := slices.SortedFunc(code.Terms(), func(a, b conv.Term) int {
			return int(cmp.Or(a.Atom-b.Atom, a.Y-b.Y, a.X-b.X))
		})
		done.Places += len(terms)
		if err := write(frame, terms); err != nil {
			return err
		}
		frame++
	}
	return nil
}

// mapsTo writes an array of atoms×down×across, with an axis before those for a stack. It holds only a piece of it.
func mapsTo(w io.Writer, e *Encoded) placeWriter {
	const pieceEntries = 1 << 16
	shape, entries := []int{e.Atoms, e.Down, e.Across}, e.Atoms*e.Down*e.Across
	if e.Frames > 1 {
		shape = slices.Insert(shape, 0, e.Frames)
	}
	index := func(t conv.Term) int { return (int(t.Atom)*e.Down+int(t.Y))*e.Across + int(t.X) }
	piece := make([]byte, float32Size*pieceEntries)
	return func(frame int, terms []conv.Term) (err error) {
		if frame == 0 {
			err = npyfile.WriteHeader(w, "<f4", shape)
		}
		for first := 0; first < entries && err == nil; first += pieceEntries {
			clear(piece)
			for ; len(terms) > 0 && index(terms[0]) < first+pieceEntries; terms = terms[1:] {
				at := float32Size * (index(terms[0]) - first)
				binary.LittleEndian.PutUint32(piece[at:], math.Float32bits(terms[0].Weight))
			}
			_, err = w.Write(piece[:float32Size*min(pieceEntries, entries-first)])
		}
		return err
	}
}

// tableTo writes a row for each place. It counts atoms and frames from 1.
func tableTo(w io.Writer, e *Encoded, side int, tabs bool) placeWriter {
	comma := ","
	if tabs {
		comma = "\t"
	}
	table := bufio.NewWriter(w) // It keeps its first error for Flush.
	row := strings.Join([]string{"%d", "%g", "%g", "%g"}, comma)
	return func(frame int, terms []conv.Term) error {
		names, end := []string{"atom", "x", "y", "weight"}, "\n"
		if e.Frames > 1 {
			names, end = append(names, "frame"), fmt.Sprintf("%s%d\n", comma, frame+1)
		}
		if frame == 0 {
			fmt.Fprintln(table, strings.Join(names, comma))
		}
		for _, t := range terms {
			x, y := t.Centre(side)
			fmt.Fprintf(table, row+end, t.Atom+1, x, y, t.Weight)
		}
		return table.Flush()
	}
}
