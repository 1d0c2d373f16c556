// Command patchdict learns a sparse basis from a photo, and puts it to work.
// Run "patchdict --help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"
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
	debug.SetGCPercent(40)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	root := newRoot()
	ended := make(chan error, 1)
	go func() { ended <- root.ExecuteContext(ctx) }()
	var err error
	select {
	case err = <-ended:
	case <-ctx.Done():
		// Decoders and factorisations cannot be cancelled. Whatever is writing can,
		// and gets a moment to clear up.
		select {
		case err = <-ended:
		case <-time.After(300 * time.Millisecond):
			err = ctx.Err()
		}
	}
	os.Exit(conclude(err))
}

// failure marks an error as one of the work. Any other is one of usage.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

func conclude(err error) int {
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "patchdict: interrupted")
		return exitInterrupted
	case errors.As(err, new(failure)):
		fmt.Fprintln(os.Stderr, "patchdict:", printable(err.Error()))
		return exitFailed
	}
	fmt.Fprintf(os.Stderr, "patchdict: %s (see --help)\n", strings.Join(strings.Fields(err.Error()), " "))
	return exitUsage
}
