package tifffile

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"slices"
	"testing"

	"github.com/patchdict/patchdict/internal/format/metadata"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

func TestEveryTagOfGeoTIFFIsKeptForACopy(t *testing.T) {
	doubles := func(number uint16, values ...float64) metadata.Tag {
		data, _ := binary.Append(nil, binary.LittleEndian, values)
		return metadata.Tag{Number: number, Type: typeDouble, Count: uint64(len(values)), Data: data}
	}
	// The one key says that the ellipsoid's major axis is the first of the double parameters.
	keys, _ := binary.Append(nil, binary.LittleEndian, []uint16{1, 1, 0, 1, 2057, 34736, 1, 0})
	// These are the six tags that the GeoTIFF standard defines.
	want := []metadata.Tag{
		doubles(33550, 30, 30, 0),                                               // ModelPixelScale
		doubles(33922, 0, 0, 0, 5e5, 4e6, 0),                                    // ModelTiepoint
		doubles(34264, 24, 18, 0, 5e5, 18, -24, 0, 4e6, 0, 0, 0, 0, 0, 0, 0, 1), // ModelTransformation
		{Number: 34735, Type: typeShort, Count: 8, Data: keys},                  // GeoKeyDirectory
		doubles(34736, 6378137),                                                 // GeoDoubleParams
		{Number: 34737, Type: typeText, Count: 8, Data: []byte("WGS 84|\x00")},  // GeoAsciiParams
	}
	var file bytes.Buffer
	w := NewWriter(&file, Stack{1, 1, 2, 1, entries.Uint8, metadata.Metadata{Tags: want}})
	if err := w.WriteFrame(slices.Values([][]float64{{1, 2}})); err != nil {
		t.Fatal(err)
	}
	f, err := open(file.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if got := f.Metadata(1); !reflect.DeepEqual(got.Tags, want) || got.Dropped != nil {
		t.Errorf("kept %v, and dropped %q", got.Tags, got.Dropped)
	}
}
