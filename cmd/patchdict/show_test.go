package main

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"image"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/jobs/mosaic"
	"github.com/patchdict/patchdict/jobs/stored"
)

// atlasRows returns the numbers of an atoms.csv.
func (d desk) atlasRows(name string) (rows [][]float64) {
	records, err := csv.NewReader(bytes.NewReader(d.read(name))).ReadAll()
	const names = "atom,orientation,frequency,x,y,extent,bandwidth,aspect,fit,view_basis,view_atoms,view_filters"
	if err != nil || strings.Join(records[0], ",") != names {
		d.t.Fatalf("%s: %v, %v", name, records, err)
	}
	for _, record := range records[1:] {
		row := make([]float64, len(record))
		for i, text := range record {
			if row[i], err = strconv.ParseFloat(text, 64); err != nil {
				d.t.Fatalf("%s: %v", name, err)
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func TestShowLaysOutAndDescribesTheTiles(t *testing.T) {
	d := newDesk(t)
	d.save("photo.png", testimage.Photo(96, 96, 1))
	d.learn("photo.png --patch 4 --method joint --refine=false")
	show := func(args string) { d.run(exitDone, strings.Fields("show result "+args)...) }
	show("--scale 1 --gap 0 --columns 1 -o all.png")
	all := d.picture("all.png")
	tile := func(atom float64) []float32 { return all.Pix[16*(int(atom)-1):][:16] }

	for _, row := range d.atlasRows("result/atoms.csv") {
		var energy, x, y float64
		for i, v := range tile(row[0]) {
			square := math.Pow(float64(v)/257-127.5, 2)
			energy += square
			x += square * float64(i%4)
			y += square * float64(i/4)
		}
		if math.Hypot(x/energy-row[3], y/energy-row[4]) > 0.02 {
			t.Errorf("%v: its tile is centred on %v, %v", row, x/energy, y/energy)
		}
	}

	for column, order := range map[int]string{1: "orientation", 2: "frequency"} {
		chosen := "--only 2-6 --only 11 --scale 1 --gap 0 --columns 1 --order " + order
		show(chosen + " -o some.csv")
		show(chosen + " -o some.png")
		show(chosen + " -o some.svg")
		rows := d.atlasRows("some.csv")
		var want []float32
		for k, row := range rows {
			want = append(want, tile(row[0])...)
			if k > 0 && row[column] < rows[k-1][column] {
				t.Errorf("%v is not in the order of %s", rows, order)
			}
		}
		if len(rows) != 6 || !slices.Equal(d.picture("some.png").Pix, want) {
			t.Errorf("the tiles are not those of %v", rows)
		}
		fills := regexp.MustCompile(`<path d="[^"]*" (?:style="fill:#(..))?`).FindAllSubmatch(d.read("some.svg"), -1)
		for i, v := range want { // The paper comes first, and black is SVG's default.
			if got := fmt.Sprintf("%02s", fills[1+i][1]); got != fmt.Sprintf("%02X", int(v/257)) {
				t.Fatalf("square %d is %s, and its pixel %v", i, got, v/257)
			}
		}
	}

	show("--only 1-6 --columns 3 --scale 5 --gap 2 -o wide.png")
	if size := d.picture("wide.png").Size(); size != image.Pt(3*22+2, 2*22+2) {
		t.Errorf("the mosaic is %v", size)
	}
	show("--histograms --view filters --only 1-9 -o shapes.svg")
	d.mentions(string(d.read("shapes.svg")), " of the 9 filters", "orientation (degrees)", "bandwidth (octaves")
	d.refuses(exitUsage, "show result --histograms -o x.csv", "draws a picture")
	show("-o atoms.pdf")
	d.mentions(string(d.read("atoms.pdf")), "%PDF", "/MediaBox [0 0 124.20 124.20]")
	d.refuses(exitFailed, "show result --only 17 -o x.png", "the last is 16")
	d.refuses(exitUsage, "show result --only 3- -o x.png", "1-8,12")
	d.refuses(exitFailed, "show result --scale 1000 -o x.png", "--scale")
}

func TestEveryPlotCanBeVectorGraphics(t *testing.T) {
	d := newDesk(t)
	const name = "a<b&c.png"
	d.save(name, testimage.Photo(64, 64, 1))
	d.save("photos/x/"+name, testimage.Photo(64, 64, 1))
	d.save("photos/y/other.png", testimage.Photo(64, 80, 1))
	const quickly = " --patch 4 --method joint --refine=false --figures png,svg,pdf"
	for _, args := range []string{
		"learn " + name + quickly + " -o one",
		"compare photos --groups -o two" + quickly,
		"recover --n 4 --theta 0.3 --power 1 --instances 1 --figures svg,pdf -o three",
		"approx " + name + " --keep 2 --dict one -o rough.png --curve curve.svg",
		"evaluate " + name + " --dict one --curve curve.pdf",
	} {
		d.run(exitDone, strings.Fields(args)...)
	}
	for plot, text := range map[string]string{
		"one/atoms": "", "one/atoms-pixel": "", "one/histogram": "Laplace fit", "two/compare": "a<b&c",
		"two/groups": "sparser", "three/recovery": "θ = 0.3", "curve": name,
	} {
		var svg struct {
			Texts []string `xml:"g>text"`
		}
		if err := xml.Unmarshal(d.read(plot+".svg"), &svg); err != nil {
			t.Errorf("%s: %v", plot, err)
		}
		d.mentions(strings.Join(svg.Texts, " "), text)
		d.mentions(string(d.read(plot+".pdf")), "%PDF", "%%EOF")
	}

	d.run(exitDone, strings.Fields("learn "+name+" --patch 4 --method joint -o one")...)
	if _, err := os.Stat(d.path("one/atoms.svg")); err == nil {
		t.Error("the plot of an earlier result is still there")
	}
	d.write("one/atoms.svg", []byte("mine"))
	d.refuses(exitFailed, "learn "+name+quickly+" -o one", "atoms.svg")
	d.refuses(exitUsage, "learn "+name+" --figures eps", "svg")
}

func TestTheTopographicOrderFollowsTheColumns(t *testing.T) {
	d := newDesk(t)
	d.save("photo.png", testimage.Photo(96, 96, 1))
	d.learn("photo.png --patch 4 --method joint --refine=false")
	dictionary, err := stored.OpenDictionary(d.path("result"))
	if err != nil {
		t.Fatal(err)
	}
	var orders [][]int
	for _, columns := range []int{2, 3} {
		line := fmt.Sprint("show result --only 3-14 --order topographic -o o.csv --columns ", columns)
		d.run(exitDone, strings.Fields(line)...)
		var got []int
		for _, row := range d.atlasRows("o.csv") {
			got = append(got, int(row[0]))
		}
		want, _ := mosaic.Topographic(dictionary, []int{3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14}, columns)
		if orders = append(orders, got); !slices.Equal(got, want) {
			t.Errorf("%d columns have the order %v, want %v", columns, got, want)
		}
	}
	if slices.Equal(orders[0], orders[1]) {
		t.Errorf("both grids have the order %v", orders[0])
	}
}
