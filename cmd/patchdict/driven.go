package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/folder"
	"github.com/patchdict/patchdict/internal/sys/parallel"
	"github.com/patchdict/patchdict/jobs/stored"
)

// drivenFlag, as the only argument, is how the Python package runs the binary that it carries.
// The real arguments then come on stdin, where there is room for any number: first their count,
// and each with a zero byte after it. Progress goes to stderr in lines, and so does an error.
// When stdin ends, the caller has died, and the command stops.
//
// None of this is promised to other programs, nor are the hidden flags and commands.
const drivenFlag = "--driven"

// readArguments returns the arguments of a driven run. It sends a signal to stops once stdin has ended.
func readArguments(stops chan<- os.Signal) (args []string, err error) {
	stdin := bufio.NewReader(os.Stdin)
	next := func() string {
		word, failure := stdin.ReadString(0)
		err = errors.Join(err, failure)
		return strings.TrimSuffix(word, "\x00")
	}
	count, _ := strconv.Atoi(next())
	for len(args) < count && err == nil {
		args = append(args, next())
	}
	go func() {
		_, _ = io.Copy(io.Discard, stdin)
		stops <- syscall.SIGTERM
	}()
	return args, err
}

// progressLines writes "progress LABEL FRACTION" at each whole percent.
func progressLines(label string) parallel.Progress {
	last := -1
	return func(done float64) {
		if percent := int(100 * done); percent > last {
			last = percent
			fmt.Fprintf(os.Stderr, "progress %s %.2f\n", label, done)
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

// writeErrorParts writes the line "error JSON".
func writeErrorParts(err error) {
	parts := errorParts{Message: printable(err.Error())}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		parts = errorParts{Unknown: unknown.GetSpecifiedName()}
	} else if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		parts = errorParts{Invalid: invalid.GetFlag().Name, Value: invalid.GetValue()}
		parts.Message = invalid.Unwrap().Error()
	}
	text, _ := json.Marshal(parts) // Strings cannot fail.
	fmt.Fprintf(os.Stderr, "error %s\n", text)
}

// storeCommand lets Python load and save folders under the rules of the other commands.
func storeCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:    "store FROM [TO]",
		Short:  "Check a dictionary, or copy a result or a comparison",
		Hidden: true,
		Args:   cobra.RangeArgs(1, 2),
	}
	unlisted := cmd.Flags().Bool("unlisted", false, "FROM has no list of its files, and holds no others")
	cmd.RunE = work(t, func(ctx context.Context, args []string) error {
		from, set := args[0], folder.Comparison
		if !*unlisted || !set.Sealed(from) {
			set = stored.Folder
			if _, err := patchdict.Load(ctx, from); err != nil {
				return err
			}
		}
		if len(args) == 1 {
			return present(t, struct{}{}, func(io.Writer) {})
		}
		names, files := set.Written(from), folder.Files{}
		if *unlisted {
			names = append(slices.Clone(set.Others), set.Seal)
		}
		for _, name := range names {
			content, err := os.ReadFile(filepath.Join(from, name))
			if errors.Is(err, os.ErrNotExist) {
				continue
			}
			if err != nil {
				return err
			}
			files[name] = func(w io.Writer) error {
				_, err := w.Write(content)
				return err
			}
		}
		if err := set.Write(ctx, args[1], files); err != nil {
			return err
		}
		return present(t, struct{}{}, func(io.Writer) {})
	})
	return cmd
}
