package server

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/photo"
)

// controls holds the settings that the page can change: for each flag, its label.
var controls = map[string]string{"patch": "Patch size", "color": "Colour", "method": "Method", "atoms": "Atoms"}

// form is what the page asks of a run.
type form struct {
	// sources holds the uploads and the samples in order, each once, and none is a path.
	sources []photo.Source
	names   []string
	// madeUp holds the names that no file of the user has.
	madeUp []string
	// flags holds the controls as the command's flags.
	flags []string
}

// readForm reads a multipart body into memory. Request.ParseMultipartForm would
// put large files on disk.
func readForm(r *http.Request) (*form, error) {
	parts, err := r.MultipartReader()
	if err != nil {
		return nil, err
	}
	f := new(form)
	for {
		part, err := parts.NextPart()
		if err == io.EOF {
			break
		}
		if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return nil, err
		}
		if err := f.add(part.FormName(), part.FileName(), content); err != nil {
			return nil, err
		}
	}
	if len(f.names) == 0 {
		return nil, errors.New("no photo was given")
	}
	return f, nil
}

// add takes in one field of the form.
func (f *form) add(field, fileName string, content []byte) error {
	switch {
	case (field == "photo" || field == "pasted") && fileName != "":
		name := f.freeName(fileName)
		if field == "pasted" || path.Base(name) != fileName {
			f.madeUp = append(f.madeUp, name)
		}
		f.names = append(f.names, name)
		f.sources = append(f.sources, input.Bytes(name, content, nil))
	case field == "sample":
		name := input.SamplePrefix + string(content)
		if !slices.Contains(f.names, name) {
			f.names = append(f.names, name)
			f.sources = append(f.sources, input.Named(name))
		}
	case controls[field] != "" && len(f.flags) < len(controls):
		f.flags = append(f.flags, "--"+field+"="+string(content))
	default:
		return fmt.Errorf("the form has an unexpected field %q", field)
	}
	if len(f.names) > maxPhotos {
		return fmt.Errorf("the page takes at most %d photos; patchdict compare takes any number", maxPhotos)
	}
	return nil
}

// ofRealFiles returns line, but without the commands that would name a file which does not exist.
func (f *form) ofRealFiles(line CommandLine) CommandLine {
	return func(command string, inputs ...string) string {
		if slices.ContainsFunc(inputs, func(name string) bool { return slices.Contains(f.madeUp, name) }) {
			return ""
		}
		return line(command, inputs...)
	}
}

// freeName returns the name by which an uploaded file is known: its own, unless
// that is a sample's or another upload's.
func (f *form) freeName(fileName string) string {
	if strings.HasPrefix(fileName, input.SamplePrefix) {
		fileName = "./" + fileName
	}
	extension := path.Ext(fileName)
	name := fileName
	for number := 2; slices.Contains(f.names, name); number++ {
		name = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(fileName, extension), number, extension)
	}
	return name
}
