package encode

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"iter"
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
	"github.com/patchdict/patchdict/jobs"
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
	case d.Kind() != dict.KindConvolutional:
		return nil, usage.Errorf("--motifs needs atoms of --method convolutional, and %s has others", e.DictionaryName)
	case e.Motifs && extension != ".csv" && extension != ".tsv":
		return nil, usage.Errorf("%s: --motifs writes a table, to a .csv or .tsv", path)
	case e.Matrix != "" || e.Stride != 0 || e.Offset != 0:
		return nil, usage.Errorf("--matrix, --stride and --offset do not apply to a convolutional dictionary")
	case e.Positive != "":
		return nil, usage.Errorf("--positive does not apply to a convolutional dictionary")
	case extension == ".mat" || extension == ".npz":
		return nil, usage.Errorf(
			"%s: convolutional codes are written as maps to a .npy, or as places to a .csv or .tsv", path)
	}
	e.Reading.Channels = e.Reading.Channels.ForBlocks(shape.Color)
	file, err := source.Open(e.Reading)
	if err != nil {
		return nil, err
	}
	if e.AtomsScale {
		e.Size = motif.SizeLimit(d, file.Size)
	}
	size := raster.Shrunk(file.Size, e.Size)
	if _, _, err := (patches.Grid{Shape: shape}).Dims(size); err != nil {
		if size != file.Size {
			err = fmt.Errorf("once it is scaled down, %w", err)
		}
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	done := &Encoded{Output: path, Atoms: d.Len(), Frames: file.Frames,
		Across: size.X + shape.Side - 1, Down: size.Y + shape.Side - 1, Placed: new(Placed)}
	done.Scale = float64(min(size.X, size.Y)) / float64(min(file.Size.X, file.Size.Y))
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
		tabs := extension == ".tsv"
		switch {
		case e.Motifs:
			return e.findMotifs(ctx, file, done, newPlaceTable(w, "motif", tabs, file, size))
		case extension == ".npy":
			return e.placeFrames(ctx, file, done, mapsTo(w, done))
		}
		return e.placeFrames(ctx, file, done, termsTo(newPlaceTable(w, "atom", tabs, file, size), shape.Side))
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
	if e.Places == 0 && e.Motifs == nil {
		e.Add(warning.New(warning.NoCode, "the code is empty: the image is flat, or λ is larger than any atom's match"))
	}
}

// frames yields those of the file, with the channels and at the scale that the atoms need.
func (e Encoding) frames(file *imagefile.File, done *Encoded) iter.Seq2[*imagefile.Picture, error] {
	shape, _ := e.Dictionary.Shape()
	channels := 1
	if shape.Color {
		channels = imagefile.StoredChannels
	}
	return func(yield func(*imagefile.Picture, error) bool) {
		for p, err := range file.Each(channels, e.Size) {
			if err == nil && p.Channels < shape.Channels() {
				err = fmt.Errorf("%s: %w", file.Name, motif.ErrGreyImage)
			}
			if err == nil {
				done.Add(p.Warnings()...)
			}
			if !yield(p, err) {
				return
			}
		}
	}
}

// newFrameCoder returns a function that codes frames, all at the λ that it keeps in done. Where Keep chooses that, it
// is 0 until the first frame that has any detail decides.
func (e Encoding) newFrameCoder(done *Encoded) func(context.Context, *imagefile.Picture) (*conv.Code, error) {
	d, coding := e.Dictionary, e.Coding
	if coding == (dict.Coding{}) {
		coding = dict.Coding{Lambda: d.Convolution.Lambda, Keep: motif.DefaultKeep}
	}
	shape, _ := d.Shape()
	atoms := motif.Atoms(d.Atoms, shape)
	done.Lambda = coding.Lambda
	return func(ctx context.Context, p *imagefile.Picture) (code *conv.Code, err error) {
		signal := motif.Signal(p.Image, p, d.Convolution.Highpass)
		code, coding.Lambda, err = motif.Code(ctx, atoms, signal, coding, &done.List)
		done.Lambda = coding.Lambda
		return code, err
	}
}

// placeFrames codes the frames, and writes their terms.
func (e Encoding) placeFrames(ctx context.Context, file *imagefile.File, done *Encoded, write placeWriter) error {
	coder, frame := e.newFrameCoder(done), 0
	for p, err := range e.frames(file, done) {
		if err != nil {
			return err
		}
		code, err := coder(ctx, p)
		if err != nil {
			return err
		}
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

// placeTable has a row for each place of an atom or of a motif, in the pixels of the file.
type placeTable struct {
	// The writer keeps its first error for Flush.
	*bufio.Writer
	comma  string
	file   *imagefile.File
	scaled image.Point
}

// newPlaceTable writes the header. first names the first column, and scaled is the size at which the file is coded.
func newPlaceTable(w io.Writer, first string, tabs bool, file *imagefile.File, scaled image.Point) *placeTable {
	t := &placeTable{Writer: bufio.NewWriter(w), comma: ",", file: file, scaled: scaled}
	if tabs {
		t.comma = "\t"
	}
	names := []string{first, "x", "y", "weight"}
	if file.Frames > 1 {
		names = append(names, "frame")
	}
	fmt.Fprintln(t, strings.Join(names, t.comma))
	return t
}

// add writes a place of the scaled picture. The table counts atoms, motifs and frames from 1.
func (t *placeTable) add(frame, index int, place jobs.Place, weight float32) {
	place = motif.InFile(place, t.scaled, t.file.Size)
	fmt.Fprintf(t, "%d%s%g%[2]s%[4]g%[2]s%[5]g", index+1, t.comma, place.X, place.Y, weight)
	if t.file.Frames > 1 {
		fmt.Fprintf(t, "%s%d", t.comma, frame+1)
	}
	fmt.Fprintln(t)
}

// termsTo writes a row for each term of atoms of the given side.
func termsTo(table *placeTable, side int) placeWriter {
	return func(frame int, terms []conv.Term) error {
		for _, t := range terms {
			x, y := t.Centre(side)
			table.add(frame, int(t.Atom), jobs.Place{X: x, Y: y}, t.Weight)
		}
		return table.Flush()
	}
}
