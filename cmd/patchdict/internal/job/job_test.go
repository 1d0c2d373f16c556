package job

import (
	"strings"
	"testing"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/learn"
)

func TestTheDefaultJobIsValidAndRecordsItself(t *testing.T) {
	want := dict.Settings{
		Method: "sphere", Solver: "momentum", Prune: "span", Seed: 1, Size: 512, Stride: 8, MaxPatches: 16384,
		Refined: true,
	}
	if err := new(Default()).Settle(); err != nil || Default().Record() != want {
		t.Errorf("got %+v, %v", Default().Record(), err)
	}
}

func TestAStatedSettingMustTakePart(t *testing.T) {
	j := Default()
	j.Method = learn.Joint
	if err := j.Settle(); err != nil {
		t.Error(err)
	}
	j.Stated = func(s Setting) bool { return s == Solver }
	err := j.Settle()
	if err == nil || !strings.Contains(err.Error(), "--solver does not apply to --method joint") {
		t.Errorf("got %v", err)
	}
}
