// Package wording puts the libraries' warnings in the words of the command.
package wording

import (
	"fmt"
	"strings"

	"github.com/patchdict/patchdict/internal/warning"
)

// Count returns a number with its noun: "1 atom", "2 atoms".
func Count(number int, noun string) string {
	if number == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", number, noun)
}

// Facts returns each warning as a sentence that names no flag. The result is
// never nil, so that it is a list in JSON.
func Facts(warnings []fmt.Stringer) []string {
	sentences := []string{}
	for _, w := range warnings {
		sentences = append(sentences, w.String())
	}
	return sentences
}

// WithRemedies is [Facts] for a command that has the flags of learn. It adds
// what those flags can do about each warning.
func WithRemedies(warnings []fmt.Stringer) []string {
	sentences := Facts(warnings)
	for i, w := range warnings {
		if advice := remedy(w); advice != "" {
			sentences[i] += "; " + advice
		}
	}
	return sentences
}

func remedy(w fmt.Stringer) string {
	switch w.(type) {
	case warning.Scaled, warning.SomeScaled:
		return "--size 0 keeps every pixel"
	case warning.Sampled:
		return "--max-patches changes that"
	case warning.OnJPEGGrid:
		return "--offset 4 avoids that"
	}
	return ""
}

// SpreadsheetText puts an apostrophe before what a spreadsheet would run as a formula.
func SpreadsheetText(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n") == 0 {
		return "'" + text
	}
	return text
}
