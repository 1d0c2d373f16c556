package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/sys/safefile"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs/restoring"
	"github.com/patchdict/patchdict/jobs/stored"
)

func approxCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "approx IMAGE --keep K -o FILE",
		Short: "Rebuild an image from K atoms a block",
		Long: `Approx rebuilds the image from K atoms a block, and prints its PSNR beside the
DCT's. Without --dict it learns an orthonormal basis from the image. Size, colour
and bit depth are kept; a grey basis takes K atoms for each of R, G and B.
Convolutional atoms take about K places for each patch of area.`,
		Example: `  patchdict approx sample:camera --keep 8 -o camera-8.png --curve psnr.png
  patchdict approx photo.png --keep 4 --dict out/camera -o photo-4.png`,
		Args: cobra.ExactArgs(1),
	}
	var a restoring.Approximation
	var out imageOutput
	var curve plotOutput
	var given dictionaryFlags
	flags := cmd.Flags()
	out.register(cmd)
	intFlag(flags, &a.Keep, "keep", 1, large, "atoms a block")
	given.register(cmd, "a dictionary.npz, a result folder, or dct (default: learn one)")
	flags.Var(&curve, "curve", "also plot PSNR against K, in this image")
	addSeedFlag(flags, &a.Seed)
	addReadingFlags(cmd, &a.Reading)
	cobra.CheckErr(cmd.MarkFlagRequired("keep"))
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if err := safefile.Distinct(out.Path, curve.Path); err != nil {
			return fmt.Errorf("--curve and --output name the same file: %w", err)
		}
		n := given.shape.Len()
		switch {
		case n > dict.MaxLen:
			return stored.TooLong(given.shape)
		case a.Keep > n && (given.path == "" || given.path == dctName):
			return fmt.Errorf("--keep %d is more than the %d atoms of the basis", a.Keep, n)
		}
		return nil
	}
	cmd.RunE = work(t, func(ctx context.Context, args []string) (err error) {
		used := append(dictionaryInputs(given.path), input.Path(args[0]))
		if err := cmp.Or(safefile.Check(out.Path, used), curve.check(used)); err != nil {
			return err
		}
		a.Shape, a.Curves = given.shape, curve.Path != ""
		a.Dictionary, err = given.openOptional(flags)
		if err == nil && a.Dictionary != nil {
			err = checkKeep(a.Keep, a.Dictionary)
		}
		if err != nil {
			return err
		}
		done, err := a.Run(ctx, input.Named(args[0]), out.Output, t.progress("approximating"))
		if err != nil {
			return err
		}
		if a.Curves {
			if err := curve.draw(ctx, plots.PSNR(approximationCurves(filepath.Base(args[0]), done))); err != nil {
				return err
			}
		}
		t.warn(done.Texts...)
		return present(t, done, func(w io.Writer) {
			unit := "a block"
			if done.Dictionary.Kind() == dict.KindConvolutional {
				unit = "for each patch of area"
			}
			fmt.Fprintf(w, "%d of %s %s: PSNR %v, and with the DCT %v\n", a.Keep,
				warning.Count(done.Dictionary.Len(), "atom"), unit, done.PSNR, done.DCT)
			fmt.Fprintf(w, "Wrote %s\n", printable(out.Path))
		})
	})
	return cmd
}

// approximationCurves returns the PSNR against the number of atoms, beside the DCT's.
func approximationCurves(title string, done *restoring.Approximated) plots.Panel {
	own, dct := plots.Series{Name: "DCT"}, plots.Series{Name: "DCT"}
	if method := done.Dictionary.Settings.Method; method != dctName {
		own.Name = "learned (" + method + ")"
	}
	for k, psnr := range done.Curve[1:] {
		own.AddFinite(k+1, psnr)
	}
	for k, psnr := range done.DCTCurve[1:] {
		dct.AddFinite(k+1, psnr)
	}
	return plots.Panel{Title: title, Series: []plots.Series{own, dct}}
}
