package dict

import (
	"archive/zip"
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/patchdict/patchdict/internal/format/npyfile"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
	"github.com/patchdict/patchdict/internal/num/kernel"
)

// Write stores d as an archive that numpy.load opens. Equal dictionaries give
// equal bytes. It refuses arrays that do not fit each other.
func (d *Dictionary) Write(w io.Writer) error {
	if w == nil {
		return errors.New("dict: there is no writer")
	}
	if err := d.check(); err != nil {
		return fmt.Errorf("dict: the dictionary cannot be stored: %w", err)
	}
	archive := zip.NewWriter(w)
	err := addMember(archive, "version.npy", func(w io.Writer) error {
		return npyfile.WriteAs(w, entries.Int64, nil, slices.Values([][]float64{{float64(d.version())}}))
	})
	if err != nil {
		return err
	}
	for _, array := range d.arrays() {
		if *array.field == nil {
			continue
		}
		dense := kernel.View(*array.field).Dense().RawMatrix()
		if err := addArray(archive, array.name, dense.Data, dense.Rows, dense.Cols); err != nil {
			return err
		}
	}
	if means := d.means(); means != nil {
		if err := addArray(archive, "means", means, len(means)); err != nil {
			return err
		}
	}
	stored := meta{Settings: d.Settings, Signals: d.Form == SignalForm(), Channels: d.Channels,
		Convolution: d.Convolution}
	stored.Settings.Center, stored.Settings.Keep = d.Centered, d.Coding.Keep
	if d.Coding.Lambda > 0 {
		stored.Lasso = &lassoMeta{Lambda: d.Coding.Lambda, Positive: d.Coding.Positive, Memory: d.Memory}
	}
	if stored.Motifs, err = d.writeMotifs(archive); err != nil {
		return err
	}
	if shape, ok := d.Shape(); ok {
		stored.Patch = &patchMeta{Height: shape.Side, Width: shape.Side, Channels: shape.Channels()}
	}
	err = addMember(archive, "meta.json", func(w io.Writer) error { return json.NewEncoder(w).Encode(stored) })
	if err != nil {
		return err
	}
	return archive.Close()
}

func addArray(archive *zip.Writer, name string, values []float64, shape ...int) error {
	return addMember(archive, name+".npy", func(w io.Writer) error {
		return npyfile.Write(w, shape, slices.Values([][]float64{values}))
	})
}

func addMember(archive *zip.Writer, name string, write func(io.Writer) error) error {
	epoch := time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC) // This is the first date that a zip file can hold.
	member, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, Modified: epoch})
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(member)
	if err := write(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}
