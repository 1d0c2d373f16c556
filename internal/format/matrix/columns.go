package matrix

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/patchdict/patchdict/internal/warning"
)

// namedColumn is a column of numbers, whatever kind of file it came from.
type namedColumn struct {
	// name is empty if there is no header, and place is counted from 1.
	name   string
	place  int
	values []float64
	// fault, if not nil, says why the column cannot be used, and values is then nil.
	// isText tells that the reason is that it has no number at all.
	fault  error
	isText bool
}

func (c namedColumn) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%d %.40q", c.place, c.name), ` ""`)
}

// takeColumns fills a with those of the columns that are data, and returns them. They all have one length.
// Unless rowNames is nil, it stands for the first column, and names the channels of [Columns].
func (a *array) takeColumns(columns []namedColumn, rowNames []string, o Orientation, e Expect) ([]namedColumn, error) {
	chosen, err := chooseColumns(columns, o, e)
	if err != nil {
		return nil, err
	}
	for _, c := range chosen {
		if c.fault != nil {
			return nil, c.fault
		}
	}
	if rowNames != nil {
		columns = columns[1:]
	}
	if e.UseColumns == nil {
		a.warnOfOthers("column", columns, chosen)
	}
	channels := chosen
	if o == Columns {
		channels = transposed(chosen, rowNames)
	}
	if rows := channels; rowNames != nil {
		if channels, err = chooseRows(rows, e.Channels); err != nil {
			return nil, err
		}
		a.warnOfOthers("row", rows, channels)
	}
	a.setChannels(channels, o, e.Channels)
	return chosen, nil
}

// chooseColumns returns the columns that the user names, or else those that the dictionary names,
// or else those that their values show to be data.
func chooseColumns(columns []namedColumn, o Orientation, expect Expect) ([]namedColumn, error) {
	switch {
	case expect.UseColumns != nil:
		chosen, err := stated(columns, expect.UseColumns)
		if sorted, lacking := byName(chosen, expect.Channels); o == Rows && lacking == nil && len(sorted) == len(chosen) {
			return sorted, err
		}
		return chosen, err
	case o == Rows && expect.Channels != nil && namesOf(columns) != nil:
		chosen, lacking := byName(columns, expect.Channels)
		if lacking != nil {
			return nil, fmt.Errorf("%w; --use-columns says which columns stand for the channels, in their order", lacking)
		}
		return chosen, nil
	}
	var chosen, sure, doubtful []namedColumn
	for j, c := range columns {
		found := isChannel
		if c.isText {
			continue
		} else if c.fault == nil && (o == Rows || j == 0) { // A signal may well rise all the way.
			found = roleOf(columns, j)
		}
		if found == isNoChannel {
			continue
		}
		chosen = append(chosen, c)
		if found == isInDoubt && (o == Rows || isCorner(columns, j)) {
			doubtful = append(doubtful, c)
		} else {
			sure = append(sure, c)
		}
	}
	switch {
	case chosen == nil:
		return nil, errors.New("every column of the table is text, an index or a time; --use-columns says which are data")
	case doubtful == nil, o == Rows && len(chosen) == expect.Samples:
		return chosen, nil
	}
	remedy := fmt.Sprintf("--use-columns %s keeps it", placesOf(chosen))
	if sure != nil {
		remedy += fmt.Sprintf(", and --use-columns %s leaves it out", placesOf(sure))
	}
	return nil, fmt.Errorf("column %v may be a clock, an index or a label, or it may be data; %s", doubtful[0], remedy)
}

// chooseRows is [chooseColumns] for channels that lie in named rows. It keeps those that are in doubt.
func chooseRows(rows []namedColumn, wanted []string) (chosen []namedColumn, err error) {
	if wanted != nil {
		return byName(rows, wanted)
	}
	for j, r := range rows {
		if !timeName.MatchString(r.name) || roleOf(rows, j) != isNoChannel {
			chosen = append(chosen, r)
		}
	}
	if chosen == nil {
		return nil, errors.New("every row of the table is a time")
	}
	return chosen, nil
}

// byName returns the column for each of the wanted names.
func byName(columns []namedColumn, wanted []string) (chosen []namedColumn, err error) {
	if slices.Equal(namesOf(columns), wanted) { // Then names may even repeat.
		return columns, nil
	}
	var lacking []string
	taken := map[int]bool{}
	for _, name := range wanted {
		found := called(columns, name)
		if len(found) != 1 || taken[found[0].place] {
			lacking = append(lacking, fmt.Sprintf("%.40q", name))
			continue
		}
		chosen, taken[found[0].place] = append(chosen, found[0]), true
	}
	if lacking != nil {
		return nil, fmt.Errorf("the table needs one channel of each of these names: %s", warning.SomeOf(lacking))
	}
	return chosen, nil
}

