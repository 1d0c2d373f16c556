package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/jobs/stored"
)

// terminal puts results out, and progress and warnings on stderr.
type terminal struct {
	json, quiet bool
	// driven says that the Python package runs the command.
	driven bool
	// out takes the result.
	out io.Writer
	bar *progressbar.ProgressBar
}

// progress begins a bar, if someone is watching.
func (t *terminal) progress(label string) parallel.Progress {
	t.endProgress()
	if t.driven && !t.quiet {
		return progressLines(label)
	}
	if t.quiet || !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	const steps = 10000
	bar := progressbar.NewOptions(steps,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetDescription(label),
		progressbar.OptionSetWidth(30),
		progressbar.OptionThrottle(50*time.Millisecond),
		progressbar.OptionSetRenderBlankState(true))
	t.bar = bar
	return func(done float64) { _ = bar.Set(min(int(done*steps), steps-1)) } // A full bar would stay on the screen.
}

// clearProgress makes room for a line. The bar comes back when it next moves.
func (t *terminal) clearProgress() {
	if t.bar != nil {
		_ = t.bar.Clear()
	}
}

func (t *terminal) endProgress() {
	t.clearProgress()
	t.bar = nil
}

func (t *terminal) warn(warnings ...string) {
	if t.driven { // Python takes them from the document.
		return
	}
	t.clearProgress()
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, "patchdict:", printable(warning))
	}
}

// present prints a command's result: as JSON, or by text.
func present[Document any](t *terminal, document Document, text func(w io.Writer)) error {
	t.endProgress()
	if t.json {
		return stored.WriteJSON(t.out, document)
	}
	var lines strings.Builder
	text(&lines)
	_, err := io.WriteString(t.out, lines.String())
	return err
}

// printable keeps a file's name on its line, and from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// optional writes a figure that may not apply.
func optional(v *float64) string {
	if v == nil {
		return "-"
	}
	return fmt.Sprintf("%.2f", *v)
}
