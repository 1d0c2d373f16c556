// Package evaluate tests dictionaries on the same pictures or signals: by the
// PSNR that each reaches with a few atoms a block.
package evaluate

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot/plotter"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/input"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/job"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/matrix"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/wording"
	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/parallel"
	"github.com/patchdict/patchdict/patches"
)

// DCTName stands for the DCT among the dictionaries.
const DCTName = "dct"

// Request says what is tested on what.
type Request struct {
	// Inputs names the pictures, or the data matrices.
	Inputs []string
	// Dictionaries names files and result folders, or DCTName.
	Dictionaries []string
	// Keep lists the numbers of atoms a block, in ascending order. Nil means the
	// powers of two up to 16, as far as every dictionary has that many.
	Keep []int
	// Matrix is empty for pictures.
	Matrix matrix.Orientation
	// Reading is for pictures. Its Range also gives the peak of a data matrix.
	Reading imagefile.Options
}

// Row is the PSNR of one input under one dictionary.
type Row struct {
	Image string          `json:"image"`
	Dict  string          `json:"dict"`
	Keep  int             `json:"keep"`
	PSNR  result.Decibels `json:"psnr"`
}

// Evaluation is the outcome of a request.
type Evaluation struct {
	// Names lists the dictionaries, with the DCT of each shape among them.
	Names []string
	Keep  []int
	// Rows goes through the inputs, for each through Names, and for each through Keep.
	Rows     []Row
	Warnings []string
}

// candidate is a dictionary under test.
type candidate struct {
	name string
	*dict.Dictionary
	// origin knows what it was learned from, as far as that was stored.
	origin result.Origin
}

// Run tests every dictionary on every input, with one input in memory at a time.
func Run(ctx context.Context, request Request, progress parallel.Progress) (*Evaluation, error) {
	candidates, err := openAll(request.Dictionaries)
	if err != nil {
		return nil, err
	}
	e := new(Evaluation)
	for _, c := range candidates {
		e.Names = append(e.Names, c.name)
	}
	e.Keep, err = counts(request.Keep, candidates)
	if err != nil {
		return nil, err
	}
	files := make([]*imagefile.File, len(request.Inputs))
	if request.Matrix == "" {
		files, err = input.StatAll(request.Reading, request.Inputs...)
		if err != nil {
			return nil, err
		}
	}
	tick := progress.Counter(len(files))
	for i, name := range request.Inputs {
		s := &subject{name: name, file: files[i], request: request}
		for _, c := range candidates {
			if err := cmp.Or(ctx.Err(), e.add(s, c)); err != nil {
				return nil, err
			}
		}
		e.Warnings = append(e.Warnings, s.warnings...)
		tick()
	}
	for _, keep := range e.Keep {
		if exact := len(e.exactInputs(keep)); exact > 0 && exact < len(request.Inputs) {
			e.Warnings = append(e.Warnings,
				fmt.Sprintf("from K = %d on, the means leave out the inputs that are given exactly", keep))
			break
		}
	}
	return e, nil
}

// openAll opens the named dictionaries, and adds the DCT of each shape among them.
func openAll(names []string) (candidates []candidate, err error) {
	var shapes []patches.Shape
	for i, name := range names {
		if name == DCTName || slices.Contains(names[:i], name) {
			continue
		}
		d, err := result.OpenDictionary(name)
		if err != nil {
			return nil, err
		}
		candidates = append(candidates, candidate{name: name, Dictionary: d, origin: result.OriginOf(name)})
		if shape, ok := d.Shape(); ok && !slices.Contains(shapes, shape) {
			shapes = append(shapes, shape)
		}
	}
	if len(shapes) == 0 && slices.Contains(names, DCTName) {
		shapes = append(shapes, job.DefaultShape)
	}
	for _, shape := range shapes {
		name := DCTName
		if len(shapes) > 1 {
			name = fmt.Sprintf("%s %dx%[2]dx%d", DCTName, shape.Side, shape.Channels())
		}
		candidates = append(candidates, candidate{name: name, Dictionary: dict.DCT(shape)})
	}
	return candidates, nil
}

// ErrKeep begins the error for more atoms a block than a dictionary has.
var ErrKeep = errors.New("--keep is too large")

// counts returns the numbers of atoms a block to test.
func counts(asked []int, candidates []candidate) ([]int, error) {
	byLen := func(a, b candidate) int { return a.Len() - b.Len() }
	smallest := slices.MinFunc(candidates, byLen)
	if asked == nil {
		return slices.DeleteFunc([]int{1, 2, 4, 8, 16}, func(keep int) bool { return keep > smallest.Len() }), nil
	}
	if most := slices.Max(asked); most > smallest.Len() {
		return nil, fmt.Errorf("%w: %d is more than the %s of %s", ErrKeep, most, wording.Count(smallest.Len(), "atom"),
			smallest.name)
	}
	return asked, nil
}

// add tests one dictionary on one input.
func (e *Evaluation) add(s *subject, c candidate) error {
	psnr, err := s.psnr(c, slices.Max(e.Keep))
	if err != nil {
		return err
	}
	for _, keep := range e.Keep {
		e.Rows = append(e.Rows, Row{Image: s.name, Dict: c.name, Keep: keep, PSNR: result.Decibels(psnr[keep])})
	}
	if s.isAmong(c.origin) {
		e.Warnings = append(e.Warnings, fmt.Sprintf("%s was learned from %s, which flatters it there", c.name, s.name))
	}
	return nil
}

// Mean returns the mean PSNR of one dictionary. It leaves out the inputs that any
// dictionary gives exactly with that many atoms, unless there are no others.
func (e *Evaluation) Mean(name string, keep int) result.Decibels {
	exact := e.exactInputs(keep)
	var all, others []float64
	for _, row := range e.Rows {
		if row.Dict == name && row.Keep == keep {
			all = append(all, float64(row.PSNR))
			if !exact[row.Image] {
				others = append(others, float64(row.PSNR))
			}
		}
	}
	if others == nil {
		others = all
	}
	return result.Decibels(stat.Mean(others, nil))
}

// exactInputs returns the inputs for which a dictionary has an infinite PSNR.
func (e *Evaluation) exactInputs(keep int) map[string]bool {
	exact := map[string]bool{}
	for _, row := range e.Rows {
		if row.Keep == keep && math.IsInf(float64(row.PSNR), 1) {
			exact[row.Image] = true
		}
	}
	return exact
}

// WriteCSV writes the rows. An exact result has an empty cell.
func (e *Evaluation) WriteCSV(w io.Writer) error {
	table := [][]string{{"image", "dict", "keep", "psnr"}}
	for _, row := range e.Rows {
		psnr := ""
		if !math.IsInf(float64(row.PSNR), 1) {
			psnr = fmt.Sprint(float64(row.PSNR))
		}
		table = append(table, []string{wording.SpreadsheetText(row.Image), wording.SpreadsheetText(row.Dict),
			fmt.Sprint(row.Keep), psnr})
	}
	return csv.NewWriter(w).WriteAll(table)
}

// Curves returns the mean PSNR against the number of atoms, for each dictionary.
func (e *Evaluation) Curves(title string) plots.Panel {
	panel := plots.Panel{Title: title, Marked: true}
	for _, name := range e.Names {
		series := plots.Series{Name: name}
		for _, keep := range e.Keep {
			if mean := float64(e.Mean(name, keep)); !math.IsInf(mean, 1) {
				series.Points = append(series.Points, plotter.XY{X: float64(keep), Y: mean})
			}
		}
		panel.Series = append(panel.Series, series)
	}
	return panel
}
