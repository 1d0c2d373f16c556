// Package jobs holds what all jobs share: their [Options] and the rules among them, and the
// [Result] of learning, with how it is saved and loaded. Package patchdict offers these types
// under the same names.
//
// Each folder below this one is one job, or one part that several jobs use.
package jobs
