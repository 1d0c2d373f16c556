package dict

import "fmt"

// Positive says what may not be negative. Its values are those of the flag --positive, and the zero value says nothing.
type Positive string

// The constraints.
const (
	PositiveCodes Positive = "codes"
	PositiveAtoms Positive = "atoms"
	PositiveBoth  Positive = "both"
)

// Codes reports whether no coefficient may be negative.
func (p Positive) Codes() bool { return p == PositiveCodes || p == PositiveBoth }

// Atoms reports whether no sample of an atom may be negative.
func (p Positive) Atoms() bool { return p == PositiveAtoms || p == PositiveBoth }

// Validate reports a value that is none of the constraints.
func (p Positive) Validate() error {
	if p != "" && !p.Codes() && !p.Atoms() {
		return fmt.Errorf("--positive is %q, and must be codes, atoms or both", string(p))
	}
	return nil
}
