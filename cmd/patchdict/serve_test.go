package main

import (
	"bufio"
	"net/url"
	"os"
	"strings"
	"testing"
)

// serve starts the command in an empty folder, and returns its address. When the test
// ends, that folder, which is the command's temporary folder too, must still be empty.
func (d desk) serve() string {
	d.t.Helper()
	cmd := d.command("serve", "--port", "0", "--open=false")
	cmd.Dir = d.t.TempDir()
	cmd.Env = append(os.Environ(), "TMPDIR="+cmd.Dir)
	var warnings strings.Builder
	cmd.Stderr = &warnings
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		d.t.Fatal(err)
	}
	d.t.Cleanup(func() {
		cmd.Process.Kill()
		cmd.Wait()
		if left, _ := os.ReadDir(cmd.Dir); len(left) > 0 || warnings.Len() > 0 {
			d.t.Errorf("the server left the files %v, and said %q", left, &warnings)
		}
	})
	address, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		d.t.Fatal(err)
	}
	return strings.TrimSpace(address)
}

func TestServeListensOnLoopback(t *testing.T) {
	d := newDesk(t)
	address, err := url.Parse(d.serve())
	if err != nil || address.Hostname() != "127.0.0.1" {
		t.Fatalf("the address is %v: %v", address, err)
	}
	d.refuses(exitFailed, "serve --open=false --port "+address.Port(), address.Host)
	d.refuses(exitUsage, "serve --port 65536", "0 to 65535")
}

func TestThePageHasTheRulesOfTheCommands(t *testing.T) {
	options, line, err := parseForPage([]string{"--patch=4", "--atoms=20"})
	if err != nil {
		t.Fatal(err)
	}
	const want = "patchdict learn 'my cat.png' --patch 4 --atoms 20"
	if got := line("learn", "my cat.png"); got != want || options.Patch != 4 || options.Atoms != 20 {
		t.Errorf("got %+v and %q", options, got)
	}
	if _, _, err := parseForPage([]string{"--patch=33"}); err == nil {
		t.Error("a patch of 33 was taken")
	}
}
