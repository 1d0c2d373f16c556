package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"
)

// version is set when a release is built.
var version string

func newRoot(t *terminal) *cobra.Command {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = info.Main.Version
	}
	workers := 0
	root := &cobra.Command{
		Use:   "patchdict",
		Short: "Learn a sparse basis from a photo",
		Long: `patchdict learns a basis in which the blocks of a photo are sparse, draws it,
and measures it beside the DCT and noise.

sample:NAME stands for an embedded photo wherever an image can.
Exit status: 0 done, 1 failed, 2 wrong usage, 130 interrupted.`,
		Example: `  patchdict learn sample:camera
  patchdict serve
  patchdict compare holiday/ -o out/holiday`,
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, args []string) error {
			if workers > 0 {
				runtime.GOMAXPROCS(workers)
			}
			for _, name := range []string{"output", "dict", "init", "reference", "mask"} {
				if flag := cmd.Flag(name); flag != nil && flag.Changed && flag.Value.String() == "" {
					return fmt.Errorf("--%s is empty", name)
				}
			}
			if cmd.RunE != nil && slices.Contains(args, "") {
				return errors.New("an input path is empty")
			}
			return nil
		},
	}
	flags := root.PersistentFlags()
	flags.BoolVar(&t.json, "json", false, "print the result as JSON")
	flags.BoolVarP(&t.quiet, "quiet", "q", false, "hide the progress bar")
	intFlag(flags, &workers, "workers", 0, 1024, "cores to use (default all); the result does not depend on it")
	addGroup(root, "Learn a basis, look at its atoms, and compare images:",
		withPatterns(t, learnCommand(t)), showCommand(t), serveCommand(t), withPatterns(t, compareCommand(t)),
		mapCommand(t))
	addGroup(root, "Use a basis:",
		approxCommand(t), withPatterns(t, denoiseCommand(t)), inpaintCommand(t), encodeCommand(t))
	addGroup(root, "Test and exchange dictionaries:",
		withPatterns(t, evaluateCommand(t)), importCommand(t), exportCommand(t), recoverCommand(t))
	root.AddCommand(samplesCommand(t), storeCommand(t))
	refuseUnknownTopics(root)
	groupFlagsInHelp(root)
	return root
}

// addGroup adds commands that the help lists under one title.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		cmd.Flags().SortFlags = false
	}
	root.AddCommand(commands...)
}

// refuseUnknownTopics makes "help foo" and "completion foo" errors of usage.
// Cobra's own commands answer both with a help page and success.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				topic, rest, err := root.Find(args)
				if err != nil {
					return err
				}
				return cobra.NoArgs(topic, rest)
			}
		case "completion":
			// Cobra checks the arguments only of a command that runs.
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
}

// work returns the RunE of a command whose usage has been checked.
func work(t *terminal, run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		defer t.endProgress()
		if err := run(cmd.Context(), args); err != nil {
			return failure{err}
		}
		return nil
	}
}
