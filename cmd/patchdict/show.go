package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/result"
	"github.com/patchdict/patchdict/internal/safefile"
	"github.com/patchdict/patchdict/render"
)

func showCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show DICT -o FILE",
		Short: "Draw the mosaic of a stored dictionary",
		Long:  "Show draws a dictionary.npz, or the one in a result folder.",
		Example: `  patchdict show out/camera/dictionary.npz -o atoms.png
  patchdict show out/camera --view filters -o filters.png`,
		Args: cobra.ExactArgs(1),
	}
	var out imageOutput
	var view string
	out.register(cmd)
	choiceFlag(cmd, &view, "view", "the array to draw", "basis", "atoms", "filters")
	cmd.RunE = work(t, func(ctx context.Context, args []string) error {
		if err := safefile.Check(out.path, dictionaryInputs(args[0])); err != nil {
			return err
		}
		d, err := result.OpenDictionary(args[0])
		if err != nil {
			return err
		}
		mosaic, err := render.Mosaic(map[string]mat.Matrix{"basis": d.Basis, "atoms": d.Atoms, "filters": d.Filters.T()}[view], render.Layout{})
		if err != nil {
			return err
		}
		picture := &imagefile.Picture{Image: raster.From(mosaic, raster.Channels(mosaic))}
		if err := out.write(ctx, picture); err != nil {
			return err
		}
		return present(t, struct {
			Output string `json:"output"`
			Atoms  int    `json:"atoms"`
		}{out.path, d.Len()}, func(w io.Writer) { fmt.Fprintf(w, "Wrote %d atoms to %s\n", d.Len(), printable(out.path)) })
	})
	return cmd
}
