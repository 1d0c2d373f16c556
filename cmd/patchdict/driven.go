package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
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
// folder, a scratch folder whose files are of no lasting use, and the arguments of a command.
//
// The answer on stdout is lines: "begun" if the work takes a while, any number of "progress LABEL FRACTION", and at
// last either "error JSON", or "document LENGTH" and that many bytes of JSON. A process that ends without a word may not
// have seen the request, which is then for another.
//
// The process ends after a short time without a request, which gives its memory back. It stops at once when stdin
// ends, since the caller has then died. None of this is promised to other programs, nor are the hidden flags and
// commands.
const drivenFlag = "--driven"

// answerRequests is a driven run. It sends a signal to stops if stdin ends during a request.
//
// It reads and answers on one goroutine, and says nothing while a request is young,
// since each thread that must be woken adds a tenth to a small call.
func answerRequests(ctx context.Context, stops chan<- os.Signal) error {
	const patience, young, worthCollecting = 2 * time.Second, 50 * time.Millisecond, 5 * time.Millisecond
	input, cores := bufio.NewReader(os.Stdin), runtime.GOMAXPROCS(0)
	var watching sync.WaitGroup
	var took time.Duration
	for ctx.Err() == nil {
		idle := time.AfterFunc(patience, func() { os.Exit(exitDone) })
		// While the caller is busy, the last request's memory is made ready for the next, and so are the commands.
		if took > worthCollecting {
			runtime.GC()
		}
		var document bytes.Buffer
		root := newRoot(&terminal{driven: true, out: &document})
		watching.Wait()
		words := readRequest(input)
		if !idle.Stop() || words == nil || ctx.Err() != nil {
			return nil
		}
		watching.Add(1)
		watch := time.AfterFunc(young, func() {
			defer watching.Done()
			fmt.Println("begun")
			if _, err := input.Peek(1); err != nil {
				stops <- syscall.SIGTERM
			}
		})
		start := time.Now()
		end := answer(ctx, root, &document, words)
		took = time.Since(start)
		if watch.Stop() {
			watching.Done()
		}
		if _, err := os.Stdout.Write(end); err != nil {
			return err
		}
		runtime.GOMAXPROCS(cores) // This undoes --workers.
	}
	return nil
}

// readRequest returns the words of the next request, or nil if the input ends or is none.
func readRequest(input *bufio.Reader) (words []string) {
	var err error
	next := func() (word string) {
		word, err = input.ReadString(0)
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
	if err := os.Chdir(folder); err != nil {
		return errorLine(err)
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