// called returns the columns of that name, or if there are none, those that have it in another letter case.
func called(columns []namedColumn, name string) []namedColumn {
	var exact, alike []namedColumn
	for _, c := range columns {
		if c.name == name {
			exact = append(exact, c)
		} else if strings.EqualFold(c.name, name) {
			alike = append(alike, c)
		}
	}
	if exact != nil {
		return exact
	}
	return alike
}

// stated returns the columns that [Table.UseColumns] lists.
func stated(columns []namedColumn, list []string) (chosen []namedColumn, err error) {
	taken := map[int]bool{}
	for _, entry := range list {
		entry = strings.TrimSpace(entry)
		found := called(columns, entry)
		if len(found) > 1 {
			return nil, fmt.Errorf("--use-columns: several columns are called %.40q, so give the number of one", entry)
		}
		if found == nil {
			from, to, isRange := strings.Cut(entry, "-")
			if !isRange {
				to = from
			}
			first, badFirst := strconv.Atoi(from)
			last, badLast := strconv.Atoi(to)
			if cmp.Or(badFirst, badLast) != nil || first < 1 || first > last || last > len(columns) {
				return nil, fmt.Errorf("--use-columns: the table has no column %.40q, but only %s", entry, listed(columns))
			}
			found = columns[first-1 : last]
		}
		for _, c := range found {
			if taken[c.place] {
				return nil, fmt.Errorf("--use-columns has column %v twice", c)
			}
			chosen, taken[c.place] = append(chosen, c), true
		}
	}
	if chosen == nil {
		return nil, errors.New("--use-columns lists no column")
	}
	return chosen, nil
}

// namesOf returns the names of the columns, or nil if none has one.
func namesOf(columns []namedColumn) (names []string) {
	if !slices.ContainsFunc(columns, func(c namedColumn) bool { return c.name != "" }) {
		return nil
	}
	for _, c := range columns {
		names = append(names, c.name)
	}
	return names
}

// placesOf lists the columns as --use-columns takes them. A single place is written as a range where the
// columns' names are numbers, since a name goes before a place.
func placesOf(columns []namedColumn) string {
	namedByNumbers := slices.ContainsFunc(columns, func(c namedColumn) bool {
		_, isNumber := parseNumber(c.name)
		return isNumber
	})
	var ranges []string
	for len(columns) > 0 {
		first, count := columns[0].place, 1
		for count < len(columns) && columns[count].place == first+count {
			count++
		}
		text := strconv.Itoa(first)
		if count > 1 || namedByNumbers {
			text += "-" + strconv.Itoa(first+count-1)
		}
		ranges, columns = append(ranges, text), columns[count:]
	}
	return strings.Join(ranges, ",")
}

// listed names the columns in a message.
func listed(columns []namedColumn) string {
	const shown = 12
	var texts []string
	for _, c := range columns[:min(shown, len(columns))] {
		texts = append(texts, c.String())
	}
	if len(columns) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(texts, ", "), len(columns)-shown)
	}
	return strings.Join(texts, ", ")
}

// warnOfOthers names those of all that were not chosen. The noun says how they lie in the file.
func (a *array) warnOfOthers(noun string, all, chosen []namedColumn) {
	if len(chosen) == len(all) {
		return
	}
	taken := map[int]bool{}
	for _, c := range chosen {
		taken[c.place] = true
	}
	others := slices.DeleteFunc(slices.Clone(all), func(c namedColumn) bool { return taken[c.place] })
	a.warn(warning.ColumnsLeftOut, "left out as text, an index, a time, a label or no channel of the dictionary: %s %s",
		warning.Form(len(others), noun, noun+"s"), listed(others))
}

// transposed returns the rows of the columns, with the given names if those are not nil.
func transposed(columns []namedColumn, names []string) []namedColumn {
	rows := make([]namedColumn, len(columns[0].values))
	for i := range rows {
		rows[i] = namedColumn{place: i + 1, values: make([]float64, len(columns))}
		if names != nil {
			rows[i].name = names[i]
		}
		for j, c := range columns {
			rows[i].values[j] = c.values[i]
		}
	}
	return rows
}

// setChannels makes a the array of the channels, with each signal contiguous.
func (a *array) setChannels(channels []namedColumn, o Orientation, wanted []string) {
	n, m := len(channels), len(channels[0].values)
	a.values, a.shape, a.fortran = make([]float64, n*m), []int{n, m}, o == Columns
	if o == Rows {
		slices.Reverse(a.shape)
	}
	for i, c := range channels {
		for j, v := range c.values {
			a.values[j*n+i] = v
		}
	}
	if a.channels = namesOf(channels); a.channels != nil && len(wanted) == n {
		a.channels = wanted
	}
}
