package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/plot"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/safefile"
	"github.com/patchdict/patchdict/jobs/restoring"
)

// vectorKinds is the value of --figures. PNG is not among them, since a folder
// always has its PNGs.
type vectorKinds []plot.Vector

const figuresUsage = "write each plot as svg or pdf too, or as both: svg,pdf"

func (k *vectorKinds) Set(text string) error {
	for name := range strings.SplitSeq(strings.ToLower(text), ",") {
		switch kind := plot.Vector(name); {
		case name == "png" || slices.Contains(*k, kind):
		case slices.Contains(plot.Vectors, kind):
			*k = append(*k, kind)
		default:
			return errors.New("it must list some of png, svg and pdf")
		}
	}
	return nil
}

func (k *vectorKinds) String() string {
	text := "png"
	for _, kind := range *k {
		text += "," + string(kind)
	}
	return text
}

func (k *vectorKinds) Type() string { return "list" }

// plotOutput is the value of a flag that names a plot to write.
type plotOutput struct {
	imageOutput
	// vector is empty for a plot in pixels.
	vector plot.Vector
}

func (o *plotOutput) Set(path string) error {
	kind := plot.Vector(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	if slices.Contains(plot.Vectors, kind) {
		*o = plotOutput{imageOutput: imageOutput{restoring.Output{Path: path}}, vector: kind}
		return nil
	}
	o.vector = ""
	if err := o.imageOutput.Set(path); err != nil {
		return fmt.Errorf("%w; a plot may also be .svg or .pdf", err)
	}
	return nil
}

// check reports why the plot could not be written, if one was asked for.
func (o *plotOutput) check(inputs []string) error {
	switch {
	case o.Path == "":
		return nil
	case o.vector != "":
		return safefile.Check(o.Path, inputs)
	}
	inColour := &imagefile.Picture{Image: raster.New(1, 1, 3)}
	return cmp.Or(safefile.Check(o.Path, inputs), o.Holds(inColour, 1))
}

func (o *plotOutput) draw(ctx context.Context, plot plot.Drawing) error {
	if o.vector != "" {
		return safefile.Write(ctx, o.Path, func(w io.Writer) error { return plot.WriteVector(w, o.vector) })
	}
	return o.Write(ctx, &imagefile.Picture{Image: raster.From(plot.Image(), 3)})
}
