package imagefile

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/internal/warning"
)

func gzipped(content []byte) []byte {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	w.Write(content)
	w.Close()
	return file.Bytes()
}

var (
	emptyFITS   = fitsUnit[uint8]("SIMPLE=T BITPIX=8 NAXIS=0")
	pixelOfFITS = fitsUnit[uint8]("XTENSION='IMAGE' BITPIX=8 NAXIS=2 NAXIS1=1 NAXIS2=1", 7)
	tableOfFITS = fitsUnit[uint8]("XTENSION='BINTABLE' BITPIX=8 NAXIS=2 NAXIS1=1 NAXIS2=1", 7)
)

func TestGzippedFITSGivesItsFirstImageAndCountsTheRest(t *testing.T) {
	want := testimage.Noise(130, 140, 1, 1<<16, 1).Pix
	cube := fitsUnit("XTENSION='IMAGE' BITPIX=-32 NAXIS=3 NAXIS1=130 NAXIS2=70 NAXIS3=2", want...)
	plain := slices.Concat(emptyFITS, cube, pixelOfFITS, tableOfFITS, pixelOfFITS, pixelOfFITS[:100])
	for _, content := range [][]byte{plain, gzipped(plain)} {
		frames, p := valuesOf(t, Options{Range: Range{0, 65535}}, content)
		same := func(a float64, b float32) bool { return a == float64(b) }
		if !slices.EqualFunc(slices.Concat(frames...), want, same) {
			t.Error("the values differ")
		}
		said := p.Warnings()
		if len(said) != 1 || said[0].Code != warning.OtherImages || !strings.Contains(fmt.Sprint(said), "3 images") {
			t.Errorf("the warnings are %v", said)
		}
	}
}

func TestDamagedGzipIsRefused(t *testing.T) {
	whole := gzipped(slices.Concat(emptyFITS, pixelOfFITS))
	changed := slices.Clone(whole)
	changed[len(changed)-5]++ // This is in the checksum.
	for want, content := range map[string][]byte{"cut short": whole[:len(whole)-9], "damaged": changed} {
		if _, err := StatBytes("a", content); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestGzipPastTheLimitIsRefusedInLittleMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("it unpacks a gigabyte")
	}
	zeros := bytes.Repeat(gzipped(make([]byte, 1_000_000)), 1000) // The members of a gzip file add up.
	content := append(gzipped(slices.Concat(emptyFITS, pixelOfFITS)), zeros...)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := StatBytes("a", content)
	runtime.ReadMemStats(&after)
	used := after.TotalAlloc - before.TotalAlloc
	if !strings.Contains(fmt.Sprint(err), "limit of 1 GB") || used > 10e6 {
		t.Errorf("got %v after %d bytes", err, used)
	}
}

// FuzzRead varies whole files, and what a gzip file holds.
func FuzzRead(f *testing.F) {
	f.Add(slices.Concat(emptyFITS, pixelOfFITS, pixelOfFITS))
	f.Add(gzipped(slices.Concat(emptyFITS, pixelOfFITS)))
	f.Add(geoTIFF[uint8]("0", 1, 2, 0, 0, 9, 9, 0, 0, 0, 0, 0, 1, 2, 3))
	f.Add(geoTIFF[float32]("-9.9", 3, 1, 1, 2, -9.9, 3))
	f.Add(fromBase64(cmykJPEG))
	f.Add([]byte(archive))
	f.Add(bitmap(124, 3, 0))
	f.Fuzz(func(t *testing.T, content []byte) {
		forms := [][]byte{content}
		if bytes.HasPrefix(content, []byte("SIMPLE")) {
			forms = append(forms, gzipped(content))
		}
		for _, form := range forms {
			header, err := StatBytes("a", form)
			if err == nil && header.Size.X*header.Size.Y < 1<<16 {
				if file, refused := header.Alone(Options{Holes: true}); refused == nil {
					_, err = file.Read(StoredChannels, 0)
				}
			}
			if strings.Contains(fmt.Sprint(err), "runtime error") { // A decoder's panic becomes an error.
				t.Fatal(err)
			}
		}
	})
}
