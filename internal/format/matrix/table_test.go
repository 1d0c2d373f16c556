package matrix

import (
	"bytes"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/input"
)

func readText(text string, o Orientation, channels ...string) (Signals, error) {
	return Read(input.Bytes("x.csv", []byte(text), nil), o, Expect{Channels: channels})
}

func TestSavedVariantsOfATableGiveTheCleanResult(t *testing.T) {
	const body = "1.5,-2,7\n0.25,4,1e3\n"
	const clean = "a,b,c\n" + body
	want := mat.NewDense(3, 2, []float64{1.5, 0.25, -2, 4, 7, 1000})
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	// Each text has the end of its one warning, or none.
	for text, said := range map[string]string{
		clean:                                  "",
		wide:                                   "",
		"# " + clean:                           "",
		"a,b,c,note\n1.5,-2,7,\n0.25,4,1e3,\n": "",
		"sep=,\n" + clean:                      "",
		strings.ReplaceAll(clean, "\n", "\r"):  "",
		strings.ReplaceAll(clean, ",", "  "):   "",
		strings.ReplaceAll(clean, ",", "|"):    "",
		"\uFEFFa;b;c\r\n1,5;-2;7\r\n0,25;4;1e3\r\n;;\r\n":                 "",
		"a,b,c,\n\"1,5\", -2 ,7,\n\n\"0,25\",4,1e3,\n":                    "",
		",a,b,c\n7,1.5,-2,7\n3,0.25,4,1e3\n":                              "column 1",
		"\"\",\"a\",\"b\",\"c\"\n\"1\",1.5,-2,7\n\"2\",0.25,4,1e3\n":      "column 1",
		"\"a\" \"b\" \"c\"\n\"1\" 1.5 -2 7\n\"2\" 0.25 4 1e3\n":           "column 1",
		"Time (s),a,b,c,who\n0,1.5,-2,7,me\n0.1,0.25,4,1e3,you\n":         `columns 1 "Time (s)", 5 "who"`,
		"Trial 3,,\nrate,256\n# x,y,z\na,b,c\nV,V,V\n" + body + "# end\n": "rows 1, 2, 3 and 2 more",
		"a,b,c\n1.5,-2,7\n,,\n0.25,4,1e3\nTotal,2,1007\n":                 "rows 3, 5",
	} {
		got, err := readText(text, Rows)
		if err != nil || !mat.Equal(got.Y, want) || !slices.Equal(got.Channels, []string{"a", "b", "c"}) ||
			len(got.Warnings) != min(len(said), 1) || !strings.HasSuffix(fmt.Sprint(got.Warnings), said+"]") {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for text, warnings := range map[string]int{body: 0, ",0,1,2\n0,1.5,-2,7\n1,0.25,4,1e3\n": 1} {
		if got, err := readText(text, Rows); err != nil || !mat.Equal(got.Y, want) || len(got.Warnings) != warnings {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestAColumnThatClimbsEvenlyIsAClock(t *testing.T) {
	text := "t,a\n"
	for i := range 20 {
		text += fmt.Sprintf("%.3f,%v\n", float64(i)/256, math.Sin(float64(i)))
	}
	if got, err := readText(text, Rows); err != nil || !slices.Equal(got.Channels, []string{"a"}) || got.Warnings == nil {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAFirstRowThatClimbsLikeTheNextIsData(t *testing.T) {
	want := mat.NewDense(3, 3, []float64{1, 2, 3, 10, 20, 30, 5, 9, 4}).T()
	if got, err := readText("1,2,3\n10,20,30\n5,9,4\n", Rows); err != nil || !mat.Equal(got.Y, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestABadTableIsRefusedByItsCause(t *testing.T) {
	for text, cause := range map[string]string{
		"a,b\n1,2\n3,NA\n":            `"NA" at row 3, column 2`,
		"a,b\n1,2\n\n3,\n":            `"" at row 4, column 2`,
		"a,b\n1,2\n#N/A,#N/A\n":       `"#N/A" at row 3, column 1`,
		"a,b\nNaN,2\n3,4\n":           `"NaN" at row 2, column 1`,
		"a;b\n1.234,5;2\n2.345,5;4\n": `"1.234,5" at row 2, column 1`,
		"a;b\n1.234;2,5\n3;4\n":       "has a point",
		"a\tb\n1,234\t2\n987\t4\n":    "a fraction or thousands",
		"a;b\n1.234;2\n987;4\n":       "a fraction or thousands",
		"a,b\n1,5,2,5\n3,5,4,5\n":     "row 1 has 2 names",
		"2,2\n3,4\n5,6\n7,8,9\n":      "row 4 has 3 cells",
		"a,b\n":                       "no row of numbers",
		"id,time\n1,2\n":              "every column",
		"a,b\n1,2\n\"3,4\n5,6\n7,8\n": "line 3",
	} {
		if _, err := readText(text, Rows); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: want %q, got %v", text, cause, err)
		}
	}
}

func TestChannelsAreReadByTheirNames(t *testing.T) {
	want := mat.NewDense(2, 3, []float64{1, 2, 3, 9, 5, 7})
	for o, text := range map[Orientation]string{
		Rows: "b,x,a\n9,0,1\n5,0,2\n7,0,3\n", Columns: "b,9,5,7\nx,0,0,0\na,1,2,3\n",
	} {
		if got, err := readText(text, o, "a", "b"); err != nil || !mat.Equal(got.Y, want) || len(got.Warnings) != 1 {
			t.Errorf("%s: got %v, %v", o, got, err)
		}
		if _, err := readText(text, o, "a", "b", "c"); err == nil || !strings.Contains(err.Error(), `: "c"`) {
			t.Errorf("%s: got %v", o, err)
		}
		if got, err := readText(text, o, "p", "q", "r"); err == nil {
			t.Errorf("%s, other names: got %v, %v", o, got, err)
		}
	}
}

func TestNamesThatLeaveAChannelInDoubtAreRefused(t *testing.T) {
	for text, doubtful := range map[string]string{
		"a,b,a\n1,5,2\n7,3,4\n": `"a"`, // Either of two columns may be a.
		"b,x\n1,5\n7,3\n":       `"a"`, // In the order of the file, b would be taken for a.
	} {
		if got, err := readText(text, Rows, "a", "b"); err == nil || !strings.Contains(err.Error(), doubtful) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestOnlyWhatASpreadsheetWouldRunGetsAnApostrophe(t *testing.T) {
	for _, formula := range []string{"=A1", "+A1", "-A1", "@SUM(A1)", "\t=A1", "\r=A1", "\n=A1", "  =A1"} {
		if cell := SpreadsheetText(formula); cell != "'"+formula || plainName(cell) != formula {
			t.Errorf("%q is written as %q, and read as %q", formula, cell, plainName(cell))
		}
	}
	for _, name := range []string{"", "a=b", "Fp1-F7", "'tis"} {
		if SpreadsheetText(name) != name || plainName(name) != name {
			t.Errorf("%q is written as %q, and read as %q", name, SpreadsheetText(name), plainName(name))
		}
	}
}

func TestNamesStayTextAndComeBack(t *testing.T) {
	names, y := []string{"=1+1", `a,"b"`}, mat.NewDense(2, 2, []float64{0.1, 5, -3, 2})
	for _, o := range []Orientation{Rows, Columns} {
		var file bytes.Buffer
		if err := Write(&file, "x.csv", "", y, o, 0, names...); err != nil || !strings.HasPrefix(file.String(), "'=") {
			t.Fatalf("wrote %q, %v", &file, err)
		}
		if got, err := readText(file.String(), o); err != nil || !mat.Equal(got.Y, y) || !slices.Equal(got.Channels, names) {
			t.Errorf("%s: got %v, %v", o, got, err)
		}
	}
}

func TestAStackOfTilesIsAMatrixOfUprightPatches(t *testing.T) {
	// The digits of each value are its tile, row and column.
	want := mat.NewDense(3, 4, []float64{111, 112, 121, 122, 211, 212, 221, 222, 311, 312, 321, 322}).T()
	tilesFirst := []float64{111, 112, 121, 122, 211, 212, 221, 222, 311, 312, 321, 322}
	for i, c := range []struct {
		o    Orientation
		file []byte
	}{
		{Rows, numpy("<f8", "False", "(3, 2, 2)", tilesFirst...)},
		{Rows, numpy("<f8", "False", "(3, 1, 2, 2)", tilesFirst...)},
		{Rows, numpy[float64]("<f8", "True", "(3, 2, 2)", 111, 211, 311, 121, 221, 321, 112, 212, 312, 122, 222, 322)},
		{Columns, numpy[float64]("<f8", "False", "(2, 2, 3)", 111, 211, 311, 112, 212, 312, 121, 221, 321, 122, 222, 322)},
		{Columns, matlab(t, []int{2, 2, 3}, 111, 121, 112, 122, 211, 221, 212, 222, 311, 321, 312, 322)},
	} {
		source := input.Bytes("tiles", c.file, nil)
		if got, err := Read(source, c.o, Expect{Side: 2}); err != nil || !mat.Equal(got.Y, want) {
			t.Errorf("case %d: got %v, %v", i, got, err)
		}
		if _, err := Read(source, c.o.Other(), Expect{}); err == nil || !strings.Contains(err.Error(), string(c.o)) {
			t.Errorf("case %d, the other way round: got %v", i, err)
		}
	}
}

func TestARaggedTableIsNotPadded(t *testing.T) {
	const width = 2000
	text := strings.Repeat("1,", 2*width) + "1\n" + strings.Repeat("1,2\n", width)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := readText(text, Rows)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; err == nil || used > 8*width*width {
		t.Errorf("got %v with %d bytes", err, used)
	}
}

func FuzzTable(f *testing.F) {
	for i, text := range []string{
		",a,b\n0,1.5,2\n1,3,4\n", "sep=;\n# x\nb;a\n1,5;2\n;\n", "b\t1\t2\na\t3\t4\n", "0,1,2\n5,3,4",
		"a b\n4 1 2\n7 3 4\n", tableOf("time,id,A,b", 10, count, count, wave, noise),
		tableOf("340,405,630", 10, wave, noise, count),
	} {
		f.Add(text, "", uint8(i))
		f.Add(text, "b,1-2", uint8(2*i))
	}
	f.Fuzz(func(t *testing.T, text, use string, choices uint8) {
		expect := Expect{Table: Table{Header: []*bool{nil, nil, new(true), new(false)}[choices/4%4]}}
		if choices&2 != 0 {
			expect.Channels = []string{"a", "b"}
		}
		if use != "" {
			expect.UseColumns = strings.Split(use, ",")
		}
		got, err := Read(input.Bytes("x.csv", []byte(text), nil), []Orientation{Rows, Columns}[choices%2], expect)
		if err != nil {
			return
		}
		n, m := got.Y.Dims()
		if math.IsNaN(mat.Norm(got.Y, 1)) || got.Channels != nil && len(got.Channels) != n || n*m > len(text) {
			t.Errorf("got %v", got)
		}
	})
}
