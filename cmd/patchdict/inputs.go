package main

import (
	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/folder"
	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/format/matrix"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/photo"
)

// withPatterns makes cmd see the matches of each pattern among its arguments. Python gives exact names.
func withPatterns(t *terminal, cmd *cobra.Command) *cobra.Command {
	if t.driven {
		return cmd
	}
	check, run := cmd.PreRunE, cmd.RunE
	var inputs []string
	cmd.PreRunE = func(cmd *cobra.Command, args []string) (err error) {
		inputs, err = folder.ExpandPatterns(args)
		if err != nil {
			return failure{err}
		}
		return check(cmd, inputs)
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return run(cmd, inputs) }
	return cmd
}

// expandInputs replaces each folder among inputs by its images, unless they are matrices.
func expandInputs(inputs []string, o matrix.Orientation) ([]string, error) {
	if o != "" {
		return inputs, nil
	}
	return folder.Expand(inputs)
}

// sourcesOf returns the named inputs.
func sourcesOf(names []string) (sources []photo.Source) {
	for _, name := range names {
		sources = append(sources, input.Named(name))
	}
	return sources
}

// filesOf returns the files that hold them.
func filesOf(names []string) (files []string) {
	for _, name := range names {
		files = append(files, input.Path(name))
	}
	return files
}

// regionFiles returns those that --region names, which no output may replace.
func regionFiles(region photo.Source) []string {
	if region.IsZero() {
		return nil
	}
	inFolder, _ := imagefile.InFolder(region.Name())
	return append(inFolder, input.Path(region.Name()))
}
