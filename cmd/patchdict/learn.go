package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/folder"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/jobs/stored"
	"github.com/patchdict/patchdict/learn"
)

// learning is one run of the command learn.
type learning struct {
	*terminal
	options   patchdict.Options
	extent    folder.Extent
	dir, init string
}

func learnCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "learn IMAGE...",
		Short: "Learn a basis from photos, and write a result folder",
		Long: `Learn cuts the images into blocks, whitens them, and finds the basis in which they
are sparsest. Several images, or a folder, give one dictionary. More --atoms than
a block has samples give an overcomplete dictionary. --method convolutional cuts
no blocks: it finds 32 atoms that may stand at any pixel, and so what repeats.

It reads ` + imagefile.Kinds + `. The result folder holds
dictionary.npz, summary.json, the mosaics, the histogram and report.html.`,
		Example: `  patchdict learn sample:camera
  patchdict learn photo.jpg --method joint -o out/joint
  patchdict learn photos/ --patch 16 --center --atoms 100 --method joint
  patchdict learn photos/ --atoms 256
  patchdict learn sample:page --method convolutional --patch 14
  patchdict learn recording.npy --matrix rows --method ica
  patchdict learn signals.npy --matrix rows --atoms 128 --keep 4
  patchdict learn spectra.csv --matrix rows --atoms 5 --lambda 0.1 --positive both
  patchdict learn sample:camera --solver bfgs --prune paper`,
		Args: cobra.MinimumNArgs(1),
	}
	l, flags := &learning{terminal: t}, cmd.Flags()
	flags.StringVarP(&l.dir, "output", "o", "", "the result folder (default out/NAME)")
	given := addOptionFlags(cmd, methods...)
	intFlag(flags, &given.Keep, "keep", 1, learn.MaxAtoms,
		"atoms a block for overcomplete (default up to 8), or a patch of area for convolutional (2)")
	var highpass bool
	addConvolutionFlags(flags, &given.Lambda, &highpass)
	flags.Lookup("lambda").Usage = "learn overcomplete or convolutional atoms by the lasso of this weight"
	optionalChoiceFlag(cmd, &given.Positive, "positive", "what the lasso of overcomplete keeps at 0 or above",
		dict.PositiveCodes, dict.PositiveAtoms, dict.PositiveBoth)
	flags.BoolVar(&given.Stream, "stream", false,
		"with --lambda, read a matrix in parts and learn from each signal once")
	flags.BoolVar(&given.AtomsOnly, "atoms-only", false,
		"learn from all signals of a matrix, hold none out, and measure nothing")
	flags.StringVar(&l.init, "init", "", "go on from this dictionary, with joint or overcomplete")
	addMatrixFlag(cmd, &given.Matrix)
	addTableFlags(flags, &given.UseColumns, &given.Header)
	flags.BoolVar(&given.KeepOffsets, "keep-offsets", false, "leave the offsets of a matrix's channels in its signals")
	addExtentFlags(flags, &l.extent)
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		given.SkipHighpass, given.KeepMeans = !highpass, flags.Changed("center") && !given.Center
		l.options, err = given.options()
		if flags.Changed("color") { // Even --color=false sets the shape, for a matrix and against --init.
			l.options.Patch = cmp.Or(l.options.Patch, defaultPatch)
		}
		return cmp.Or(err, checkExtent(l.extent))
	}
	cmd.RunE = work(t, func(ctx context.Context, inputs []string) error { return l.run(ctx, inputs, flags) })
	return cmd
}

