// Package warning holds what patchdict tells its callers beside a result: what was
// decided for them, and what may mislead.
package warning

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Warning is one thing that the user should know.
type Warning struct {
	Code Code
	// Text is a sentence. It ends with the remedy, if a flag offers one.
	Text string
}

// New returns the warning that states the given facts, with the remedy of its code.
func New(code Code, format string, facts ...any) Warning {
	return Warning{Code: code, Text: fmt.Sprintf(format, facts...) + code.remedy()}
}

// String returns the text without that remedy.
func (w Warning) String() string { return strings.TrimSuffix(w.Text, w.Code.remedy()) }

// About returns w with the name of an input before its text.
func (w Warning) About(name string) Warning { return Warning{Code: w.Code, Text: name + ": " + w.Text} }

// List holds warnings as the two fields that every JSON document has for them.
type List struct {
	Texts neverNull[string] `json:"warnings"`
	Codes neverNull[Code]   `json:"warning_codes"`
}

// ListOf returns the list of the given warnings.
func ListOf(warnings []Warning) (l List) {
	l.Add(warnings...)
	return l
}

// Add appends those of the warnings that l does not have yet.
func (l *List) Add(warnings ...Warning) {
	for _, w := range warnings {
		if !slices.Contains(l.Texts, w.Text) {
			l.Texts = append(l.Texts, w.Text)
			l.Codes = append(l.Codes, w.Code)
		}
	}
}

// All returns the warnings of l. Those that were stored without a code are [Unknown].
func (l List) All() (warnings []Warning) {
	for i, text := range l.Texts {
		code := Unknown
		if i < len(l.Codes) {
			code = l.Codes[i]
		}
		warnings = append(warnings, Warning{Code: code, Text: text})
	}
	return warnings
}

// neverNull is a slice that is a list in JSON even when it is nil.
type neverNull[Text ~string] []Text

func (s neverNull[Text]) MarshalJSON() ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // The document's own encoder decides that.
	err := encoder.Encode(append([]Text{}, s...))
	return text.Bytes(), err
}
