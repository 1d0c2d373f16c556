package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/internal/sys/safefile"
)

// drivenFlag, as the only argument, is how the Python package runs the binary that it carries. The process then takes
// one request after the other from stdin, since starting it takes longer than small work does.
//
// A request is a list of words: first their count, and each with a zero byte after it. They are the caller's working
// folder, a scratch folder whose files are of no lasting use, and the arguments of a command. The working folder of
// a first request may be empty, for the one that the process was started in.
//
// The answer on stdout is lines: "begun" if the work takes a while, any number of "progress LABEL FRACTION", and at
// last either "error JSON", or "document LENGTH" and that many bytes of JSON. A process that ends without a word may
// not have seen the request, which is then for another.
//
// The process ends after a short time without a request, which gives its memory back. It stops at once when stdin
// ends, since the caller has then died. None of this is promised to other programs, nor are the hidden flags and
// commands.
const drivenFlag = "--driven"

// answerRequests is a driven run. It sends a signal to stops if stdin ends during a request.
//
// It reads and answers on one goroutine, and says nothing while a request is young,
// since each thread that must be woken delays a small call.
func answerRequests(ctx context.Context, stops chan<- os.Signal) error {
	const patience, young, worthCollecting = 2 * time.Second, 50 * time.Millisecond, 5 * time.Millisecond
	caller := &driver{input: bufio.NewReader(os.Stdin), output: os.Stdout, stops: stops}
	cores := runtime.GOMAXPROCS(0)
	var took time.Duration
	for ctx.Err() == nil {
		idle := time.AfterFunc(patience, func() { os.Exit(exitDone) })
		// While the caller is busy, the last request's memory is made ready for the next, and so are the commands.
		if took > worthCollecting {
			runtime.GC()
		}
		var document bytes.Buffer
		root := newRoot(&terminal{driven: true, out: &document})
		words := caller.nextRequest()
		if !idle.Stop() || words == nil || ctx.Err() != nil {
			return nil
		}
		endWork := caller.watch(young)
		start := time.Now()
		end := answer(ctx, root, &document, words)
		took = time.Since(start)
		endWork()
		if _, err := caller.output.Write(end); err != nil {
			return err
		}
		runtime.GOMAXPROCS(cores) // This undoes --workers.
	}
	return nil
}

// driver is the program that sends the requests.
type driver struct {
	input  *bufio.Reader
	output io.Writer
	// stops gets a signal if input ends while it is watched.
	stops chan<- os.Signal
	// watching is held until a watch no longer reads from input.
	watching sync.WaitGroup
}

// watch says "begun" once the work has lasted for delay, and from then on looks out for the end of the input.
// It says nothing after endWork has returned, since that would be taken for a part of the next answer.
func (d *driver) watch(delay time.Duration) (endWork func()) {
	said := make(chan struct{})
	d.watching.Add(1)
	timer := time.AfterFunc(delay, func() {
		defer d.watching.Done()
		fmt.Fprintln(d.output, "begun")
		close(said)
		if _, err := d.input.Peek(1); err != nil {
			d.stops <- syscall.SIGTERM
		}
	})
	return func() {
		if timer.Stop() {
			d.watching.Done()
		} else {
			<-said
		}
	}
}

// nextRequest returns the words of the next request, or nil if the input ends or is none.
func (d *driver) nextRequest() (words []string) {
	d.watching.Wait()
	var err error
	next := func() (word string) {
		word, err = d.input.ReadString(0)
		return strings.TrimSuffix(word, "\x00")
	}
	for count, _ := strconv.Atoi(next()); len(words) < count && err == nil; {
		words = append(words, next())
	}
	if err != nil || len(words) < 3 {
		return nil
	}
	return words
}

// answer has root, which prints to document, run the command of one request. It returns the end of the answer.
func answer(ctx context.Context, root *cobra.Command, document *bytes.Buffer, words []string) []byte {
	folder, scratch, args := words[0], words[1], words[2:]
	if folder != "" {
		if err := os.Chdir(folder); err != nil {
			return errorLine(err)
		}
	}
	defer os.Chdir(filepath.Dir(scratch)) // Windows cannot remove a folder that a process is in.
	safefile.SetScratch(scratch)
	root.SetArgs(args)
	// A comparison has its document even if some of its inputs have failed.
	if err := root.ExecuteContext(ctx); err != nil && document.Len() == 0 {
		return errorLine(err)
	}
	return fmt.Appendf(nil, "document %d\n%s", document.Len(), document.Bytes())
}

// progressLines writes "progress LABEL FRACTION" at most ten times a second.
func progressLines(label string) parallel.Progress {
	last := time.Now()
	return func(done float64) {
		if time.Since(last) > time.Second/10 {
			last = time.Now()
			fmt.Printf("progress %s %.2f\n", label, done)
		}
	}
}

// errorParts is an error as the Python package gets it, to put in its own words.
type errorParts struct {
	Message string `json:"message,omitempty"`
	// Unknown is the name of a flag that the command does not have.
	Unknown string `json:"unknown,omitempty"`
	// Invalid is the name of a flag that cannot take Value. Message then gives only the reason.
	Invalid string `json:"invalid,omitempty"`
	Value   string `json:"value"`
}

// errorLine returns the line "error JSON".
func errorLine(err error) []byte {
	parts := errorParts{Message: printable(err.Error())}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		parts = errorParts{Unknown: unknown.GetSpecifiedName()}
	} else if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		parts = errorParts{Invalid: invalid.GetFlag().Name, Value: invalid.GetValue()}
		parts.Message = invalid.Unwrap().Error()
	}
	text, _ := json.Marshal(parts) // Strings cannot fail.
	return fmt.Appendf(nil, "error %s\n", text)
}
