package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/input"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/job"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/matrix"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/wording"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/kernel"
	"github.com/patchdict/patchdict/internal/ram"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/safefile"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/patches"
)

// encode is one run of the command of that name.
type encode struct {
	*terminal
	flags  *pflag.FlagSet
	output string
	stored dictionaryFlags
	cut    job.Cutting
	// orientation is empty for an image.
	orientation matrix.Orientation
	reading     imagefile.Options
	// keep and lambda are 0 unless they are given.
	keep   int
	lambda float64
}

// encoded is the result of the command encode.
type encoded struct {
	Output string `json:"output"`
	Atoms  int    `json:"atoms"`
	Blocks int    `json:"blocks"`
	// Across and Down are 0 for a data matrix.
	Across int `json:"across"`
	Down   int `json:"down"`
	// Frames counts those of a stack, whose blocks follow each other.
	Frames int `json:"frames"`
	// Used is the mean number of a block's coefficients that are not zero.
	Used     float64  `json:"used"`
	Warnings []string `json:"warnings"`
}

func encodeCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "encode INPUT --dict DICT -o X.npy",
		Short: "Write the coefficients of an image or a data matrix in a dictionary",
		Long: `Encode writes the coefficients X, with a row for each atom and a column for each
block, left to right and then top to bottom. With --matrix rows, X is the other way
round, like its input. The image is not scaled unless --size says so.

A basis gives X = filters·Y. --keep and --lambda give sparse codes.`,
		Example: `  patchdict encode sample:brick --dict out/camera/dictionary.npz -o X.npy
  patchdict encode signals.npy --matrix rows --dict out/signals --lambda 0.1 -o codes.npy`,
		Args: cobra.ExactArgs(1),
	}
	flags := cmd.Flags()
	e := &encode{terminal: t, flags: flags}
	flags.StringVarP(&e.output, "output", "o", "", "the .npy or .mat file to write")
	e.stored.register(cmd, "a dictionary.npz, a result folder, or dct")
	addPlacementFlags(flags, &e.cut)
	addMatrixFlag(cmd, &e.orientation)
	addReadingFlags(cmd, &e.reading)
	intFlag(flags, &e.keep, "keep", 1, large, "atoms a block, chosen by pursuit (default: all of a basis)")
	floatFlag(flags, &e.lambda, "lambda", 1e-30, 1e30, "solve the lasso, min ½‖y − Dx‖² + λ‖x‖₁")
	cmd.MarkFlagsMutuallyExclusive("keep", "lambda")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	cobra.CheckErr(cmd.MarkFlagRequired("dict"))
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		if e.output != "" {
			err = matrix.CheckOutput(e.output)
		}
		if err == nil && e.orientation != "" {
			err = statedIn(flags).Refuse(job.Matrix, string(e.orientation), job.Size, job.Stride, job.Offset,
				job.Frames, job.Range)
		}
		return err
	}
	cmd.RunE = work(t, func(ctx context.Context, args []string) error { return e.run(ctx, args[0]) })
	return cmd
}

func (e *encode) run(ctx context.Context, name string) error {
	if err := safefile.Check(e.output, append(dictionaryInputs(e.stored.path), matrix.Path(name))); err != nil {
		return err
	}
	d, err := e.stored.open(e.flags)
	if err != nil {
		return err
	}
	if err := checkKeep(e.keep, d); err != nil {
		return err
	}
	document := encoded{Output: e.output, Atoms: d.Len(), Warnings: []string{}}
	var y mat.Matrix
	if e.orientation != "" {
		y, err = matrix.Read(name, e.orientation, result.Expected(d))
	} else {
		y, err = e.cutImage(name, d, &document)
	}
	if err != nil {
		return err
	}
	_, document.Blocks = y.Dims()
	if err := checkCodesFit(d, document.Blocks); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if d.Filters == nil && e.keep == 0 && e.lambda == 0 {
		e.keep = cmp.Or(d.Settings.Keep, min(learn.DefaultKeep, d.Len(), d.Atoms.RawMatrix().Rows))
		document.Warnings = append(document.Warnings,
			fmt.Sprintf("the dictionary is no basis, so each block got %s; --keep and --lambda change that",
				wording.Count(e.keep, "atom")))
	}

	code := e.coder(d)
	// The lasso and the pursuit lose what they are asked to, which needs no warning.
	mayLose := d.Len() < d.Atoms.RawMatrix().Rows && e.keep == 0 && e.lambda == 0
	var loss lossTally
	batch := func(first, count int) *mat.Dense {
		blocks := columnRange(y, first, count)
		x := code(blocks)
		if mayLose {
			loss.add(d, blocks, x)
		}
		used := floats.Count(func(v float64) bool { return v != 0 }, x.RawMatrix().Data)
		document.Used += float64(used)
		return x
	}
	err = safefile.Write(ctx, e.output, func(w io.Writer) error {
		return matrix.WriteBatches(w, e.output, "X", d.Len(), document.Blocks, cmp.Or(e.orientation, matrix.Columns),
			batch)
	})
	if err != nil {
		return err
	}
	document.Used /= float64(document.Blocks)
	if share := loss.share(); share > 0 {
		const text = "the dictionary has only %s for blocks of %d samples, " +
			"so the codes lose %.3g%% of the energy of their detail"
		document.Warnings = append(document.Warnings,
			fmt.Sprintf(text, wording.Count(d.Len(), "atom"), d.Atoms.RawMatrix().Rows, 100*share))
	}
	e.warn(document.Warnings...)
	return present(e.terminal, document, document.describe)
}

