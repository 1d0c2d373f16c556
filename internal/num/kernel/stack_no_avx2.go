//go:build noasm || !amd64

package kernel

// These stand in for the assembly of Stack, Block and Offer, like the functions of no_avx2.go.

func butterfliesAVX2(stack *float32, spanBytes, pairs int)                           { panic(noAVX2) }
func sandwichAVX2(stack, left, right *float32, blocks int)                           { panic(noAVX2) }
func thresholdAVX2(stack, pilot, variances *float32, blocks int) float32             { panic(noAVX2) }
func wienerAVX2(stack, pilot, variances *float32, blocks int) float32                { panic(noAVX2) }
func loadBlockAVX2(block, pix *float32, width int)                                   { panic(noAVX2) }
func addBlockAVX2(block, pix *float32, width int, weight float32, window *float32)   { panic(noAVX2) }
func offerAVX2(lists *float32, count int, scores, shared *float32, firstLabel int32) { panic(noAVX2) }
