package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/safefile"
	"github.com/patchdict/patchdict/render"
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
		Long:  "Show draws a dictionary.npz, or the one in a result folder.",
		Example: `  patchdict show out/camera/dictionary.npz -o atoms.png
  patchdict show out/camera --view filters -o filters.png`,
		Args: cobra.ExactArgs(1),
	}
	var out imageOutput
	var chosen result.View
	out.register(cmd)
	choiceFlag(cmd, &chosen, "view", "the array to draw", result.Views...)
	cmd.RunE = work(t, func(ctx context.Context, args []string) error {
		if err := safefile.Check(out.path, dictionaryInputs(args[0])); err != nil {
			return err
		}
		d, err := result.OpenDictionary(args[0])
		if err != nil {
			return err
		}
		mosaic, err := chosen.Mosaic(d, render.Layout{})
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		picture := &imagefile.Picture{Image: raster.From(mosaic, raster.Channels(mosaic))}
		if err := out.write(ctx, picture); err != nil {
			return err
		}
		return present(t, shown{Output: out.path, Atoms: d.Len()}, func(w io.Writer) {
			fmt.Fprintf(w, "Wrote %d atoms to %s\n", d.Len(), printable(out.path))
		})
	})
	return cmd
}
