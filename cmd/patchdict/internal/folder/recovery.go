package folder

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"

	"gonum.org/v1/plot/plotter"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/plots"
	"github.com/patchdict/patchdict/internal/plot"
	"github.com/patchdict/patchdict/internal/sys/safefile"
	"github.com/patchdict/patchdict/jobs/recovery"
)

const (
	recoveryTable = "recovery.csv"
	recoveryPlot  = "recovery.png"
)

// Recovery is the set of files that the experiment writes.
var Recovery = safefile.Set{
	Seal:     recoveryTable,
	Witness:  recoveryPlot,
	Others:   append(RecoveryPlots(plot.Vectors), recoveryPlot),
	Optional: RecoveryPlots(plot.Vectors),
}

// RecoveryPlots returns the names of the plot in the given kinds.
func RecoveryPlots(kinds []plot.Vector) []string { return plot.NamesBeside(kinds, recoveryPlot) }

// OfRecovery returns the contents of that folder for the cells done so far.
func OfRecovery(cells []recovery.Cell, kinds ...plot.Vector) Files {
	files := Files{
		recoveryTable: func(w io.Writer) error {
			table := bufio.NewWriter(w) // It keeps its first error for Flush.
			table.WriteString("n,theta,power,m,instances,recovered\n")
			for _, c := range cells {
				fmt.Fprintf(table, "%d,%g,%g,%d,%d,%d\n", c.N, c.Theta, c.Power, c.M, c.Instances, c.Recovered)
			}
			return table.Flush()
		},
	}
	plots.AddFiles(files, recoveryPlot, kinds,
		func() (plot.Drawing, error) { return plots.Recovery(panels(cells)), nil })
	return files
}

// panels returns a panel for each θ, with a curve for each n.
func panels(cells []recovery.Cell) (panels []plots.Panel) {
	cells = slices.SortedFunc(slices.Values(cells), func(a, b recovery.Cell) int {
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
