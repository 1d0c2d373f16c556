// Package usage marks the errors that lie in how a job was asked for, and not in its inputs.
package usage

import "fmt"

// Error is such an error. The command ends on it with the status for wrong usage.
type Error struct{ Cause error }

func (e Error) Error() string { return e.Cause.Error() }
func (e Error) Unwrap() error { return e.Cause }

// Errorf is fmt.Errorf for an [Error].
func Errorf(format string, facts ...any) error { return Error{fmt.Errorf(format, facts...)} }
