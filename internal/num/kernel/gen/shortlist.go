package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	vectorFloats = vectorBytes / floatBytes // vectorFloats is the number of lanes of a vector.
	lastEntry    = 2*vectorFloats - 1       // lastEntry is the index of the worst score of a kernel.Shortlist.
	listBytes    = 2 * rowBytes             // listBytes is its length: a row of scores, then a row of labels.
)

// offer emits the loop of kernel.Offer. Most rows of scores hold no candidate that
// can enter, and cost one comparison. The others are inserted without a branch.
func offer() {
	build.TEXT("offerAVX2", build.NOSPLIT,
		"func(lists *float32, count int, scores, shared *float32, firstLabel int32)")
	build.Pragma("noescape")
	list, scores, shared := argument("lists"), argument("scores"), argument("shared")
	firstLabel := build.Load(build.Param("firstLabel"), build.GP32())
	rotation := rotationIndices()
	repeat("list", argument("count"), func() {
		entering := lanesBelow(spread(list, lastEntry), scores, shared)
		build.JZ(operand.LabelRef("next"))
		entries := loadShortlist(list)

		build.Label("candidate")
		lane, label := build.GP64(), build.GP32()
		build.BSFL(entering, lane.As32())
		build.MOVL(firstLabel, label)
		build.ADDL(lane.As32(), label)
		build.CMPL(label, half(list, 2))
		build.JE(operand.LabelRef("offered"))
		score, part, labels := build.YMM(), build.YMM(), build.YMM()
		build.VBROADCASTSS(operand.Mem{Base: scores, Index: lane, Scale: floatBytes}, score)
		build.VBROADCASTSS(operand.Mem{Base: shared, Index: lane, Scale: floatBytes}, part)
		build.VADDPS(part, score, score)
		build.VMOVD(label, labels.AsX())
		build.VPBROADCASTD(labels.AsX(), labels)
		entries.insert(score, labels, rotation)
		build.Label("offered")
		build.BTRL(lane.As32(), entering)
		build.TESTL(entering, entering)
		build.JNZ(operand.LabelRef("candidate"))

		entries.store(list)
		build.Label("next")
		build.ADDQ(operand.U32(listBytes), list)
		advance(scores)
	})
	finish()
}

// lanesBelow returns a bit for each lane in which scores + shared is below limit.
// It leaves the zero flag set if there is none.
func lanesBelow(limit reg.VecVirtual, scores, shared reg.Register) reg.GPVirtual {
	bits := [2]reg.GPVirtual{build.GP32(), build.GP32()}
	for h := range bits {
		v := load(half(scores, h))
		build.VADDPS(half(shared, h), v, v)
		build.VCMPPS(operand.Imm(less), limit, v, v)
		build.VMOVMSKPS(v, bits[h])
	}
	build.SHLL(operand.Imm(vectorFloats), bits[1])
	build.ORL(bits[1], bits[0])
	return bits[0]
}

// rotationIndices returns the indices with which VPERMPS moves each lane up by one, and the last to the first.
func rotationIndices() reg.VecVirtual {
	packed, v := build.GP64(), build.YMM()
	build.MOVQ(operand.U64(0x06_05_04_03_02_01_00_07), packed)
	build.VMOVQ(packed, v.AsX())
	build.VPMOVZXBD(v.AsX(), v)
	return v
}

// shortlist is a kernel.Shortlist in registers.
type shortlist struct{ scores, labels [2]reg.VecVirtual }

func loadShortlist(p reg.Register) (s shortlist) {
	for h := range 2 {
		s.scores[h], s.labels[h] = load(half(p, h)), load(half(p, 2+h))
	}
	return s
}

func (s shortlist) store(p reg.Register) {
	for h := range 2 {
		build.VMOVUPS(s.scores[h], half(p, h))
		build.VMOVUPS(s.labels[h], half(p, 2+h))
	}
}

// insert emits the insertion of a candidate. Each entry with a higher score gives way
// to the entry before it, if that one is higher too, and otherwise to the candidate.
// The head's score is never higher, so it does not matter what is before it.
func (s shortlist) insert(score, label, rotation reg.VecVirtual) {
	for _, h := range []int{1, 0} { // The upper half goes first, since it reads the lower one.
		before := func(entries [2]reg.VecVirtual) reg.VecVirtual {
			v := build.YMM()
			build.VBLENDPS(operand.Imm(1<<(vectorFloats-1)), entries[0], entries[h], v)
			build.VPERMPS(v, rotation, v)
			return v
		}
		newScores, newLabels, higher := before(s.scores), before(s.labels), build.YMM()
		build.VCMPPS(operand.Imm(less), newScores, score, higher)
		build.VBLENDVPS(higher, newLabels, label, newLabels)
		build.VCMPPS(operand.Imm(less), s.scores[h], score, higher)
		build.VBLENDVPS(higher, newLabels, s.labels[h], s.labels[h])
		build.VMAXPS(score, newScores, newScores)
		build.VMINPS(newScores, s.scores[h], s.scores[h])
	}
}
