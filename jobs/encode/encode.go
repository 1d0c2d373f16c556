// Package encode writes the codes of an image or a data matrix in a dictionary.
package encode

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/format/matrix"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/sys/ram"
	"github.com/patchdict/patchdict/internal/sys/safefile"
	"github.com/patchdict/patchdict/internal/usage"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/jobs/stored"
	"github.com/patchdict/patchdict/patches"
)

// Encoding writes the coefficients of an image's blocks, or of a data matrix's signals.
type Encoding struct {
	Dictionary *dict.Dictionary
	// DictionaryName stands for it in messages.
	DictionaryName string
	dict.Coding
	// Size, Stride and Offset say how an image is cut. A Size of 0 keeps every pixel.
	Size, Stride, Offset int
	// AtomsScale lets convolutional atoms code at the scale that they were learned at, in place of Size.
	// Motifs writes the occurrences of their motifs, in place of their codes.
	AtomsScale, Motifs bool
	Reading            imagefile.Options
	// Matrix is empty for an image.
	Matrix   matrix.Orientation
	Table    matrix.Table
	Progress parallel.Progress
}

// Encoded is what an encoding gave.
type Encoded struct {
	Output string `json:"output"`
	Atoms  int    `json:"atoms"`
	Blocks int    `json:"blocks"`
	// Across and Down are 0 for a data matrix.
	Across int `json:"across"`
	Down   int `json:"down"`
	// Frames counts those of a stack, whose blocks follow each other.
	Frames int `json:"frames"`
	// Used is the mean number of a block's coefficients that are not zero.
	Used float64 `json:"used"`
	// Placed is nil unless the atoms are convolutional. Then a block is a patch of area, and Across
	// and Down are those of a map.
	*Placed
	warning.List
}

// Placed is what an encoding with convolutional atoms adds.
type Placed struct {
	// Places counts the weights that are not zero, or the occurrences of the Motifs.
	Places int     `json:"places"`
	Lambda float64 `json:"lambda"`
	// Scale is the factor by which the image was scaled.
	Scale  float64           `json:"scale"`
	Motifs []jobs.MotifCount `json:"motifs,omitzero"`
}

// Run writes the codes of source to the array file at path.
func (e Encoding) Run(ctx context.Context, source input.Source, path string) (done *Encoded, err error) {
	cutting := jobs.Options{Matrix: e.Matrix, Size: e.Size, Stride: e.Stride, Offset: e.Offset,
		UseColumns: e.Table.UseColumns, Header: e.Table.Header}
	if err := (jobs.Plan{Options: jobs.WithReading(cutting, e.Reading)}).CheckInputs(); err != nil {
		return nil, usage.Error{Cause: err}
	}
	d := e.Dictionary
	if d.Kind() == dict.KindConvolutional || e.Motifs {
		return e.place(ctx, source, path)
	}
	done = &Encoded{Output: path, Atoms: d.Len()}
	var y mat.Matrix
	precision := dict.Double
	if e.Matrix != "" {
		var read matrix.Signals
		read, err = matrix.Read(source, e.Matrix, stored.Expected(d, e.Table))
		y = read.Y
		if read.IsFloat32 && (isSparse(path) || strings.EqualFold(filepath.Ext(path), ".npy")) {
			precision = dict.Single
		}
		done.Add(read.Warnings...)
	} else {
		y, err = e.cutImage(source, done)
	}
	if err != nil {
		return nil, err
	}
	_, done.Blocks = y.Dims()
	if err := checkCodesFit(d, done.Blocks, path); err != nil {
		return nil, fmt.Errorf("%s: %w", source.Name(), err)
	}
	coder := d.Coder(e.Coding)
	if e.Positive != "" && coder.Lambda == 0 {
		return nil, usage.Errorf("--positive is a constraint of the lasso, and so needs --lambda")
	}
	if coder.Keep != e.Keep {
		done.Add(warning.New(warning.DefaultKeep,
			"the dictionary is no basis, so each block got %s; --keep and --lambda change that",
			warning.Count(coder.Keep, "atom")))
	}

	c := &writing{Encoding: e, coder: coder, y: y, precision: precision}
	if err := safefile.Write(ctx, path, func(w io.Writer) error { return c.write(ctx, w, path) }); err != nil {
		return nil, err
	}
	done.Used = float64(c.terms) / float64(done.Blocks)
	if done.Used == 0 && coder.Lambda > 0 {
		sign := ""
		if coder.Positive.Codes() {
			sign = " with a positive weight"
		}
		done.Add(warning.New(warning.NoCode,
			"every code is empty, since no atom matches the data by more than λ = %.3g%s", coder.Lambda, sign))
	}
	if share := c.lostShare(); share > 0 {
		done.Add(warning.New(warning.LostDetail,
			"the dictionary has only %s for blocks of %d samples, so the codes lose "+
				"%.3g%% of the energy of their detail",
			warning.Count(d.Len(), "atom"), d.Samples(), 100*share))
	}
	return done, nil
}

// cutImage returns the blocks of an image, and notes in document how they lie.
func (e Encoding) cutImage(source input.Source, document *Encoded) (mat.Matrix, error) {
	d, name := e.Dictionary, source.Name()
	grid := patches.Grid{Stride: e.Stride, Offset: e.Offset}
	var arePatches bool
	grid.Shape, arePatches = d.Shape()
	if !arePatches {
		return nil, stored.NoPatches(e.DictionaryName)
	}
	e.Reading.Channels = e.Reading.Channels.ForBlocks(grid.Color)
	file, err := source.Open(e.Reading)
	if err != nil {
		return nil, err
	}
	size := raster.Shrunk(file.Size, e.Size)
	document.Frames = file.Frames
	document.Across, document.Down, err = grid.Dims(size)
	perFrame := document.Across * document.Down
	if err = cmp.Or(err, checkCodesFit(d, perFrame*file.Frames, document.Output)); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	y := mat.NewDense(grid.Len(), perFrame*file.Frames, nil)
	filled := 0
	for picture, err := range file.Each(imagefile.StoredChannels, e.Size) {
		if err != nil {
			return nil, err
		}
		if grid.Channels() > picture.Channels {
			return nil, fmt.Errorf("%s: the image is grey and the dictionary %s is in colour", name, e.DictionaryName)
		}
		document.Add(picture.Warnings()...)
		blocks, err := patches.Cut(picture.Image, grid)
		if err != nil {
			return nil, err
		}
		y.Slice(0, grid.Len(), filled, filled+perFrame).(*mat.Dense).Copy(blocks)
		filled += perFrame
	}
	if size != file.Size {
		document.Add(warning.OfScaling(file.Size, size))
	}
	return y, nil
}

// checkCodesFit refuses more blocks than there is memory for, with their codes.
func checkCodesFit(d *dict.Dictionary, blocks int, path string) error {
	const bytesPerEntry = 8
	n, atoms := d.Atoms.Dims()
	if isSparse(path) { // A code then has no more terms than its block has samples.
		atoms = min(atoms, n)
	}
	return ram.Check("its coefficients", bytesPerEntry*float64(n+atoms)*float64(blocks))
}
