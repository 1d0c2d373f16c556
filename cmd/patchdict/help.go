package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// flagGroup is a heading of the help, with the names of its flags.
type flagGroup struct{ title, names string }

// flagGroups follow a command's common flags, which are those that no group names, and those
// that are required.
var flagGroups = []flagGroup{
	{"Cutting blocks", "size stride offset max-patches center keep-outliers"},
	{"Reading files", "matrix use-columns header keep-offsets frames channels range"},
	{"Solving", "init refine prune solver starts iterations mu seed"},
}

// groupFlagsInHelp makes the help of root and its commands list their flags by group.
func groupFlagsInHelp(root *cobra.Command) {
	cobra.AddTemplateFunc("groupedFlags", groupedFlags)
	lists := regexp.MustCompile(`(?s)\{\{if .HasAvailableLocalFlags\}\}.*InheritedFlags.FlagUsages.*?\{\{end\}\}`)
	root.SetUsageTemplate(lists.ReplaceAllLiteralString(root.UsageTemplate(), "{{groupedFlags .}}"))
}

func groupedFlags(cmd *cobra.Command) (help string) {
	const common, global = "Flags", "Flags of every command"
	titleOf := func(flag *pflag.Flag) string {
		i := slices.IndexFunc(flagGroups, func(g flagGroup) bool {
			return slices.Contains(strings.Fields(g.names), flag.Name)
		})
		switch {
		case flag.Name == "help" || cmd.Root().PersistentFlags().Lookup(flag.Name) != nil:
			return global
		case i < 0 || flag.Annotations[cobra.BashCompOneRequiredFlag] != nil:
			return common
		}
		return flagGroups[i].title
	}
	for _, group := range slices.Concat([]flagGroup{{title: common}}, flagGroups, []flagGroup{{title: global}}) {
		flags := &pflag.FlagSet{}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if titleOf(flag) == group.title {
				flags.AddFlag(flag)
			}
		})
		if flags.HasFlags() {
			help += "\n\n" + group.title + ":\n" + strings.TrimRight(withoutSwitchValues(flags), "\n")
		}
	}
	return help
}

// withoutSwitchValues returns the lines of the flags, without the values that pflag shows for a switch.
func withoutSwitchValues(flags *pflag.FlagSet) string {
	shown := &pflag.FlagSet{}
	flags.VisitAll(func(flag *pflag.Flag) {
		copied := *flag
		copied.Value = struct{ pflag.Value }{flag.Value} // This hides the method by which pflag knows a switch.
		// It also hides that a flag is a list, so pflag would print an empty list as a default.
		if copied.DefValue == "[]" {
			copied.DefValue = ""
		}
		shown.AddFlag(&copied)
	})
	return shown.FlagUsages()
}
