// Command patchdict learns a sparse basis from a photo, and puts it to work.
// Run "patchdict --help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/patchdict/patchdict/internal/sys/safefile"
	"github.com/patchdict/patchdict/internal/usage"
)

// The exit statuses.
const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

func main() {
	// The heap is mostly large arrays without pointers. Collecting them costs
	// little, and at the default a photo's garbage would double the peak.
	debug.SetGCPercent(25)
	// This is never touched, and so takes no memory. It keeps a small heap from being collected at each few
	// megabytes, which takes a seventh off learning from a photo.
	defer runtime.KeepAlive(make([]byte, 64<<20))
	stops := make(chan os.Signal, 1)
	for _, stop := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(stop) { // nohup and a script's & ask for some to be ignored.
			signal.Notify(stops, stop)
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	ended := make(chan error, 1)
	driven := slices.Equal(os.Args[1:], []string{drivenFlag})
	if driven {
		go func() { ended <- answerRequests(ctx, stops) }()
	} else {
		root := newRoot(&terminal{out: os.Stdout})
		completeChoices(root)
		go func() { ended <- root.ExecuteContext(ctx) }()
	}
	select {
	case err := <-ended:
		os.Exit(conclude(err))
	case stop := <-stops:
		cancel()
		// Decoders and factorisations cannot be cancelled. Other work can, and gets a
		// moment to clear its progress bar.
		select {
		case <-ended:
		case <-time.After(300 * time.Millisecond):
		}
		safefile.Abandon()
		if !driven {
			fmt.Fprintln(os.Stderr, "patchdict: interrupted")
		}
		dieOf(stop)
	}
}

// dieOf ends the process by the signal, since only that stops a shell's loop.
// Windows cannot, and gets an exit status.
func dieOf(stop os.Signal) {
	signal.Reset(stop)
	self, err := os.FindProcess(os.Getpid())
	if err == nil {
		err = self.Signal(stop)
	}
	if err == nil {
		time.Sleep(time.Second) // The signal may arrive on another thread.
	}
	os.Exit(exitInterrupted)
}

// failure marks an error as one of the work. Any other is one of usage.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

func conclude(err error) int {
	switch {
	case err == nil:
		return exitDone
	case errors.As(err, new(failure)) && !errors.As(err, new(usage.Error)):
		fmt.Fprintln(os.Stderr, "patchdict:", printable(err.Error()))
		return exitFailed
	}
	fmt.Fprintf(os.Stderr, "patchdict: %s (see --help)\n", printable(strings.Join(strings.Fields(err.Error()), " ")))
	return exitUsage
}
