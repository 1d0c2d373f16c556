//go:build unix

package main

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"syscall"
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
		var stderr strings.Builder
		cmd.Stderr = &stderr
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(wait)
		cmd.Process.Signal(os.Interrupt)
		err := cmd.Wait()
		if cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGINT || wait > 10*time.Second {
			t.Fatalf("got %v", err)
		}
		if strings.Contains(stderr.String(), "interrupted") {
			return
		}
	}
}

func TestStoppedEncodeLeavesNothing(t *testing.T) {
	d := newDesk(t)
	d.save("a.png", testimage.Photo(600, 600, 1))
	for _, stop := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		cmd := d.command(strings.Fields("encode a.png --dict dct --stride 1 --keep 60 -o new/x.npy")...)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		var begun []os.DirEntry
		for start := time.Now(); len(begun) == 0 && time.Since(start) < time.Minute; time.Sleep(time.Millisecond) {
			begun, _ = os.ReadDir(d.path("new"))
		}
		cmd.Process.Signal(stop)
		err := cmd.Wait()
		left, _ := os.ReadDir(d.dir)
		if cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != stop || len(begun) != 1 || len(left) != 1 {
			t.Errorf("%v: got %v after %v was begun, and %v is left", stop, err, begun, left)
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
