package dict

import (
	"archive/zip"
	"bufio"
	"encoding/json"
	"io"
	"time"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"
)

// formatVersion rises only with a change that older readers would misread.
const formatVersion = 1

// meta is the member meta.json.
type meta struct {
	Patch    *patchMeta `json:"patch"` // null if n fits no square patch
	Settings Settings   `json:"settings"`
}

type patchMeta struct {
	Height   int `json:"height"`
	Width    int `json:"width"`
	Channels int `json:"channels"`
}

func (d *Dictionary) patchMeta() *patchMeta {
	shape, ok := d.Shape()
	if !ok {
		return nil
	}
	return &patchMeta{shape.Side, shape.Side, shape.Channels()}
}

// Write stores d as an archive that numpy.load opens. Equal dictionaries give
// equal bytes.
func (d *Dictionary) Write(w io.Writer) error {
	archive := zip.NewWriter(w)
	epoch := time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC) // the first date that a zip file can hold
	array := func(m *mat.Dense) func(io.Writer) error {
		return func(w io.Writer) error { return npy.Write(w, m) }
	}
	for _, member := range []struct {
		name  string
		write func(io.Writer) error
	}{
		{"version.npy", func(w io.Writer) error { return npy.Write(w, int64(formatVersion)) }},
		{"basis.npy", array(d.Basis)},
		{"whitening.npy", array(d.Whitening)},
		{"atoms.npy", array(d.Atoms)},
		{"filters.npy", array(d.Filters)},
		{"meta.json", func(w io.Writer) error { return json.NewEncoder(w).Encode(meta{d.patchMeta(), d.Settings}) }},
	} {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: member.name, Method: zip.Store, Modified: epoch})
		if err != nil {
			return err
		}
		buffered := bufio.NewWriter(entry)
		if err := member.write(buffered); err != nil {
			return err
		}
		if err := buffered.Flush(); err != nil {
			return err
		}
	}
	return archive.Close()
}
