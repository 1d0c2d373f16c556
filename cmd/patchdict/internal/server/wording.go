package server

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/patchdict/patchdict"
)

// wording puts the commands' messages into the page's words. A flag becomes the label of its
// control, and a remedy by a flag that the page lacks is left out.
type wording struct {
	// hide and restore take the names of the user's files out of a text and put them back, so that they stay whole.
	hide, restore *strings.Replacer
}

func (f *form) wording() wording {
	var hidden, restored []string
	longerFirst := func(a, b string) int { return cmp.Compare(len(b), len(a)) }
	for i, name := range slices.SortedFunc(slices.Values(f.names), longerFirst) {
		stem := strings.TrimSuffix(name, path.Ext(name)) // A label may lack the extension.
		if strings.Contains(stem, "--") || strings.Contains(stem, "; ") {
			mark := fmt.Sprintf("\x00%d\x00", i)
			hidden, restored = append(hidden, stem, mark), append(restored, mark, stem)
		}
	}
	return wording{hide: strings.NewReplacer(hidden...), restore: strings.NewReplacer(restored...)}
}

var (
	flagPattern = regexp.MustCompile(`\B--[a-z]+(-[a-z]+)*`)
	// A remedy runs from a semicolon to the next one, or to the end of its sentence.
	remedyPattern = regexp.MustCompile(`; ([^;.\n]|\.[^;\s])*`)
)

// labelOf returns that of the control for a flag such as --patch, or "" if the page has none.
func labelOf(flag string) string { return controls[strings.TrimPrefix(flag, "--")] }

func (w wording) ofText(text string) string {
	text = remedyPattern.ReplaceAllStringFunc(w.hide.Replace(text), func(remedy string) string {
		for _, flag := range flagPattern.FindAllString(remedy, -1) {
			if labelOf(flag) == "" {
				return ""
			}
		}
		return remedy
	})
	text = flagPattern.ReplaceAllStringFunc(text, func(flag string) string {
		if labelOf(flag) == "" {
			return flag
		}
		return "“" + labelOf(flag) + "”"
	})
	return w.restore.Replace(text)
}

func (w wording) ofError(err error) string {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return fmt.Sprintf("“%s”: %v", labelOf(invalid.GetFlag().Name), invalid.Unwrap())
	}
	return w.ofText(err.Error())
}

func (w wording) ofWarnings(warnings []patchdict.Warning) (worded []patchdict.Warning) {
	for _, warning := range warnings {
		worded = append(worded, patchdict.Warning{Code: warning.Code, Text: w.ofText(warning.Text)})
	}
	return worded
}

// ofResult returns a copy of r, which shares all but its messages.
func (w wording) ofResult(r *patchdict.Result) *patchdict.Result {
	worded := *r
	worded.Verdict, worded.Finding = w.ofText(r.Verdict), w.ofText(r.Finding)
	worded.Summary.Warnings = w.ofWarnings(r.Summary.Warnings)
	return &worded
}

// ofComparison returns a copy of c, which shares all but its messages.
func (w wording) ofComparison(c *patchdict.Comparison) *patchdict.Comparison {
	worded := *c
	worded.Verdict, worded.Warnings = w.ofText(c.Verdict), w.ofWarnings(c.Warnings)
	worded.Images, worded.Failed = slices.Clone(c.Images), slices.Clone(c.Failed)
	for i, e := range c.Images {
		worded.Images[i].Warnings = w.ofWarnings(e.Warnings)
	}
	for i, failure := range c.Failed {
		worded.Failed[i] = w.ofText(failure)
	}
	return &worded
}
