//go:build unix

package main

import (
	"bytes"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/patchdict/patchdict/internal/testimage"
)

// earlier learns a result, and returns a check that it is still whole.
func (d desk) earlier() func() {
	d.save("a.png", testimage.Photo(80, 80, 1))
	d.learn("a.png --patch 4")
	entries, _ := os.ReadDir(d.path("result"))
	want := map[string][]byte{}
	for _, entry := range entries {
		want[entry.Name()] = d.read("result/" + entry.Name())
	}
	return func() {
		d.t.Helper()
		entries, _ := os.ReadDir(d.path("result"))
		for _, entry := range entries {
			if len(entries) != len(want) || !bytes.Equal(d.read("result/"+entry.Name()), want[entry.Name()]) {
				d.t.Errorf("%s changed, among %d files", entry.Name(), len(entries))
			}
		}
	}
}

func TestInterruptLeavesTheEarlierResult(t *testing.T) {
	d := newDesk(t)
	defer d.earlier()()
	// A signal that comes before the handler is set up ends the process by itself.
	for wait := 200 * time.Millisecond; ; wait *= 2 {
		cmd := d.command("learn", "a.png", "-o", "result", "--solver", "subgradient", "--iterations", "1000000000")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(wait)
		cmd.Process.Signal(os.Interrupt)
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() == exitInterrupted {
			return
		} else if cmd.ProcessState.Exited() || wait > 10*time.Second {
			t.Fatalf("got %v", err)
		}
	}
}

func TestFullDiskLeavesTheEarlierResult(t *testing.T) {
	d := newDesk(t)
	defer d.earlier()()
	// A limit on the size of files fails writes as a full disk does.
	const script = "trap '' XFSZ; ulimit -f 40; exec patchdict learn a.png --patch 4 --seed 2 -o result"
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir = d.dir
	output, _ := cmd.CombinedOutput()
	d.mentions(string(output), "cannot write")
	if cmd.ProcessState.ExitCode() != exitFailed {
		t.Errorf("got status %d", cmd.ProcessState.ExitCode())
	}
}

func TestUnwritableFolderLeavesTheEarlierResult(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may write anywhere")
	}
	d := newDesk(t)
	defer d.earlier()()
	os.Chmod(d.path("result"), 0o555)
	defer os.Chmod(d.path("result"), 0o777)
	d.refuses(exitFailed, "learn a.png -o result", "result", "permission denied")
}
