package plot

import (
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/plot/font"
)

// Caption returns name on one line, with its middle cut out if it is longer than limit.
func Caption(name string, limit int) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, name))
	if len(runes) > limit {
		return string(runes[:limit/2]) + "…" + string(runes[len(runes)-limit/2+1:])
	}
	return string(runes)
}

// Captions returns a [Caption] for each name that tells it from the others. Where names would be cut alike, it keeps
// the part in which they differ. If that fails too, or if the font lacks a letter, name i gets standIn(i).
func Captions(names []string, limit int, standIn func(i int) string) []string {
	captions := make([]string, len(names))
	for i, name := range names {
		captions[i] = Caption(name, limit)
	}
	for _, clash := range clashes(captions) {
		alike := make([][]rune, len(clash))
		for k, i := range clash {
			alike[k] = []rune(names[i])
		}
		for k, part := range differingParts(alike, limit) {
			captions[clash[k]] = Caption(part, limit)
		}
	}
	for _, i := range slices.Concat(clashes(captions)...) {
		captions[i] = standIn(i)
	}
	for i, caption := range captions {
		if !inFont(caption) {
			captions[i] = standIn(i)
		}
	}
	return captions
}

// clashes returns the indices of each text that occurs more than once.
func clashes(texts []string) (sets [][]int) {
	uses := map[string][]int{}
	for i, text := range texts {
		uses[text] = append(uses[text], i)
	}
	for _, set := range uses {
		if len(set) > 1 {
			sets = append(sets, set)
		}
	}
	return sets
}

// differingParts cuts from the names what they all begin and end with, but for as much as limit has room for.
func differingParts(names [][]rune, limit int) (parts []string) {
	byLength := func(a, b []rune) int { return len(a) - len(b) }
	shortest, longest := slices.MinFunc(names, byLength), slices.MaxFunc(names, byLength)
	head, tail := 0, 0
	headDiffers := func(name []rune) bool { return name[head] != shortest[head] }
	tailDiffers := func(name []rune) bool { return name[len(name)-1-tail] != shortest[len(shortest)-1-tail] }
	for head < len(shortest) && !slices.ContainsFunc(names, headDiffers) {
		head++
	}
	for head+tail < len(shortest) && !slices.ContainsFunc(names, tailDiffers) {
		tail++
	}
	const ellipses = 2
	context := max(0, limit-ellipses-(len(longest)-head-tail)) / 2
	head, tail = max(0, head-context), max(0, tail-context)
	for _, name := range names {
		part := string(name[head : len(name)-tail])
		if head > 0 {
			part = "…" + part
		}
		if tail > 0 {
			part += "…"
		}
		parts = append(parts, part)
	}
	return parts
}

// inFont reports whether the plots' font has every letter of text.
func inFont(text string) bool {
	face := font.DefaultCache.Lookup(sans(1), 1).Face
	return !strings.ContainsFunc(text, func(letter rune) bool {
		glyph, _ := face.GlyphIndex(nil, letter) // The font is built in, so nothing fails.
		return glyph == 0
	})
}
