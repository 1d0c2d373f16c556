package report

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/jobs/mosaic"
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
}

// component is one atom and its coefficients over time, both as [levelsOf] gives them.
type component struct {
	Title   string `json:"title"`
	Note    string `json:"note"`
	Stretch []byte `json:"stretch"`
	// First is the number of the stretch's first signal, from 1.
	First int    `json:"first"`
	Atom  []byte `json:"atom"`
}

func (page *resultPage) fillSignals(r *Result) error {
	d := r.Dictionary
	excerpts := r.Excerpts()
	atoms, scaled := mosaic.InOwnUnits(d.Atoms)
	s := &signals{Channels: d.Channels, AsBars: d.Samples() <= mosaic.MostBars, Moments: len(excerpts[0].Coefficients)}
	if scaled {
		s.UnitsNote = mosaic.UnitsNote
	}
	s.Components = make([]component, d.Len())
	for k, e := range excerpts {
		s.Components[k] = component{Stretch: levelsOf(e.Coefficients), First: e.First + 1,
			Atom: levelsOf(mat.Col(nil, k, atoms))}
	}
	if d.Kind() == dict.KindBasis {
		s.labelComponents(r)
	} else {
		s.labelAtoms(r)
	}
	page.Data.Signals = s
	return nil
}

// labelComponents says how each component of a basis stands to noise.
func (s *signals) labelComponents(r *Result) {
	notes := map[jobs.Character]string{
		jobs.Sparser:   "sparser than noise",
		jobs.Flatter:   "flatter than noise",
		jobs.LikeNoise: "much like noise",
	}
	for k := range s.Components {
		c := &s.Components[k]
		c.Title, c.Note = fmt.Sprintf("Component %d", k+1), "the mean of the channels"
		if k < len(r.Characters) {
			c.Note = notes[r.Characters[k]]
		}
	}
}

// labelAtoms says how much each atom of an overcomplete dictionary is used.
func (s *signals) labelAtoms(r *Result) {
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
