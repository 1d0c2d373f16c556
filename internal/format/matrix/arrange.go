package matrix

import (
	"fmt"
	"slices"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/warning"
)

// arrange puts the channels of a table in the order of the wanted names, and leaves out any others.
// Where the names are not those, it leaves the table as it is, unless that would misplace one.
func (a *array) arrange(wanted []string, o Orientation) error {
	if a.channels == nil || wanted == nil || slices.Equal(a.channels, wanted) {
		return nil
	}
	var places []int
	var missing []string
	misplaced := false
	for i, name := range wanted {
		place := slices.Index(a.channels, name)
		misplaced = misplaced || place >= 0 && place != i
		if place < 0 || slices.Contains(places, place) || slices.Contains(a.channels[place+1:], name) {
			missing = append(missing, fmt.Sprintf("%.40q", name))
		}
		places = append(places, place)
	}
	if missing != nil && (misplaced || len(wanted) != len(a.channels)) {
		return fmt.Errorf("the table needs one channel of each of these names: %s", warning.SomeOf(missing))
	} else if missing != nil {
		a.warn(warning.OtherChannels, "its channels were taken in their order, though none is %s", warning.SomeOf(missing))
		return nil
	}
	a.warn(warning.OtherChannels, "%d of its %d channels were taken by name, in the order %s", len(wanted),
		len(a.channels), warning.SomeOf(wanted))
	stored := kernel.Matrix[float64]{Data: a.values, Rows: a.shape[0], Cols: a.shape[1], RowStep: 1, ColStep: a.shape[0]}
	if o == Rows {
		stored = stored.Transposed()
	}
	arranged := kernel.New[float64](len(wanted), stored.Cols)
	for i, place := range places {
		kernel.Copy(arranged.RowRange(i, 1), stored.RowRange(place, 1))
	}
	a.values, a.channels, a.shape, a.fortran = arranged.Data, wanted, []int{arranged.Rows, arranged.Cols}, o == Rows
	if o == Rows {
		slices.Reverse(a.shape)
	}
	return nil
}
