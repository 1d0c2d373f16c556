package warning

import "fmt"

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
