package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/samples"
)

func samplesCommand(t *terminal) *cobra.Command {
	return &cobra.Command{
		Use:     "samples",
		Short:   "List the embedded photos, with their credits",
		Example: "  patchdict samples",
		Args:    cobra.NoArgs,
		RunE: work(t, func(context.Context, []string) error {
			return present(t, samples.Photos(), func(w io.Writer) {
				for _, photo := range samples.Photos() {
					fmt.Fprintf(w, "%-17s %s. %s\n", input.SamplePrefix+photo.Name, photo.Subject, photo.Credit)
				}
			})
		}),
	}
}
