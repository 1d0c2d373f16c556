package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/patchdict/patchdict/internal/testimage"
)

const exampleImports = `package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/measure"
	"github.com/patchdict/patchdict/photo"
)
`

// TestTheManualsProgramPrintsTheCommandsVerdict builds the program of
// docs/library.md in a module of its own, which can import only what is public.
func TestTheManualsProgramPrintsTheCommandsVerdict(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a module")
	}
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	clone, d := desk{t, root}, newDesk(t)
	_, program, _ := strings.Cut(string(clone.read("docs/library.md")), "```go\n")
	program, _, _ = strings.Cut(program, "```")
	d.write("main.go", []byte(exampleImports+program))
	d.write("go.mod", []byte("module example\n\ngo 1.26.0\n"))
	d.write("go.work", []byte("go 1.26.0\n\nuse .\nuse "+strconv.Quote(root)+"\n"))

	d.save("stored.jpg", testimage.Photo(300, 220, 3))
	const turnRight = "\xff\xe1\x00\x22Exif\x00\x00II*\x00\x08\x00\x00\x00" +
		"\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00\x06\x00\x00\x00\x00\x00\x00\x00"
	d.write("rotated.jpg", slices.Insert(d.read("stored.jpg"), 2, []byte(turnRight)...))

	var complaints bytes.Buffer
	run := exec.Command("go", "run", ".", "rotated.jpg")
	run.Dir = d.dir
	run.Env = append(os.Environ(), "GOPROXY=off", "GOFLAGS=")
	run.Stderr = &complaints
	verdict, err := run.Output()
	if err != nil || !bytes.HasPrefix(verdict, []byte("On held-out blocks")) {
		t.Fatalf("got %q, %v: %s", verdict, err, &complaints)
	}
	stdout, _ := d.run(exitDone, "learn", "rotated.jpg", "-o", "out")
	d.mentions(stdout, string(verdict))
	if got := d.picture("out/image.png"); got.Width != 220 {
		t.Errorf("the photo is not upright: %v", got.Size())
	}
}
