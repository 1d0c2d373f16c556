package warning

import (
	"fmt"
	"strings"
)

// Count returns a number with its noun: "1 atom", "2 atoms".
func Count(number int, noun string) string {
	return fmt.Sprintf("%d %s", number, Form(number, noun, noun+"s"))
}

// Form returns the words that agree with a number.
func Form(number int, singular, plural string) string {
	if number == 1 {
		return singular
	}
	return plural
}

// SomeOf lists the first few of names.
func SomeOf(names []string) string {
	const shown = 3
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}
