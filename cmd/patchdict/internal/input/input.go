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

// Uploads holds files in memory, by name. Unless it is nil it stands in for the
// file system, so that no name is ever opened as a path.
type Uploads map[string][]byte

// content returns the named file, if it is in memory. Otherwise name is a path.
func (u Uploads) content(name string) (content []byte, inMemory bool, err error) {
	if upload, exists := u[name]; exists {
		return upload, true, nil
	}
	content, err = sample(name)
	if content == nil && err == nil && u != nil {
		err = fmt.Errorf("%s: no such file was uploaded", name)
	}
	return content, content != nil, err
}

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
func (u Uploads) Sources(names ...string) ([]photo.Source, error) {
	sources := make([]photo.Source, len(names))
	for i, name := range names {
		content, inMemory, err := u.content(name)
		if err != nil {
			return nil, err
		}
		sources[i] = photo.File(name)
		if inMemory {
			sources[i] = photo.Reader(name, bytes.NewReader(content))
		}
	}
	return sources, nil
}

// Stat reads the header of the named picture.
func Stat(name string) (*imagefile.File, error) { return Uploads(nil).Stat(name) }

// Stat is the function of that name, among the uploads.
func (u Uploads) Stat(name string) (*imagefile.File, error) {
	content, inMemory, err := u.content(name)
	if err != nil {
		return nil, err
	}
	if inMemory {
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
