package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// bounded is the value of a numeric flag that must lie in low..high.
type bounded[Number int | float64] struct {
	// to receives the value.
	to        *Number
	low, high Number
	parse     func(string) (Number, error)
	// kind is the name of the value in the help.
	kind string
}

func (b bounded[Number]) Set(text string) error {
	v, err := b.parse(text)
	if err != nil || !(b.low <= v && v <= b.high) {
		return fmt.Errorf("it must be a number from %v to %v", b.low, b.high)
	}
	*b.to = v
	return nil
}

func (b bounded[Number]) String() string { return fmt.Sprint(*b.to) }
func (b bounded[Number]) Type() string   { return b.kind }

// large bounds a flag that has no natural limit, so that no product overflows.
const large = 1_000_000_000

// intFlag adds a flag whose default is the value that to has now.
func intFlag(flags *pflag.FlagSet, to *int, name string, low, high int, usage string) {
	flags.Var(bounded[int]{to, low, high, strconv.Atoi, "int"}, name, usage)
}

func floatFlag(flags *pflag.FlagSet, to *float64, name string, low, high float64, usage string) {
	parse := func(text string) (float64, error) { return strconv.ParseFloat(text, 64) }
	flags.Var(bounded[float64]{to, low, high, parse, "float"}, name, usage)
}

// choice is the value of a flag that names one of a few options.
type choice[Option comparable] struct {
	// to receives the option that is chosen.
	to      *Option
	options []Option
}

func (c choice[Option]) names() (names []string) {
	for _, option := range c.options {
		names = append(names, fmt.Sprint(option))
	}
	return names
}

func (c choice[Option]) Set(text string) error {
	i := slices.Index(c.names(), text)
	if i < 0 {
		return fmt.Errorf("it must be one of %s", strings.Join(c.names(), ", "))
	}
	*c.to = c.options[i]
	return nil
}

func (c choice[Option]) String() string { return fmt.Sprint(*c.to) }
func (c choice[Option]) Type() string   { return "name" }

// choiceFlag adds a flag whose default is the first option.
func choiceFlag[Option comparable](cmd *cobra.Command, to *Option, name, usage string, options ...Option) {
	*to = options[0]
	optionalChoiceFlag(cmd, to, name, usage, options...)
}

// optionalChoiceFlag adds a flag that leaves to as it is unless it is given.
func optionalChoiceFlag[Option comparable](cmd *cobra.Command, to *Option, name, usage string, options ...Option) {
	c := choice[Option]{to, options}
	cmd.Flags().Var(c, name, usage+": "+strings.Join(c.names(), ", "))
}

// completeChoices lets a shell complete the options of the commands' flags. Cobra then holds those for good.
func completeChoices(root *cobra.Command) {
	for _, cmd := range root.Commands() {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if c, ok := flag.Value.(interface{ names() []string }); ok {
				completions := cobra.FixedCompletions(c.names(), cobra.ShellCompDirectiveNoFileComp)
				cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag.Name, completions))
			}
		})
	}
}

// commandLine returns a shell command that gives the same result. It leaves
// out the flags named in foreign, which that command does not have.
func commandLine(command string, inputs []string, flags *pflag.FlagSet, foreign ...string) string {
	omitted := append(foreign, "output", "json", "quiet", "workers")
	words := []string{"patchdict", command}
	for _, input := range inputs {
		if strings.HasPrefix(input, "-") {
			input = "./" + input
		}
		words = append(words, localShell().path(input))
	}
	flags.Visit(func(flag *pflag.Flag) {
		switch value := flag.Value.String(); {
		case slices.Contains(omitted, flag.Name):
		case value == "false" && flag.DefValue != "false":
			words = append(words, "--"+flag.Name+"=false")
		case value == "false":
		case value == "true":
			words = append(words, "--"+flag.Name)
		default:
			words = append(words, localShell().flag(flag.Name, value))
		}
	})
	return strings.Join(words, " ")
}
