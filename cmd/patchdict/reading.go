package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/patchdict/patchdict/internal/format/imagefile"
)

// addReadingFlags adds the flags of every command that reads images.
func addReadingFlags(cmd *cobra.Command, options *imagefile.Options) {
	optionalChoiceFlag(cmd, &options.Frames, "frames",
		"of a stack (default: all of an array or of an image to restore, else the first)",
		imagefile.FirstFrame, imagefile.AllFrames)
	choiceFlag(cmd, &options.Channels, "channels", "whether a pixel's channels are colours or images of their own",
		imagefile.AutoChannels, imagefile.ColorChannels, imagefile.SeparateChannels)
	cmd.Flags().Var(rangeValue{&options.Range}, "range", "the values of black and white, in the file's own units")
	cmd.Flags().BoolVar(&options.OwnUnits, "own-units", false, "write a .npy as float64 in the input's units")
	cobra.CheckErr(cmd.Flags().MarkHidden("own-units"))
}

// rangeValue is the value of --range.
type rangeValue struct{ to *imagefile.Range }

func (v rangeValue) Set(text string) error {
	low, high, _ := strings.Cut(text, ",")
	black, blackErr := strconv.ParseFloat(strings.TrimSpace(low), 64)
	white, whiteErr := strconv.ParseFloat(strings.TrimSpace(high), 64)
	if blackErr != nil || whiteErr != nil || !(black < white) || math.IsInf(white-black, 0) {
		return errors.New("it must be two numbers, the lower first, such as 0,4095")
	}
	*v.to = imagefile.Range{Black: black, White: white}
	return nil
}

func (v rangeValue) String() string {
	if *v.to == (imagefile.Range{}) {
		return ""
	}
	return fmt.Sprintf("%v,%v", v.to.Black, v.to.White)
}

func (v rangeValue) Type() string { return "low,high" }
