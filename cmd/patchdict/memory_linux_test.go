package main

import (
	"bytes"
	"image"
	"image/png"
	"os/exec"
	"strings"
	"testing"
)

func TestRestoringUnderACapOnMemoryIsRefusedInOneLine(t *testing.T) {
	d := newDesk(t)
	var file bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	if err := encoder.Encode(&file, image.NewGray(image.Rect(0, 0, 8192, 8192))); err != nil {
		t.Fatal(err)
	}
	d.write("large.png", file.Bytes())
	for _, limit := range []string{"-v 2700000", "-d 1000000"} {
		for _, job := range []string{"denoise", "approx --keep 4", "inpaint"} {
			cmd := exec.Command("sh", "-c", "ulimit "+limit+" && exec patchdict "+job+" large.png -o out.png")
			cmd.Dir = d.dir
			said, _ := cmd.CombinedOutput()
			if strings.Count(string(said), "\n") != 1 || !strings.Contains(string(said), "restoring it would need") {
				t.Errorf("%s under ulimit %s: %.300s", job, limit, said)
			}
		}
	}
}
