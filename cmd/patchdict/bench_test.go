package main

import (
	"os"
	"testing"
)

// BenchmarkLearn is the whole main job but for the start of the process.
func BenchmarkLearn(b *testing.B) {
	dir := b.TempDir()
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		b.Fatal(err)
	}
	defer null.Close()
	stdout := os.Stdout
	for b.Loop() {
		root := newRoot(new(terminal))
		root.SetArgs([]string{"learn", "sample:camera", "-q", "-o", dir})
		os.Stdout = null
		err := root.Execute()
		os.Stdout = stdout
		if err != nil {
			b.Fatal(err)
		}
	}
}
