package fit

import (
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/learn/sphere"
	"github.com/patchdict/patchdict/measure"
)

// noteSolves fills in what only the learning knows.
func noteSolves(s *jobs.Summary, fit *learn.Result) {
	s.Method = fit.Dictionary.Settings.Method
	s.Dimension, s.Rank, s.Costs = fit.Dictionary.Samples(), fit.Dictionary.Len(), fit.Costs
	if coding := fit.Dictionary.Coding; coding.Lambda > 0 {
		s.Lambda = &coding.Lambda
	} else if coding.Keep > 0 {
		s.Keep = &coding.Keep
	}
	s.Refined = fit.Dictionary.Settings.Refined
	s.Warnings = append(s.Warnings, fit.Warnings...)
	if s.Method == learn.ICA.String() || s.Method == learn.Overcomplete.String() {
		s.Steps = new(fit.Steps)
	}
	round := fit.FirstRound
	if round == nil {
		return
	}
	s.Starts = &round.Starts
	s.Distinct = new(len(round.Minima))
	s.MeanObjective = &round.MeanObjective
	s.BestObjective = &round.BestObjective
	s.Stops = &jobs.Stops{
		Converged:      fit.Stops[sphere.Converged],
		Merged:         fit.Stops[sphere.Merged],
		Stalled:        fit.Stops[sphere.Stalled],
		IterationLimit: fit.Stops[sphere.IterationLimit],
	}
}

// noteFigures fills in the figures that suit the kind of the dictionary.
func noteFigures(s *jobs.Summary, m measure.Figures) {
	s.Dimension = m.Dimension
	s.Rank = m.Atoms
	s.Coherence = m.Coherence
	if m.HeldOut != nil {
		s.SparsityHeldOut = unlessZero(m.HeldOut.Sparsity)
		s.SparsityHeldOutDCT = unlessZero(m.HeldOut.DCT)
		s.PSNRHeldOut = (*measure.Decibels)(unlessZero(m.HeldOut.PSNR))
		s.PSNRHeldOutDCT = (*measure.Decibels)(unlessZero(m.HeldOut.PSNRDCT))
	}
	if m.Keep > 0 { // The dictionary is overcomplete.
		s.Keep = &m.Keep
		return
	}
	s.Sparsity = &m.Sparsity.Mean
	s.SparsitySE = &m.RegionalError
	s.ZeroPatches = m.Sparsity.Zero
	s.SparsityDCT = unlessZero(m.DCT)
	s.SparsityWhitened = unlessZero(m.Whitened)
	s.SparsityNoise = &m.Noise
	s.L1 = &m.L1
	s.Condition = &m.Condition
	if s.SparsityHeldOutDCT != nil {
		s.HeldOutGapSE = &m.HeldOut.GapError
	}
}

// unlessZero returns nil for the 0 with which package measure marks a figure
// that does not apply.
func unlessZero(figure float64) *float64 {
	if figure == 0 {
		return nil
	}
	return &figure
}
