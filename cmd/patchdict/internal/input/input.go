// Package input turns the names that a user gives into pictures. A name is the
// path of a file or a folder, or "sample:NAME" for an embedded photo.
package input

import (
	"bytes"
	"fmt"
	"os"
	"strings"

	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/photo"
	"github.com/patchdict/patchdict/samples"
)

// SamplePrefix begins the name of an embedded photo.
const SamplePrefix = "sample:"

// sample returns the file of the embedded photo that name stands for, or nil if
// name is a path.
func sample(name string) ([]byte, error) {
	short, isSample := strings.CutPrefix(name, SamplePrefix)
	if !isSample {
		return nil, nil
	}
	content, err := samples.PNG(short)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return content, nil
}

// Sources returns the named pictures, to draw blocks from.
func Sources(names ...string) ([]photo.Source, error) {
	sources := make([]photo.Source, len(names))
	for i, name := range names {
		content, err := sample(name)
		if err != nil {
			return nil, err
		}
		sources[i] = photo.File(name)
		if content != nil {
			sources[i] = photo.Reader(name, bytes.NewReader(content))
		}
	}
	return sources, nil
}

// Stat reads the header of the named picture.
func Stat(name string) (*imagefile.File, error) {
	content, err := sample(name)
	if err != nil {
		return nil, err
	}
	if content != nil {
		return imagefile.StatBytes(name, content)
	}
	return imagefile.Stat(name)
}

// StatAll reads the headers of a run's inputs, and agrees on their frames and range.
func StatAll(options imagefile.Options, names ...string) ([]*imagefile.File, error) {
	files := make([]*imagefile.File, len(names))
	for i, name := range names {
		var err error
		files[i], err = Stat(name)
		if err != nil {
			return nil, err
		}
	}
	return files, imagefile.Agree(options, files...)
}

// IsFolder reports whether name is a folder.
func IsFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// Expand replaces each folder among inputs by its images.
func Expand(inputs []string) (names []string, err error) {
	for _, input := range inputs {
		if !IsFolder(input) {
			names = append(names, input)
			continue
		}
		inside, err := imagefile.InFolder(input)
		if err != nil {
			return nil, err
		}
		if len(inside) == 0 {
			return nil, fmt.Errorf("%s: the folder holds no images", input)
		}
		names = append(names, inside...)
	}
	return names, nil
}