func (l *learning) run(ctx context.Context, inputs []string, flags *pflag.FlagSet) error {
	earlier := "" // Another photo of the same name may have the default folder.
	if l.dir == "" {
		l.dir = defaultFolder(inputs)
		earlier = stored.Glance(l.dir).Image
	}
	names, err := expandInputs(inputs, l.options.Matrix)
	if err != nil {
		return err
	}
	used, pictures := filesOf(names), len(names)
	if l.options.Matrix != "" {
		pictures = 0
	} else if l.options.Method == learn.Convolutional {
		pictures = 1 // No blocks are stored beside the first.
	}
	used = append(used, regionFiles(l.options.Region)...)
	if l.init != "" {
		l.options.Init, err = patchdict.Load(ctx, l.init)
		if err != nil {
			return err
		}
		used = append(used, dictionaryInputs(l.init)...)
	}
	if err := stored.Folder.Check(l.dir, used, l.extent.PlannedResult(pictures)...); err != nil {
		return err
	}

	l.options.Progress = l.progress("learning")
	r, err := patchdict.Learn(ctx, l.options, sourcesOf(names)...)
	if err != nil {
		return err
	}
	r.Summary.Command = commandLine("learn", inputs, flags)
	summary := jobs.DocumentOf(r, l.extent.Report)
	l.warn(summary.Texts...)
	if err := stored.Folder.Write(ctx, l.dir, l.extent.OfResult(r)); err != nil {
		return err
	}
	if earlier != "" && earlier != summary.Image {
		l.warn(fmt.Sprintf("this replaced the result of %s in %s; -o chooses another folder", earlier, l.dir))
	}
	return present(l.terminal, summary, func(w io.Writer) {
		describeResult(w, r)
		describeFolder(w, l.dir, l.extent)
	})
}

// describeResult says what was learned, and how good it is.
func describeResult(w io.Writer, r *patchdict.Result) {
	s := &r.Summary
	unit, atom, size := "signal", "atom", warning.Count(s.Dimension, "channel")
	shape, arePatches := r.Dictionary.Shape()
	if arePatches {
		unit, size = "block", fmt.Sprintf("%d×%[1]d pixels", shape.Side)
	} else if r.Dictionary.Kind() == dict.KindBasis {
		atom = "component"
	}
	detail := warning.Count(s.Patches, unit) + " of " + size
	if r.Dictionary.Kind() == dict.KindConvolutional {
		atom, detail = "convolutional atom", fmt.Sprintf("%s, λ = %.3g", size, *s.Lambda)
	}
	fmt.Fprintf(w, "Learned %s from %s (%s) in %.2f s.\n", warning.Count(s.Rank, atom), printable(s.Image),
		detail, s.Seconds)
	fmt.Fprintln(w, r.Verdict)
	if len(s.Motifs) > 0 {
		where := "The image"
		if s.Images > 1 {
			where = "The first image"
		}
		fmt.Fprintf(w, "%s has %s.\n", where, describeMotifs(s.Motifs))
	}
	if s.Sparsity != nil && (arePatches || s.Method != learn.ICA.String()) {
		fmt.Fprintf(w, "Those figures are ℓ1/ℓ2, which is lower where a %s needs fewer %ss.\n", unit, atom)
	}
	if s.SparsityRobust != nil {
		fmt.Fprintf(w, "To compare images, take the robust score: %.2f, where noise scores %.2f.\n",
			*s.SparsityRobust, *s.SparsityRobustNoise)
	}
}

// describeMotifs counts the motifs that occur, and their occurrences.
func describeMotifs(motifs []patchdict.MotifCount) string {
	occurring, occurrences := 0, 0
	for _, m := range motifs {
		occurring, occurrences = occurring+min(m.Count, 1), occurrences+m.Count
	}
	return warning.Count(occurrences, "occurrence") + " of " + warning.Count(occurring, "motif")
}

// describeFolder says what was written, and what to open.
func describeFolder(w io.Writer, dir string, extent folder.Extent) {
	fmt.Fprintf(w, "Wrote %s", printable(dir))
	if extent.Report {
		fmt.Fprintf(w, "; open %s", printable(filepath.Join(dir, stored.ReportFile)))
	}
	fmt.Fprintln(w)
}

func defaultFolder(inputs []string) string {
	first, _ := filepath.Abs(strings.TrimPrefix(input.Path(inputs[0]), input.SamplePrefix))
	name := filepath.Base(first)
	if !input.IsFolder(inputs[0]) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	name = cmp.Or(strings.Trim(name, `./\`), "image")
	if len(inputs) > 1 {
		name = fmt.Sprintf("%s-and-%d-more", name, len(inputs)-1)
	}
	return filepath.Join("out", name)
}
