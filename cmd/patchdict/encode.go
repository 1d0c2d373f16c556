package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/input"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/job"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/wording"
	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/ram"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/safefile"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/patches"
)

func encodeCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "encode IMAGE --dict DICT -o X.npy",
		Short: "Write an image's coefficients in a dictionary",
		Long: `Encode writes X = filters·Y as a NumPy array, with a row for each atom and a
column for each block, left to right and then top to bottom. The image is not
scaled unless --size says so.`,
		Example: "  patchdict encode sample:brick --dict out/camera/dictionary.npz -o X.npy",
		Args:    cobra.ExactArgs(1),
	}
	var path string
	var stored dictionaryFlags
	var cut job.Cutting
	cmd.Flags().StringVarP(&path, "output", "o", "", "the .npy file to write")
	stored.register(cmd, "a dictionary.npz, a result folder, or dct")
	addPlacementFlags(cmd.Flags(), &cut)
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	cobra.CheckErr(cmd.MarkFlagRequired("dict"))
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if path != "" && !strings.EqualFold(filepath.Ext(path), ".npy") {
			return fmt.Errorf("%s: the name of the coefficients' file must end in .npy", path)
		}
		return nil
	}
	cmd.RunE = work(t, func(ctx context.Context, args []string) error {
		if err := safefile.Check(path, append(dictionaryInputs(stored.path), args[0])); err != nil {
			return err
		}
		d, err := stored.open(cmd.Flags())
		if err != nil {
			return err
		}
		file, err := input.Stat(args[0])
		if err != nil {
			return err
		}
		grid := cut.Grid
		grid.Shape, _ = d.Shape()
		picture, err := file.Read(imagefile.StoredChannels, cut.Size)
		if err != nil {
			return err
		}
		across, down, err := grid.Dims(picture.Size())
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		if grid.Channels() > picture.Channels {
			return fmt.Errorf("%s: the image is grey and the dictionary %s is in colour", args[0], stored.path)
		}
		const bytesPerSample = 8 // Both the blocks and their coefficients are in float64.
		bytes := bytesPerSample * float64(grid.Len()+d.Len()) * float64(across*down)
		if err := ram.Check("its coefficients", bytes); err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		causes := picture.Warnings()
		if size := raster.Shrunk(file.Size, cut.Size); size != file.Size {
			causes = append(causes, warning.Scaled{From: file.Size, To: size})
		}
		warnings := wording.WithRemedies(causes)
		t.warn(warnings...)
		y, err := patches.Cut(picture.Image, grid)
		if err != nil {
			return err
		}
		err = safefile.Write(ctx, path, func(w io.Writer) error { return npy.Write(w, d.Encode(y)) })
		if err != nil {
			return err
		}
		document := encoded{Output: path, Atoms: d.Len(), Across: across, Down: down, Warnings: warnings}
		return present(t, document, document.describe)
	})
	return cmd
}

// encoded is the result of the command encode.
type encoded struct {
	Output   string   `json:"output"`
	Atoms    int      `json:"atoms"`
	Across   int      `json:"across"`
	Down     int      `json:"down"`
	Warnings []string `json:"warnings"`
}

func (e encoded) describe(w io.Writer) {
	fmt.Fprintf(w, "Wrote %s: %d atoms by %d blocks, %d across and %d down\n", printable(e.Output), e.Atoms,
		e.Across*e.Down, e.Across, e.Down)
}
