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

// OfReading returns the texts of warnings.
func OfReading(warnings []warning.Warning) []string {
	return append([]string{}, warning.ListOf(warnings).Texts...)
}

// WithRemedies is [OfReading] for those of the public packages.
func WithRemedies(causes []fmt.Stringer) []string { return OfReading(warning.Among(causes)) }

// SpreadsheetText puts an apostrophe before what a spreadsheet would run as a formula.
func SpreadsheetText(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n") == 0 {
		return "'" + text
	}
	return text
}
