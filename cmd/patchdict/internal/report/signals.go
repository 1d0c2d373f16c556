package report

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/jobs/mosaic"
	"github.com/patchdict/patchdict/jobs/recording"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/measure"
)

// signals is what the page shows of atoms that are no patches.
type signals struct {
	// Channels has their names, or nil.
	Channels   []string    `json:"channels"`
	AsBars     bool        `json:"asBars"`
	Components []component `json:"components"`
	// Moments is the length of each stretch.
	Moments int `json:"-"`
	// UnitsNote is empty unless the channels were scaled.
	UnitsNote string `json:"unitsNote"`
	// Good says that the method has found what it looks for.
	Good bool `json:"-"`
}

// component is one atom and its coefficients over time, both as [levelsOf] gives them.
type component struct {
	Title   string `json:"title"`
	Note    string `json:"note"`
	Stretch []byte `json:"stretch"`
	Atom    []byte `json:"atom"`
}

func (page *resultPage) fillSignals(r *Result) error {
	d := r.Dictionary
	stretch := d.Coder(dict.Coding{}).Encode(r.Stretch)
	atoms, scaled := mosaic.InOwnUnits(d.Atoms)
	s := &signals{Channels: d.Channels, AsBars: d.Samples() <= mosaic.MostBars, Moments: stretch.RawMatrix().Cols}
	if scaled {
		s.UnitsNote = mosaic.UnitsNote
	}
	s.Components = make([]component, d.Len())
	for k := range s.Components {
		s.Components[k] = component{Stretch: levelsOf(stretch.RawRowView(k)), Atom: levelsOf(mat.Col(nil, k, atoms))}
	}
	if d.Kind() == dict.KindBasis {
		s.judgeComponents(r)
	} else {
		s.judgeAtoms(r)
	}
	page.Data.Signals = s
	return nil
}

// judgeComponents holds each component of a basis against noise. Only ICA can single out the
// flatter ones, and it also finds one that is like noise, as what the others leave.
func (s *signals) judgeComponents(r *Result) {
	notes := map[recording.Character]string{
		recording.Sparser:   "sparser than noise",
		recording.Flatter:   "flatter than noise",
		recording.LikeNoise: "much like noise",
	}
	judged, counts := recording.Characters(r.Result), map[recording.Character]int{}
	for k := range s.Components {
		c := &s.Components[k]
		c.Title, c.Note = fmt.Sprintf("Component %d", k+1), "the mean of the channels"
		if k < len(judged) {
			c.Note = notes[judged[k]]
			counts[judged[k]]++
		}
	}
	s.Good = counts[recording.Sparser] == len(judged) && *r.Summary.Condition <= measure.NearlySingular
	if r.Summary.Method == learn.ICA.String() {
		s.Good = counts[recording.LikeNoise] < min(2, len(judged))
	}
}

// judgeAtoms says how much each atom of an overcomplete dictionary is used.
func (s *signals) judgeAtoms(r *Result) {
	uses := 0
	for _, used := range r.Coefficients() {
		uses += len(used)
	}
	for k, used := range r.Coefficients() {
		s.Components[k].Title = fmt.Sprintf("Atom %d", k+1)
		s.Components[k].Note = fmt.Sprintf("%.2f%% of all uses", 100*float64(len(used))/float64(max(uses, 1)))
	}
}

// levelsOf returns a byte for each value. Zero becomes 128, and the largest size 128 ± 127.
func levelsOf(values []float64) []byte {
	peak := cmp.Or(floats.Norm(values, math.Inf(1)), 1)
	levels := make([]byte, len(values))
	for i, v := range values {
		levels[i] = byte(128 + math.Round(127*v/peak))
	}
	return levels
}
