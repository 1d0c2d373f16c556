package main

import (
	"fmt"
	"io"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/report"
)

// printComparison prints the images sparsest first, then the groups, and last the verdict.
func printComparison(w io.Writer, c *report.Comparison) {
	printRanking(w, c)
	printGroups(w, c.Comparison)
	fmt.Fprintf(w, "\nRanked by %s; lower is sparser.", c.By.Name())
	if noise := c.Noise(c.By); noise != nil {
		fmt.Fprintf(w, " Gaussian noise scores %.2f.", *noise)
	}
	if c.WhitenedDCT() {
		fmt.Fprint(w, " The DCT is that of the whitened blocks.")
	}
	fmt.Fprintf(w, "\n%s\n", printable(c.Verdict))
}

func printRanking(w io.Writer, c *report.Comparison) {
	const tied = "tied with"
	width := len(tied)
	for i := range c.Images {
		width = max(width, len([]rune(report.TiedPlaces(&c.Images[i]))))
	}
	fmt.Fprintf(w, "   #  %*s         robust  atoms", width, tied)
	if !c.ScoresOnly {
		fmt.Fprint(w, "           ℓ1/ℓ2  held out  its DCT")
	}
	fmt.Fprintln(w, "  flat  JPEG  image")
	for _, i := range c.Ranking {
		e := &c.Images[i]
		place, atoms, jpeg, note := "-", "-", "no", ""
		if e.Place > 0 {
			place = fmt.Sprint(e.Place)
		}
		if e.AtomsNeeded != nil {
			atoms = fmt.Sprintf("%.1f", *e.AtomsNeeded)
		}
		if e.JPEGGrid {
			jpeg = "yes"
		}
		if e.NotComparable != "" {
			note = "  (ℓ1/ℓ2 not comparable: " + e.NotComparable + ")"
		}
		fmt.Fprintf(w, "%4s  %*s  %13s  %5s", place, width, report.TiedPlaces(e),
			report.WithError(e.SparsityRobust, e.SparsityRobustSE), atoms)
		if !c.ScoresOnly {
			fmt.Fprintf(w, "  %14s  %8s  %7s", report.WithError(e.Sparsity, e.SparsitySE), optional(e.SparsityHeldOut),
				optional(e.SparsityHeldOutDCT))
		}
		fmt.Fprintf(w, "  %3.0f%%  %4s  %s%s\n", 100*e.FlatShare, jpeg, printable(e.Label), note)
	}
}

func printGroups(w io.Writer, c *patchdict.Comparison) {
	if len(c.Groups) == 0 {
		return
	}
	fmt.Fprintln(w, "\nimages  median      95% interval  group")
	for _, g := range c.Groups {
		median, interval := "-", "-"
		if g.Median != nil {
			median = fmt.Sprintf("%.3f", *g.Median)
			interval = fmt.Sprintf("%.3f to %.3f", *g.Low, *g.High)
		}
		fmt.Fprintf(w, "%6d  %6s  %16s  %s\n", g.Images, median, interval, printable(g.Name))
	}
	if c.GroupsP != nil {
		fmt.Fprintf(w, "Kruskal–Wallis p = %.2g\n", *c.GroupsP)
	}
	if len(c.Pairs) > 0 {
		fmt.Fprintln(w, "\ndifference        95% interval  corrected p  pair")
	}
	for _, p := range c.Pairs {
		note := ""
		if p.Undecided != "" {
			note = fmt.Sprintf("  (undecided: %s)", p.Undecided)
		}
		fmt.Fprintf(w, "%10.3f  %18s  %11.2g  %s − %s%s\n", p.Difference, fmt.Sprintf("%.3f to %.3f", p.Low, p.High),
			p.P, printable(p.First), printable(p.Second), note)
	}
}
