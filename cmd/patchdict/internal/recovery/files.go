package recovery

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/plot/plotter"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/internal/chart"
	"github.com/patchdict/patchdict/internal/safefile"
)

const (
	csvFile    = "recovery.csv"
	figureFile = "recovery.png"
)

// Folder is the set of files that the experiment writes.
var Folder = safefile.Set{
	Seal:     csvFile,
	Witness:  figureFile,
	Others:   append(VectorFiles(chart.Vectors), figureFile),
	Optional: VectorFiles(chart.Vectors),
}

// VectorFiles returns the names of the plot in the given kinds.
func VectorFiles(kinds []chart.Vector) []string { return chart.NamesBeside(kinds, figureFile) }

// Files returns the contents of that folder for the cells done so far.
func Files(cells []Cell, kinds ...chart.Vector) map[string]safefile.Content {
	files := map[string]safefile.Content{
		csvFile: func(w io.Writer) error {
			var table strings.Builder
			table.WriteString("n,theta,power,m,instances,recovered\n")
			for _, c := range cells {
				fmt.Fprintf(&table, "%d,%g,%g,%d,%d,%d\n", c.N, c.Theta, c.Power, c.M, c.Instances, c.Recovered)
			}
			_, err := io.WriteString(w, table.String())
			return err
		},
	}
	plots.AddFiles(files, figureFile, kinds,
		func() (chart.Drawing, error) { return plots.Recovery(panels(cells)), nil })
	return files
}

// panels returns a panel for each θ, with a curve for each n.
func panels(cells []Cell) (panels []plots.Panel) {
	cells = slices.SortedFunc(slices.Values(cells), func(a, b Cell) int {
		return cmp.Or(cmp.Compare(a.Theta, b.Theta), cmp.Compare(a.N, b.N), cmp.Compare(a.Power, b.Power))
	})
	for i, c := range cells {
		if i == 0 || c.Theta != cells[i-1].Theta {
			panels = append(panels, plots.Panel{Title: fmt.Sprintf("θ = %g", c.Theta)})
		}
		panel := &panels[len(panels)-1]
		if panel.Series == nil || c.N != cells[i-1].N {
			panel.Series = append(panel.Series, plots.Series{Name: fmt.Sprintf("n = %d", c.N)})
		}
		series := &panel.Series[len(panel.Series)-1]
		share := float64(c.Recovered) / float64(c.Instances)
		series.Points = append(series.Points, plotter.XY{X: c.Power, Y: share})
	}
	return panels
}
