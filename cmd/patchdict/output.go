package main

import (
	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict/jobs/restoring"
)

// imageOutput is the value of a flag that names an image to write.
type imageOutput struct{ restoring.Output }

func (o *imageOutput) Set(path string) (err error) {
	o.Output, err = restoring.OutputAt(path)
	return err
}

func (o *imageOutput) String() string { return o.Path }
func (o *imageOutput) Type() string   { return "file" }

func (o *imageOutput) register(cmd *cobra.Command) {
	cmd.Flags().VarP(o, "output", "o", "the image to write: .png, .tif, .jpg, .bmp, .pgm, .ppm, .npy or .fits")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
}
