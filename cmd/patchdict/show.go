package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/safefile"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs/mosaic"
	"github.com/patchdict/patchdict/jobs/stored"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/render"
)

// show is one run of the command of that name.
type show struct {
	output string
	// picture is the output, unless that is a table.
	picture plotOutput
	view    mosaic.View
	layout  render.Layout
	only    atomList
	order   atomOrder
	// histograms asks for those of the atoms' figures, in place of the mosaic.
	histograms bool
}

// atomOrder names the order of a mosaic.
type atomOrder string

const (
	asListed      atomOrder = ""
	asStored      atomOrder = "sparsity"
	byOrientation atomOrder = "orientation"
	byFrequency   atomOrder = "frequency"
	topographic   atomOrder = "topographic"
)

// shown is the result of the command show.
type shown struct {
	Output string `json:"output"`
	Atoms  int    `json:"atoms"`
}

func showCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show DICT -o FILE",
		Short: "Draw the mosaic of a stored dictionary",
		Long: `Show draws a dictionary.npz, or the one in a result folder. A .csv gets each atom's
orientation, frequency, place, extent and Gabor figures instead, in the chosen view.`,
		Example: `  patchdict show out/camera --order topographic -o atoms.pdf
  patchdict show out/camera --only 1-32 --columns 16 --order orientation -o atoms.svg
  patchdict show out/camera/dictionary.npz --view filters -o filters.png
  patchdict show out/camera --view atoms --histograms -o shapes.pdf`,
		Args: cobra.ExactArgs(1),
	}
	s, flags := &show{}, cmd.Flags()
	flags.StringVarP(&s.output, "output", "o", "",
		"the file to write: .png, .svg, .pdf, .csv, or another kind of image")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	choiceFlag(cmd, &s.view, "view", "the array to draw", mosaic.Views...)
	intFlag(flags, &s.layout.Columns, "columns", 1, 10_000, "tiles in a row (default: as many as make a square)")
	intFlag(flags, &s.layout.Scale, "scale", 1, 1000, "pixels for each of an atom's (default: tiles of about 96)")
	intFlag(flags, &s.layout.Gap, "gap", 0, 1000, "white pixels around the tiles (default: a sixteenth of a tile)")
	flags.Var(&s.only, "only", "the atoms to draw, such as 1-8,12")
	choiceFlag(cmd, &s.order, "order", "the order of the tiles", asStored, byOrientation, byFrequency, topographic)
	flags.BoolVar(&s.histograms, "histograms", false,
		"draw histograms of orientation, frequency and bandwidth instead of the mosaic")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if !flags.Changed("order") {
			s.order = asListed
		}
		if flags.Changed("gap") && s.layout.Gap == 0 {
			s.layout.Gap = -1 // To package render, zero means the default.
		}
		if s.histograms && s.isTable() {
			return errors.New("--histograms draws a picture; without it, a .csv gets the figures of each atom")
		}
		if s.output == "" || s.isTable() {
			return nil
		}
		if err := s.picture.Set(s.output); err != nil {
			return fmt.Errorf("%w; show also writes .svg, .pdf and .csv", errors.Unwrap(err))
		}
		return nil
	}
	cmd.RunE = work(t, func(ctx context.Context, args []string) error {
		done, err := s.run(ctx, args[0])
		if err != nil {
			return err
		}
		return present(t, done, func(w io.Writer) {
			fmt.Fprintf(w, "Wrote %s to %s\n", warning.Count(done.Atoms, "atom"), printable(done.Output))
		})
	})
	return cmd
}

func (s *show) isTable() bool { return strings.EqualFold(filepath.Ext(s.output), ".csv") }

func (s *show) run(ctx context.Context, name string) (shown, error) {
	if err := safefile.Check(s.output, dictionaryInputs(name)); err != nil {
		return shown{}, err
	}
	d, err := stored.OpenDictionary(name)
	if err != nil {
		return shown{}, err
	}
	tiles, entries, err := s.choose(d)
	if err != nil {
		return shown{}, fmt.Errorf("%s: %w", name, err)
	}
	done := shown{Output: s.output, Atoms: len(entries)}
	switch {
	case s.histograms:
		if err := s.picture.check(nil); err != nil {
			return shown{}, err
		}
		return done, s.picture.draw(ctx, plots.Census(mosaic.CensusOf(entries, s.view.Noun(d))))
	case s.isTable():
		return done, safefile.Write(ctx, s.output, func(w io.Writer) error {
			return s.view.In(d).WriteAtlas(w, entries)
		})
	case s.picture.vector != "":
		return done, safefile.Write(ctx, s.output, func(w io.Writer) error {
			return tiles.WriteVector(w, s.picture.vector)
		})
	}
	return done, s.writeImage(ctx, tiles)
}

// choose returns the atoms that the flags ask for, in their order. The entries hold
// only the atoms' numbers, unless more is needed.
func (s *show) choose(d *dict.Dictionary) (tiles mosaic.Mosaic, entries []measure.AtlasEntry, err error) {
	tiles, err = s.view.Mosaic(d)
	if err != nil {
		return tiles, nil, err
	}
	numbers, err := s.only.numbers(d.Len())
	if err != nil {
		return tiles, nil, err
	}
	if s.order == topographic {
		if numbers, err = mosaic.Topographic(d, numbers, s.layout.Columns); err != nil {
			return tiles, nil, err
		}
	}
	var described []measure.AtlasEntry
	if s.order == byOrientation || s.order == byFrequency || s.isTable() || s.histograms {
		described, err = s.view.Atlas(d)
		if err != nil {
			return tiles, nil, err
		}
	}
	for _, number := range numbers {
		entry := measure.AtlasEntry{Atom: number}
		if described != nil {
			entry = described[number-1]
		}
		entries = append(entries, entry)
	}
	slices.SortStableFunc(entries, s.order.compare)

	for k, entry := range entries {
		numbers[k] = entry.Atom
	}
	layout := s.layout
	layout.KeepFlat, layout.FromBlack = tiles.Layout.KeepFlat, tiles.Layout.FromBlack
	tiles = tiles.Only(numbers)
	tiles.Layout = layout
	return tiles, entries, nil
}

func (o atomOrder) compare(a, b measure.AtlasEntry) int {
	switch o {
	case asStored:
		return cmp.Compare(a.Atom, b.Atom)
	case byOrientation:
		if a.Frequency == 0 || b.Frequency == 0 { // A flat tile has none, and comes last.
			return cmp.Compare(b.Frequency, a.Frequency)
		}
		return cmp.Compare(a.Orientation, b.Orientation)
	case byFrequency:
		return cmp.Compare(a.Frequency, b.Frequency)
	}
	return 0
}

func (s *show) writeImage(ctx context.Context, tiles mosaic.Mosaic) error {
	const mostPixels = 100_000_000
	if size := tiles.Size(); size.X > mostPixels/size.Y {
		return fmt.Errorf("the mosaic would be %dx%d pixels; lower --scale, --gap or --columns, or write an .svg",
			size.X, size.Y)
	}
	img, err := tiles.Image()
	if err != nil {
		return err
	}
	return s.picture.Write(ctx, &imagefile.Picture{Image: raster.Of(img)})
}
