package tifffile

import (
	"bytes"
	"io"
	"slices"
	"testing"

	"github.com/patchdict/patchdict/internal/format/metadata"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

func TestWrittenFramesAreReadBack(t *testing.T) {
	const width, height, frames = 5, 3, 3
	steps := map[entries.Type]float64{entries.Uint8: 1, entries.Uint16: 401, entries.Float32: -0.25,
		entries.Int16: -200, entries.Int32: -1<<23 - 1, entries.Uint64: 1<<40 + 1, entries.Float64: 0.1}
	plain, other := metadata.Metadata{}, metadata.Metadata{Planar: true, BigEndian: true, Description: "odd!"}
	for sampleType, step := range steps {
		for _, form := range []struct {
			channels, word int
			metadata       metadata.Metadata
		}{{1, 4, plain}, {3, 4, plain}, {1, 8, plain}, {3, 8, plain}, {3, 4, other}, {3, 8, other}} {
			var file bytes.Buffer
			w := NewWriter(&file, Stack{frames, height, width, form.channels, sampleType, form.metadata})
			w.word = form.word
			var want []float64
			frame := make([]float64, width*height*form.channels)
			for range frames {
				for i := range frame {
					value := step * float64(len(want))
					want = append(want, value)
					if form.metadata.Planar {
						i = i%form.channels*width*height + i/form.channels
					}
					frame[i] = value
				}
				err := w.WriteFrame(slices.Chunk(frame, width))
				if err != nil {
					t.Fatal(err)
				}
			}
			got, err := readAll(file.Bytes())
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("%s %+v: got %v, %v; want %v", sampleType, form, got, err, want)
			}
			if w.WriteFrame(slices.Chunk(frame, width)) == nil {
				t.Error("a frame too many was written")
			}
		}
	}
}

func TestBigTIFFIsWrittenFromFourGibibytes(t *testing.T) {
	for frames, word := range map[int]int{1023: 4, 1024: 8} {
		stack := Stack{Frames: frames, Height: 1024, Width: 1024, Channels: 1, Type: entries.Float32}
		w := NewWriter(io.Discard, stack)
		if w.word != word {
			t.Errorf("%d frames: got %+v", frames, w)
		}
	}
}
