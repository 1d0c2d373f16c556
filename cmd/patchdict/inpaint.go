package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/sys/safefile"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs/restoring"
)

func inpaintCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inpaint IMAGE [--mask MASK] -o FILE",
		Short: "Fill missing pixels, scratches and overlaid text",
		Long: `Inpaint fills the pixels that are white in the mask, transparent, or NaN, from bases
that it learns on the others. Those come back unchanged.`,
		Example: `  patchdict inpaint scan.png --mask scratches.png -o whole.png
  patchdict inpaint frame.npy -o filled.npy`,
		Args: cobra.ExactArgs(1),
	}
	var in restoring.Inpainting
	var out imageOutput
	var given dictionaryFlags
	flags := cmd.Flags()
	out.register(cmd)
	mask := flags.String("mask", "", "an image of the same size, white where pixels are missing")
	given.registerOptional(cmd, "fill by pursuit in a dictionary.npz, a result folder, or dct")
	addSeedFlag(flags, &in.Seed)
	addReadingFlags(cmd, &in.Reading)
	cmd.PreRunE = func(*cobra.Command, []string) error { return given.checkOptional(flags) }
	cmd.RunE = work(t, func(ctx context.Context, args []string) (err error) {
		used := append(dictionaryInputs(given.path), input.Path(args[0]), input.Path(*mask))
		if err := safefile.Check(out.Path, used); err != nil {
			return err
		}
		in.Mask = input.Named(*mask)
		in.Dictionary, err = given.openForBlocks(flags)
		if err != nil {
			return err
		}
		done, err := in.Run(ctx, input.Named(args[0]), out.Output, t.progress("inpainting"))
		if err != nil {
			return err
		}
		t.warn(done.Texts...)
		return present(t, done, func(w io.Writer) {
			fmt.Fprintf(w, "Filled %d of %s\nWrote %s\n", done.Filled, warning.Count(done.Pixels, "pixel"),
				printable(done.Output))
		})
	})
	return cmd
}
