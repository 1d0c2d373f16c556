package inpaint

import "context"

const blockSide = 8

type learned struct{ seed uint64 }

// Learned returns the method that needs no dictionary.
func Learned(seed uint64) Method { return learned{seed} }

func (learned) margin() int { return 12 }

func (learned) refine(context.Context, *tile) {}
