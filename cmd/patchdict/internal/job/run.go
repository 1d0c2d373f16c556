package job

import (
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/photo"
)

// Outcome is what a run learned, before it is measured or stored.
type Outcome struct {
	// Name stands for the inputs: "a.png", or "a.png and 3 more".
	Name string
	// Blocks has no First for a data matrix.
	Blocks *photo.Blocks
	Fit    *learn.Result
	// Seconds is the time from the blocks to the dictionary.
	Seconds float64
}

// Warnings returns those of drawing the blocks, and then those of learning.
func (o *Outcome) Warnings() []fmt.Stringer { return slices.Concat(o.Blocks.Warnings, o.Fit.Causes) }

// Watcher is shown the pictures of a run. Either field may be nil.
type Watcher struct {
	// Visit is that of photo.Settings.
	Visit func(img image.Image, pictures int)
	// Drawn is called between the last picture and the learning. Its error ends the run.
	Drawn func() error
}

// Run learns one dictionary from the named inputs.
func (j Job) Run(ctx context.Context, names []string, watcher Watcher, progress parallel.Progress) (*Outcome, error) {
	const fitInImages = 5 // Learning takes about as long as reading this many pictures.
	reading := float64(len(names)-1) / float64(len(names)-1+fitInImages)
	o := &Outcome{Name: names[0]}
	if len(names) > 1 {
		o.Name = fmt.Sprintf("%s and %d more", names[0], len(names)-1)
	}

	var err error
	if j.Matrix != "" {
		o.Blocks, err = j.readSignals(names)
	} else {
		o.Blocks, err = j.drawBlocks(ctx, names, watcher.Visit, progress.Part(0, reading))
	}
	if err == nil && watcher.Drawn != nil {
		err = watcher.Drawn()
	}
	if err != nil {
		return nil, err
	}

	if o.Blocks.Pictures > len(names) {
		o.Name += fmt.Sprintf(" (%d frames)", o.Blocks.Pictures)
	}

	fitting := j.fitSettings()
	fitting.Progress = progress.Part(reading, 1)
	fitting.Observe = j.Observe
	fitting.Pool = o.Blocks.Pool
	start := time.Now()
	o.Fit, err = learn.Fit(ctx, o.Blocks.Y, fitting)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.Name, err)
	}
	o.Seconds = time.Since(start).Seconds()

	o.Blocks.Pool = nil    // It is large, and has served.
	j.Grid = o.Blocks.Grid // The stride may have been lowered.
	j.recordCutting(&o.Fit.Dictionary.Settings)
	return o, nil
}

func (j Job) drawBlocks(ctx context.Context, names []string, visit func(image.Image, int),
	progress parallel.Progress) (*photo.Blocks, error) {
	sources, err := j.Uploads.Sources(names...)
	if err != nil {
		return nil, err
	}
	settings := j.drawSettings()
	settings.Visit = visit
	settings.Progress = progress
	return photo.Draw(ctx, settings, sources...)
}
