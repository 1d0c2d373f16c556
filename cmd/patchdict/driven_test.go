package main

import (
	"bufio"
	"io"
	"runtime/debug"
	"strings"
	"testing"
	"time"
)

// A "begun" that came after its answer would make the next request seem to have reached a process that had ended.
func TestWorkDoesNotEndWhileBegunIsBeingSaid(t *testing.T) {
	heard, output := io.Pipe()
	caller := &driver{input: bufio.NewReader(strings.NewReader("the next request")), output: output}
	endWork := caller.watch(0)
	if _, err := heard.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	go func() {
		endWork()
		output.Close()
	}()
	time.Sleep(20 * time.Millisecond)
	if rest, _ := io.ReadAll(heard); string(rest) != "egun\n" {
		t.Errorf("the line went on with %q", rest)
	}
}

func TestScoringLeavesTheCollectorAsItWas(t *testing.T) {
	const percent = 77
	before := debug.SetGCPercent(percent)
	root := newRoot(&terminal{driven: true, out: io.Discard})
	root.SetArgs([]string{"compare", "sample:camera", "sample:brick", "--scores-only", "--quiet", "-o", t.TempDir()})
	err := root.ExecuteContext(t.Context())
	if after := debug.SetGCPercent(before); err != nil || after != percent {
		t.Errorf("the collector is at %d%%, and the error is %v", after, err)
	}
}
