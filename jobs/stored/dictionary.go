package stored

import (
	"fmt"
	"path/filepath"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/matrix"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/patches"
)

// OpenDictionary reads a dictionary: a file, or that of a result folder.
func OpenDictionary(path string) (*dict.Dictionary, error) {
	if input.IsFolder(path) {
		if !Folder.Sealed(path) {
			return nil, fmt.Errorf("%s: the folder holds no result of patchdict learn", path)
		}
		path = filepath.Join(path, DictionaryFile)
	}
	d, err := dict.Open(path)
	if err != nil {
		return nil, err
	}
	limit := dict.MaxEntries
	if shape, arePatches := d.Shape(); d.Kind() == dict.KindConvolutional {
		limit = dict.MaxSide * dict.MaxSide * shape.Channels()
	} else if arePatches {
		limit = dict.MaxLen
	}
	n, atoms := d.Atoms.Dims()
	if n > limit || atoms > learn.MaxAtoms {
		return nil, fmt.Errorf("%s: it has %d atoms of %d samples, and the limit is %d of %d", path, atoms, n,
			learn.MaxAtoms, limit)
	}
	return d, nil
}

// NoPatches returns the error for a dictionary of signals that is used on an image.
func NoPatches(path string) error {
	return fmt.Errorf("%s: its atoms are no patches of an image, and serve only data with --matrix; "+
		"learn --patch makes patches", path)
}

// Expected returns what d needs of a data matrix, along with what the user states of a table.
func Expected(d *dict.Dictionary, table matrix.Table) matrix.Expect {
	shape, _ := d.Shape()
	return matrix.Expect{Table: table, Samples: d.Samples(), Side: shape.Side, Channels: d.Channels,
		Imported: d.Settings.Method == "imported", MATLAB: d.Settings.MATLAB}
}

// TooLong returns the error for blocks that are longer than [dict.MaxLen].
func TooLong(shape patches.Shape) error {
	flags := fmt.Sprint("--patch ", shape.Side)
	if shape.Color {
		flags += " with --color"
	}
	return fmt.Errorf("%s makes blocks of %d samples, and the limit is %d", flags, shape.Len(), dict.MaxLen)
}

// InColour reports whether d, which may be nil, has atoms that are blocks in colour.
func InColour(d *dict.Dictionary) bool {
	if d == nil {
		return false
	}
	shape, _ := d.Shape()
	return shape.Color
}
