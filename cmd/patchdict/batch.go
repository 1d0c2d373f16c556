package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/folder"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/sys/safefile"
	"github.com/patchdict/patchdict/jobs/restoring"
)

// task is one image to restore, and the file for the result.
type task struct {
	name string
	out  restoring.Output
}

// writesFolder reports whether output is to be a folder, with a file for each image.
func writesFolder(inputs []string, output string) bool {
	namesFolder := input.IsFolder(output) || output != "" && os.IsPathSeparator(output[len(output)-1])
	return len(inputs) > 1 || input.IsFolder(inputs[0]) || namesFolder
}

// tasksInto gives each image a file of its own name in dir. A kind that cannot be
// written, or only with loss, becomes the nearest that can.
func tasksInto(dir string, inputs []string) ([]task, error) {
	names, err := folder.Expand(inputs)
	if err != nil {
		return nil, err
	}
	tasks := make([]task, len(names))
	taken := map[string]string{}
	for i, name := range names {
		base := filepath.Base(strings.TrimPrefix(input.Path(name), input.SamplePrefix))
		if strings.EqualFold(filepath.Ext(base), ".gz") {
			base = base[:len(base)-len(".gz")]
		}
		extension := filepath.Ext(base)
		path := filepath.Join(dir, strings.TrimSuffix(base, extension)+losslessExtension(name, extension))
		key := strings.ToLower(path) // Some file systems tell no case apart.
		if other, ok := taken[key]; ok {
			return nil, fmt.Errorf("%s and %s would both be written to %s", other, name, path)
		}
		taken[key] = name
		tasks[i].name = name
		if tasks[i].out, err = restoring.OutputAt(path); err != nil {
			return nil, err
		}
	}
	return tasks, nil
}

func losslessExtension(name, extension string) string {
	switch strings.ToLower(extension) {
	case ".png", ".tif", ".tiff", ".bmp", ".pgm", ".ppm", ".npy", ".fits", ".fit", ".fts":
		return extension
	case ".mat":
		return ".npy"
	}
	// A file that cannot be read is reported when its turn comes.
	if header, err := input.Named(name).Stat(); err == nil && header.IsStack() {
		return ".tif"
	}
	return ".png"
}

// checkTasks reports an output that cannot be written, or that is one of the inputs.
func checkTasks(tasks []task, otherInputs []string) error {
	inputs := slices.Clone(otherInputs)
	for _, t := range tasks {
		inputs = append(inputs, input.Path(t.name))
	}
	for _, t := range tasks {
		if err := safefile.Check(t.out.Path, inputs); err != nil {
			return err
		}
	}
	return nil
}