// lossTally adds up what codes do not give back of their blocks.
type lossTally struct {
	// lost is the energy of the residuals, and detail that of the blocks less their means.
	lost, detail float64
}

func (t *lossTally) add(d *dict.Dictionary, y mat.Matrix, x *mat.Dense) {
	residual := d.Decode(x)
	residual.Sub(residual, y)
	t.lost += math.Pow(residual.Norm(2), 2)
	t.detail += math.Pow(patches.Center(y).Norm(2), 2)
}

// share returns lost as a share of detail, and 0 where it is rounding error.
func (t lossTally) share() float64 {
	const rounding = 1e-12
	if t.lost <= rounding*t.detail || t.detail == 0 {
		return 0
	}
	return t.lost / t.detail
}

// columnRange returns a view of count columns of y, from first on.
func columnRange(y mat.Matrix, first, count int) mat.Matrix {
	if single, ok := y.(kernel.Matrix[float32]); ok {
		return single.ColRange(first, count)
	}
	return kernel.View(y).ColRange(first, count)
}

// coder returns the way of coding that the flags ask for.
func (e *encode) coder(d *dict.Dictionary) func(y mat.Matrix) *mat.Dense {
	switch {
	case e.lambda > 0:
		lasso := dict.NewLasso(d)
		return func(y mat.Matrix) *mat.Dense { return lasso.Encode(y, e.lambda) }
	case e.keep > 0:
		pursuit := dict.NewPursuit(d)
		return func(y mat.Matrix) *mat.Dense { return pursuit.Encode(y, e.keep) }
	}
	return d.Encode
}

// checkCodesFit refuses more blocks than there is memory for, with their codes.
func checkCodesFit(d *dict.Dictionary, blocks int) error {
	const bytesPerEntry = 8
	n, atoms := d.Atoms.Dims()
	return ram.Check("its coefficients", bytesPerEntry*float64(n+atoms)*float64(blocks))
}

// cutImage returns the blocks of the named image, and notes in document how they lie.
func (e *encode) cutImage(name string, d *dict.Dictionary, document *encoded) (mat.Matrix, error) {
	grid := e.cut.Grid
	var arePatches bool
	grid.Shape, arePatches = d.Shape()
	if !arePatches {
		return nil, result.NoPatches(e.stored.path)
	}
	files, err := input.StatAll(e.reading, name)
	if err != nil {
		return nil, err
	}
	file := files[0]
	size := raster.Shrunk(file.Size, e.cut.Size)
	document.Frames = file.Frames
	document.Across, document.Down, err = grid.Dims(size)
	perFrame := document.Across * document.Down
	if err = cmp.Or(err, checkCodesFit(d, perFrame*file.Frames)); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	y := mat.NewDense(grid.Len(), perFrame*file.Frames, nil)
	filled := 0
	for picture, err := range file.Each(imagefile.StoredChannels, e.cut.Size) {
		if err != nil {
			return nil, err
		}
		if grid.Channels() > picture.Channels {
			return nil, fmt.Errorf("%s: the image is grey and the dictionary %s is in colour", name, e.stored.path)
		}
		document.Warnings = withNew(document.Warnings, wording.OfReading(picture.Warnings())...)
		blocks, err := patches.Cut(picture.Image, grid)
		if err != nil {
			return nil, err
		}
		y.Slice(0, grid.Len(), filled, filled+perFrame).(*mat.Dense).Copy(blocks)
		filled += perFrame
	}
	if size != file.Size {
		scaled := []fmt.Stringer{warning.OfScaling(file.Size, size)}
		document.Warnings = append(document.Warnings, wording.WithRemedies(scaled)...)
	}
	return y, nil
}

func (e encoded) describe(w io.Writer) {
	atoms := wording.Count(e.Atoms, "atom")
	if e.Across > 0 {
		fmt.Fprintf(w, "Wrote %s: %s by %s, %d across and %d down\n", printable(e.Output), atoms,
			wording.Count(e.Blocks, "block"), e.Across, e.Down)
	} else {
		fmt.Fprintf(w, "Wrote %s: the codes of %s in %s\n", printable(e.Output), wording.Count(e.Blocks, "signal"),
			atoms)
	}
	fmt.Fprintf(w, "Each uses %.1f atoms on average.\n", e.Used)
}
