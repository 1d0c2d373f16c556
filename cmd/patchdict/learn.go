package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/input"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/job"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/matrix"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/report"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/internal/imagefile"
)

func learnCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "learn IMAGE...",
		Short: "Learn a basis from photos, and write a result folder",
		Long: `Learn cuts the images into blocks, whitens them, and finds the basis in which they
are sparsest. Several images, or a folder, give one dictionary. More --atoms than
a block has samples give an overcomplete dictionary.

It reads ` + imagefile.Kinds + `. The result folder holds
dictionary.npz, summary.json, the mosaics, the histogram and report.html.`,
		Example: `  patchdict learn sample:camera
  patchdict learn photo.jpg --method joint -o out/joint
  patchdict learn photos/ --patch 16 --center --atoms 100 --method joint
  patchdict learn photos/ --atoms 256
  patchdict learn signals.npy --matrix rows --atoms 128 --keep 4
  patchdict learn sample:camera --solver bfgs --prune paper`,
		Args: cobra.MinimumNArgs(1),
	}
	var dir string
	cmd.Flags().StringVarP(&dir, "output", "o", "", "the result folder (default out/NAME)")
	j := addJobFlags(cmd, job.Methods...)
	intFlag(cmd.Flags(), &j.Keep, "keep", 1, job.MaxSignalLen, "atoms a block, for overcomplete (default 8)")
	cmd.Flags().StringVar(&j.Init, "init", "", "go on from this dictionary, with joint or overcomplete")
	addMatrixFlag(cmd, &j.Matrix)
	var figures vectorKinds
	figures.register(cmd.Flags())
	cmd.PreRunE = func(*cobra.Command, []string) error { return j.Settle() }
	cmd.RunE = work(t, func(ctx context.Context, inputs []string) error {
		earlier := "" // Another photo of the same name may have the default folder.
		if dir == "" {
			dir = defaultFolder(inputs)
			earlier = result.ImageOf(dir)
		}
		names, err := expandInputs(inputs, j.Matrix)
		if err != nil {
			return err
		}
		used := filesOf(names)
		if j.Init != "" {
			start, err := result.OpenDictionary(j.Init)
			if err != nil {
				return err
			}
			if err := j.StartFrom(start); err != nil {
				return err
			}
			used = append(used, dictionaryInputs(j.Init)...)
		}
		planned := append(result.Planned(*j, names), result.VectorFiles(figures)...)
		if err := result.Folder.Check(dir, used, planned...); err != nil {
			return err
		}
		r, err := result.Learn(ctx, *j, names, commandLine("learn", inputs, cmd.Flags()), t.progress("learning"))
		if err != nil {
			return err
		}
		t.warn(r.Summary.Warnings...)
		files := r.Files(figures...)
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
	first, _ := filepath.Abs(strings.TrimPrefix(matrix.Path(inputs[0]), input.SamplePrefix))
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
