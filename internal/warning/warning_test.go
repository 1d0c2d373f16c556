package warning

import (
	"encoding/json"
	"slices"
	"testing"
)

func TestAListIsTwoArraysInTheSameOrder(t *testing.T) {
	var list List
	if got, _ := json.Marshal(list); string(got) != `{"warnings":[],"warning_codes":[]}` {
		t.Errorf("an empty list is %s", got)
	}
	sampled := OfSampling(1, 2)
	list.Add(sampled, New(LowRank, "%s", Count(1, "atom")), sampled)
	const want = `{"warnings":["a sample of 1 of the 2 blocks was drawn; --max-patches changes that","1 atom"],` +
		`"warning_codes":["sampled","low_rank"]}`
	if got, _ := json.Marshal(list); string(got) != want {
		t.Errorf("got %s", got)
	}
	if got := sampled.String(); got != "a sample of 1 of the 2 blocks was drawn" {
		t.Errorf("without its remedy it is %q", got)
	}
}

func TestAWarningStoredWithoutACodeIsUnknown(t *testing.T) {
	var list List
	err := json.Unmarshal([]byte(`{"warnings":["old"]}`), &list)
	if got := list.All(); err != nil || !slices.Equal(got, []Warning{{Code: "unknown", Text: "old"}}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestWordsAgreeWithTheirCounts(t *testing.T) {
	got := Count(0, "atom") + ", " + Count(1, "atom") + " " + Form(1, "is", "are") + ", " + Count(2, "atom")
	if got != "0 atoms, 1 atom is, 2 atoms" {
		t.Error(got)
	}
}
