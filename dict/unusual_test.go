package dict

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/sparse"
	"github.com/patchdict/patchdict/precond"
)

func TestAColumnThatIsNotFiniteGivesNaN(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
		x := mat.NewDense(2, 3, []float64{3, bad, 0, 4, 1, 0})
		if got := sparse.NormsOf(x).Ratios(); got[0] != 1.4 || !math.IsNaN(got[1]) || got[2] != 0 {
			t.Errorf("with %v the ratios are %v", bad, got)
		}
		if got := Measure(x); !math.IsNaN(got.Mean) || !math.IsNaN(got.StandardError) || got.Zero != 1 {
			t.Errorf("with %v the sparsity is %+v", bad, got)
		}
		if d := (&Dictionary{Atoms: x}); !math.IsNaN(d.Condition()) || !math.IsNaN(d.Coherence()) {
			t.Errorf("with %v the condition is %v and the coherence %v", bad, d.Condition(), d.Coherence())
		}
	}
}

func TestNoBlocksGiveAZeroResult(t *testing.T) {
	none, d := new(mat.Dense), skewed(t)
	ratios := sparse.NormsOf(none).Ratios()
	if Measure(none) != (Sparsity{}) || len(ratios) != 0 || NewPursuit(d).ErrorsUpTo(none, 0)[0] != 0 {
		t.Error("no blocks have a sparsity or an error")
	}
	for name, got := range map[string]*mat.Dense{
		"Apply":   (&precond.Whitening{P: d.Whitening}).Apply(none),
		"Encode":  d.Encode(none),
		"Decode":  d.Decode(none),
		"Pursuit": NewPursuit(d).Encode(none, 2),
		"Lasso":   NewLasso(d).Encode(none, 1),
	} {
		if !got.IsEmpty() {
			t.Errorf("%s gives %v", name, got)
		}
	}
}

// savedAgain compresses an archive, and wraps meta.json in an array of the given kind as NumPy does.
func savedAgain(t *testing.T, file []byte, kind string) []byte {
	from, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	to := zip.NewWriter(&out)
	for _, member := range from.File {
		w, _ := to.Create(strings.TrimSuffix(member.Name, ".npy") + ".npy")
		if member.Name == "meta.json" {
			const text = "{'descr': '%s%d', 'fortran_order': False, 'shape': (), }"
			w.Write(header(fmt.Sprintf(text, kind, member.UncompressedSize64)))
		}
		content, _ := member.Open()
		io.Copy(w, content)
	}
	to.Close()
	return out.Bytes()
}

func TestADictionaryThatNumPySavedAgainOpens(t *testing.T) {
	file := written(t, skewed(t))
	d, err := read(savedAgain(t, file, "|S"))
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(written(t, d), file) {
		t.Error("the dictionary has changed")
	}
	if _, err := read(savedAgain(t, file, "<U")); err == nil || !strings.Contains(err.Error(), "not as bytes") {
		t.Errorf("with meta.json as Unicode: %v", err)
	}
}
