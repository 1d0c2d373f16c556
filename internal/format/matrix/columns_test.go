package matrix

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/patchdict/patchdict/internal/input"
)

// series gives the value of a column in row i.
type series func(i float64) float64

func count(i float64) float64 { return i }
func wave(i float64) float64  { return 3 * math.Sin(1.7*i+1) }
func noise(i float64) float64 { return rand.New(rand.NewPCG(uint64(i), 1)).NormFloat64() }
func digit(i float64) float64 { return float64(rand.New(rand.NewPCG(uint64(i), 2)).IntN(10)) }
func other(i float64) float64 { return digit(i + 1e4) }

func tableOf(firstRow string, rows int, columns ...series) string {
	lines := []string{firstRow}
	for i := range rows {
		var cells []string
		for _, column := range columns {
			cells = append(cells, fmt.Sprint(column(float64(i))))
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	return strings.Join(lines, "\n")
}

// summed returns the running total of steps.
func summed(steps series) series {
	return func(i float64) (sum float64) {
		for k := range int(i) {
			sum += steps(float64(k))
		}
		return sum
	}
}

func readStated(text string, table Table, channels ...string) (Signals, error) {
	return Read(input.Bytes("x.csv", []byte(text), nil), Rows, Expect{Table: table, Channels: channels})
}

func TestValuesDecideWhatAColumnIs(t *testing.T) {
	events := summed(func(i float64) float64 { return math.Pow(noise(i), 2) })
	trials := func(i float64) float64 { return math.Mod(i, 100) / 10 }
	for _, c := range []struct {
		name   string
		values series
		want   role
	}{
		{"index", noise, isChannel},
		{"Id (A)", digit, isChannel},
		{"target (C)", digit, isChannel},
		{"target", noise, isChannel},
		{"time", noise, isChannel},
		{"drift", func(i float64) float64 { return i/10 + noise(i)/5 }, isChannel},
		{"walk", summed(func(i float64) float64 { return noise(i) + 0.5 }), isChannel},
		{"switch", func(i float64) float64 { return math.Floor(i / 150) }, isChannel},
		{"cooling", func(i float64) float64 { return math.Exp(-i / 100) }, isChannel},
		{"skips", func(i float64) float64 { return i/100 + 7*math.Floor(i/90) }, isNoChannel},
		{"jitters", func(i float64) float64 { return i + noise(i)/8 }, isNoChannel},
		{"rounded", func(i float64) float64 { return math.Round(i*1.4) / 1000 }, isNoChannel},
		{"serial", func(i float64) float64 { return 45000 + math.Round(i/8.64)/1e5 }, isNoChannel},
		{"Time (s)", events, isNoChannel},
		{"time", trials, isNoChannel},
		{"class", digit, isNoChannel},
		{"ID", digit, isNoChannel},
		{"total", events, isInDoubt},
		{"saw", trials, isInDoubt},
		{"warming", math.Sqrt, isInDoubt},
		{"id", func(i float64) float64 { return math.Mod(i*173, 401) }, isInDoubt},
	} {
		text := tableOf("a,b,"+c.name, 400, wave, func(i float64) float64 { return noise(i + 1e4) }, c.values)
		got, err := readText(text, Rows)
		found := map[int]role{3: isChannel, 2: isNoChannel, 0: isInDoubt}[len(got.Channels)]
		if found != c.want || err != nil && !strings.Contains(err.Error(), "1-3 keeps it, and --use-columns 1-2 leaves") {
			t.Errorf("%s: got %q, %v", c.name, got.Channels, err)
		}
		if got, err = readText(text, Rows, c.name, "a"); err != nil || got.Y.At(0, 9) != c.values(9) {
			t.Errorf("%s is not read for a dictionary that has it: %v", c.name, err)
		}
	}
	if _, err := readText(tableOf("thumb,index", 50, digit, other), Rows); err == nil {
		t.Error("one of two coarse channels was taken for a label")
	}
}

func TestTheRowsBelowDecideWhatTheFirstIs(t *testing.T) {
	const rows = 100
	third := func(i float64) float64 { return digit(i + 2e4) }
	fine, coarse := []series{wave, noise, math.Tan}, []series{digit, other, third}
	for _, c := range []struct {
		first   string
		columns []series
		// signals is 0 for a refusal.
		signals int
	}{
		{"3400,4050,6300", fine, rows},
		{"340,405,630", coarse, rows},
		{"0,1,2", fine, rows},
		{"0,1", fine[:2], rows},
		{"Fz,1,2", fine, rows},
		{"400.5,401,401.5,402,402.5,403,403.5,404,404.5", slices.Repeat(fine, 3), rows},
		{"0,0,0", fine, rows + 1},
		{"1.0,2.0,3.0", fine, rows + 1},
		{"7,2,5", coarse, rows + 1},
		{"1,2,3", fine, 0},
		{"1,2,3", coarse, 0},
	} {
		text := tableOf(c.first, rows, c.columns...)
		for header, want := range map[*bool]int{nil: c.signals, new(true): rows, new(false): rows + 1} {
			if header != nil && c.first[0] == 'F' {
				continue
			}
			got, err := readStated(text, Table{Header: header})
			signals := 0
			if err == nil {
				_, signals = got.Y.Dims()
			}
			if signals != want || err != nil && !strings.Contains(err.Error(), "--header=false") {
				t.Errorf("%s: got %d signals, want %d: %v", c.first, signals, want, err)
			}
		}
	}
}

func TestRowNamesAreNoChannel(t *testing.T) {
	shuffled := func(i float64) float64 { return math.Mod(i*7+3, 31) }
	for _, header := range []string{"a,b", ",a,b", "Unnamed: 0,a,b", "340,405", ",340,405", ",0.5,1.5"} {
		got, err := readText(tableOf(header, 30, shuffled, wave, noise), Rows)
		if err != nil || len(got.Channels) != 2 || got.Y.At(0, 0) != wave(0) {
			t.Errorf("%s: got %q, %v", header, got.Channels, err)
		}
	}
	for _, header := range []string{"a,b", ",a,b"} {
		if got, err := readText(tableOf(header, 30, math.Tan, wave, noise), Rows); err == nil {
			t.Errorf("%s: a channel without a name is lost, and %q remain", header, got.Channels)
		}
	}
}

func TestUseColumnsDecides(t *testing.T) {
	text := tableOf("time,x,y", 20, count, wave, noise)
	for _, c := range []struct {
		use, wanted string
		second      series
	}{{"Y,time", "", count}, {"1-2", "", wave}, {"3,x", "", wave}, {"y,x", "p q", wave}, {"y,x", "X Y", noise}} {
		var wanted []string
		if c.wanted != "" {
			wanted = strings.Fields(c.wanted)
		}
		got, err := readStated(text, Table{UseColumns: strings.Split(c.use, ",")}, wanted...)
		if err != nil || len(got.Channels) != 2 || got.Y.At(1, 5) != c.second(5) || got.Warnings != nil {
			t.Errorf("%s: got %v, %v", c.use, got, err)
		}
	}
	for use, cause := range map[string]string{"z": `no column "z"`, "2-4": `only 1 "time"`, "x,2": "twice"} {
		_, err := readStated(text, Table{UseColumns: strings.Split(use, ",")})
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", use, err)
		}
	}
}
