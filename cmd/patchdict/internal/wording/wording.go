// Package wording puts the libraries' warnings in the words of the command.
package wording

import (
	"fmt"
	"strings"

	"github.com/patchdict/patchdict/internal/warning"
)

// Count returns a number with its noun: "1 atom", "2 atoms".
func Count(number int, noun string) string {
	return warning.Count(number, noun)
}

// OfReading returns each warning as a sentence, with what the flags that say how
// images are read can do about it. The result is never nil, so that it is a list
// in JSON.
func OfReading(warnings []fmt.Stringer) []string { return word(warnings, readingRemedy) }

// WithRemedies is [OfReading] for a command that has all the flags of learn.
func WithRemedies(warnings []fmt.Stringer) []string { return word(warnings, learningRemedy) }

func word(warnings []fmt.Stringer, remedy func(fmt.Stringer) string) []string {
	sentences := []string{}
	for _, w := range warnings {
		sentence := w.String()
		if advice := remedy(w); advice != "" {
			sentence += "; " + advice
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}

func readingRemedy(w fmt.Stringer) string {
	switch w.(type) {
	case warning.GuessedRange:
		return "--range states them"
	case warning.FirstFrame:
		return "--frames all reads the rest"
	case warning.LikeMatrix:
		return "learn, encode and evaluate take one with --matrix"
	}
	return ""
}

func learningRemedy(w fmt.Stringer) string {
	switch w.(type) {
	case warning.Scaled, warning.SomeScaled:
		return "--size 0 keeps every pixel"
	case warning.Sampled:
		return "--max-patches changes that"
	case warning.Unsettled:
		return "give more --iterations"
	case warning.OnJPEGGrid:
		return "--offset 4 avoids that"
	}
	return readingRemedy(w)
}

// SpreadsheetText puts an apostrophe before what a spreadsheet would run as a formula.
func SpreadsheetText(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n") == 0 {
		return "'" + text
	}
	return text
}
