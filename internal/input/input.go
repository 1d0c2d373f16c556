// Package input holds what a job is given to read: a file on disk, a file in memory,
// or a decoded picture.
package input

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"strings"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/format/matfile"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/samplefiles"
)

// Source is an input that has not been read yet. Users of the library know it as photo.Source.
type Source struct {
	// name begins each error. Without content and picture it is a path, or file.mat:NAME.
	name    string
	content *[]byte
	picture image.Image
	// err is why the content could not be had.
	err error
	// region, if it is not nil, is white where the picture counts. It may be a folder.
	region *Source
	// watch, if it is not nil, is told how far the content has been read, and may end the reading.
	watch func(done float64) error
	// This keeps callers from comparing sources, which would panic on some pictures.
	_ [0]func()
}

// File returns the file at path, or the array file.mat:NAME.
func File(path string) Source { return Source{name: path} }

// Bytes returns a file in memory, or if err is not nil a source that fails with it.
func Bytes(name string, content []byte, err error) Source {
	return Source{name: name, content: &content, err: err}
}

// Image returns a picture that is decoded already.
func Image(name string, picture image.Image) Source { return Source{name: name, picture: picture} }

// SamplePrefix begins the name of an embedded photo.
const SamplePrefix = "sample:"

// Named returns what a user means by a name: the embedded photo "sample:NAME", or else a file.
func Named(name string) Source {
	short, isSample := strings.CutPrefix(name, SamplePrefix)
	if !isSample {
		return File(name)
	}
	content, err := samplefiles.PNG(short)
	return Bytes(name, content, err)
}

// Name returns the name by which the user knows s.
func (s Source) Name() string { return s.name }

// IsZero reports whether s stands for no input.
func (s Source) IsZero() bool { return s.name == "" && s.content == nil && s.picture == nil }

// IsFolder reports whether s is the path of a folder.
func (s Source) IsFolder() bool { return s.content == nil && s.picture == nil && IsFolder(s.name) }

// IsFolder reports whether path is a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Path returns the file behind a name, which may be file.mat:NAME.
func Path(name string) string {
	path, _ := matfile.SplitName(name)
	return path
}

// Stat reads the header of the picture.
func (s Source) Stat() (*imagefile.Header, error) {
	header, err := s.header()
	if err == nil && s.region != nil {
		header.Drawn = func() (*raster.Region, error) { return readRegion(*s.region, header) }
	}
	return header, err
}

func (s Source) header() (*imagefile.Header, error) {
	switch {
	case s.err != nil:
		return nil, fmt.Errorf("%s: %w", s.name, s.err)
	case s.content != nil:
		return imagefile.StatBytes(s.name, *s.content)
	case s.picture != nil:
		return imagefile.OfImage(s.name, s.picture), nil
	case s.name == "":
		return nil, errors.New("photo: the source has no picture")
	}
	return imagefile.Stat(s.name)
}

// Open makes the picture ready to be read, as the only input of its run.
func (s Source) Open(options imagefile.Options) (*imagefile.File, error) {
	header, err := s.Stat()
	if err != nil {
		return nil, err
	}
	return header.Alone(options)
}

// Decode returns the whole first frame, as the comment of photo.Source tells its users.
func (s Source) Decode() (image.Image, error) {
	file, err := s.Open(imagefile.Options{})
	if err == nil && file.Planes == 3 {
		file, err = file.Alone(imagefile.Options{Channels: imagefile.ColorChannels})
	}
	if err != nil {
		return nil, err
	}
	picture, err := file.Read(imagefile.StoredChannels, 0)
	if err != nil {
		return nil, err
	}
	return picture.Image, nil
}

// OpenAll reads the headers of a run's pictures, and agrees on their frames and range.
func OpenAll(options imagefile.Options, sources ...Source) (_ []*imagefile.File, err error) {
	headers := make([]*imagefile.Header, len(sources))
	for i, source := range sources {
		headers[i], err = source.Stat()
		if err != nil {
			return nil, err
		}
	}
	return imagefile.Agree(options, headers...)
}

// WithContent calls use with the bytes of the file of s, and with the NAME of file.mat:NAME.
// Its errors do not name the file.
func WithContent(s Source, use func(content *io.SectionReader, variable string) error) error {
	switch {
	case s.err != nil:
		return s.err
	case s.content != nil:
		return use(s.section(bytes.NewReader(*s.content), int64(len(*s.content))), "")
	case s.picture != nil:
		return errors.New("it is a picture, not a file")
	}
	path, variable := matfile.SplitName(s.name)
	info, err := os.Stat(path)
	if err != nil {
		return errors.Unwrap(err)
	}
	if !info.Mode().IsRegular() {
		return errors.New("it is not a plain file")
	}
	file, err := os.Open(path)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer file.Close()
	return use(s.section(file, info.Size()), variable)
}

// Fingerprint returns the beginning of the file's SHA-256, by which it is known again under
// any name. The NAME of file.mat:NAME counts too. It returns "" if there is no file to read.
func (s Source) Fingerprint() string {
	const length = 8 // Among millions of files, no two share this many bytes.
	hash := sha256.New()
	err := WithContent(s, func(content *io.SectionReader, variable string) error {
		_, err := io.Copy(hash, io.MultiReader(strings.NewReader(variable), content))
		return err
	})
	if err != nil {
		return ""
	}
	return hex.EncodeToString(hash.Sum(nil)[:length])
}
