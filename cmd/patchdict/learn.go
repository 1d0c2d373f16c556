package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/input"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/report"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/internal/imagefile"
)

func learnCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "learn IMAGE...",
		Short: "Learn a basis from photos, and write a result folder",
		Long: `Learn cuts the images into blocks, whitens them, and finds the basis in which they
are sparsest. Several images, or a folder, give one dictionary.

It reads ` + imagefile.Kinds + `. The result folder holds
dictionary.npz, summary.json, the mosaics, the histogram and report.html.`,
		Example: `  patchdict learn sample:camera
  patchdict learn photo.jpg --method joint -o out/joint
  patchdict learn photos/ --patch 16 --center --atoms 100 --method joint
  patchdict learn sample:camera --solver bfgs --prune paper`,
		Args: cobra.MinimumNArgs(1),
	}
	var dir string
	cmd.Flags().StringVarP(&dir, "output", "o", "", "the result folder (default out/NAME)")
	j := addJobFlags(cmd)
	cmd.RunE = work(t, func(ctx context.Context, inputs []string) error {
		earlier := "" // Another photo of the same name may have the default folder.
		if dir == "" {
			dir = defaultFolder(inputs)
			earlier = result.ImageOf(dir)
		}
		if i := slices.IndexFunc(inputs, result.InFolder); i >= 0 {
			return fmt.Errorf("%s: the folder is a result, and its pictures are not photos to learn from", inputs[i])
		}
		names, err := input.Expand(inputs)
		if err != nil {
			return err
		}
		if err := result.Folder.Check(dir, names); err != nil {
			return err
		}
		r, err := result.Learn(ctx, *j, names, commandLine("learn", inputs, cmd.Flags()), t.progress("learning"))
		if err != nil {
			return err
		}
		t.warn(r.Summary.Warnings...)
		files := r.Files()
		files[result.ReportFile] = func(w io.Writer) error { return report.Result(w, r) }
		if err := result.Folder.Write(ctx, dir, files); err != nil {
			return err
		}
		if earlier != "" && earlier != r.Summary.Image {
			t.warn(fmt.Sprintf("this replaced the result of %s in %s; -o chooses another folder", earlier, dir))
		}
		return present(t, r.Summary, func(w io.Writer) { describe(w, r, dir) })
	})
	return cmd
}

func defaultFolder(inputs []string) string {
	first, _ := filepath.Abs(strings.TrimPrefix(inputs[0], input.SamplePrefix))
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

// describe prints a result's figures as a table, and its verdict.
func describe(w io.Writer, r *result.Result, dir string) {
	s := &r.Summary
	fmt.Fprintf(w, "%s: %d atoms from %d blocks of %d×%[4]d in %.2f s, condition number %.2f\n",
		printable(s.Image), s.Rank, s.Patches, r.Shape().Side, s.Seconds, s.Condition)
	if s.Stops != nil {
		fmt.Fprintf(w, "%d starts reached %d distinct minima; ", *s.Starts, *s.Distinct)
		fmt.Fprintf(w, "in all rounds %d solves stalled and %d ran out of iterations\n", s.Stops.Stalled,
			s.Stops.IterationLimit)
	}
	fmt.Fprintf(w, "\n  ℓ1/ℓ2 (lower is sparser)  own blocks  held out\n")
	fmt.Fprintf(w, "  learned basis             %10.2f  %8s\n", s.Sparsity, optional(s.SparsityHeldOut))
	if s.SparsityDCT != nil {
		fmt.Fprintf(w, "  %-24s  %10.2f  %8s\n", s.DCTName(), *s.SparsityDCT, optional(s.SparsityHeldOutDCT))
	}
	if s.SparsityWhitened != nil {
		fmt.Fprintf(w, "  whitened pixels           %10.2f\n", *s.SparsityWhitened)
	}
	fmt.Fprintf(w, "  Gaussian noise            %10.2f\n\n", s.SparsityNoise)
	fmt.Fprintln(w, r.Verdict)
	if s.SparsityRobust != nil {
		fmt.Fprintf(w, "The robust score, which compares images, is %.2f, where noise scores %.2f.\n",
			*s.SparsityRobust, *s.SparsityRobustNoise)
	}
	fmt.Fprintf(w, "Wrote %s; open %s\n", printable(dir), printable(filepath.Join(dir, result.ReportFile)))
}
