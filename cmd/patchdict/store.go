package main

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/folder"
	"github.com/patchdict/patchdict/jobs/stored"
)

// storeCommand lets Python load and save folders under the rules of the other commands.
func storeCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:    "store FROM [TO]",
		Short:  "Check a dictionary, or copy a result or a comparison",
		Hidden: true,
		Args:   cobra.RangeArgs(1, 2),
	}
	unlisted := cmd.Flags().Bool("unlisted", false, "FROM has no list of its files, and holds no others")
	cmd.RunE = work(t, func(ctx context.Context, args []string) error {
		from, set := args[0], folder.Comparison
		if !*unlisted || !set.Sealed(from) {
			set = stored.Folder
			if _, err := patchdict.Load(ctx, from); err != nil {
				return err
			}
		}
		if len(args) == 1 {
			return present(t, struct{}{}, func(io.Writer) {})
		}
		names, files := set.Written(from), folder.Files{}
		if *unlisted {
			names = append(slices.Clone(set.Others), set.Seal)
		}
		for _, name := range names {
			content, err := os.ReadFile(filepath.Join(from, name))
			if errors.Is(err, os.ErrNotExist) {
				continue
			}
			if err != nil {
				return err
			}
			files[name] = func(w io.Writer) error {
				_, err := w.Write(content)
				return err
			}
		}
		if err := set.Write(ctx, args[1], files); err != nil {
			return err
		}
		return present(t, struct{}{}, func(io.Writer) {})
	})
	return cmd
}
