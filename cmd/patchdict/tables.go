package main

import (
	"encoding/csv"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// addTableFlags adds the flags that state what a table's values would otherwise decide.
func addTableFlags(flags *pflag.FlagSet, columns *[]string, header **bool) {
	flags.Var(columnList{columns}, "use-columns", "the columns of a table that are data, such as Fz,Cz or 2-9")
	flags.VarPF(statedBool{header}, "header", "", "a table's first row names its columns; with false, no row does").
		NoOptDefVal = "true"
}

// columnList is the value of a flag that is written like a row of a CSV, so that a name may hold a comma.
type columnList struct{ to *[]string }

func (l columnList) Set(text string) error {
	reader := csv.NewReader(strings.NewReader(text))
	reader.LazyQuotes = true
	entries, err := reader.Read()
	if err != nil {
		return errors.New("it must list columns by their names or numbers")
	}
	*l.to = append(*l.to, entries...)
	return nil
}

func (l columnList) String() string {
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll([][]string{*l.to}) // A builder cannot fail.
	return strings.TrimSuffix(text.String(), "\n")
}

func (l columnList) Type() string { return "list" }

// statedBool is the value of a switch that stays nil unless it is given.
type statedBool struct{ to **bool }

func (b statedBool) Set(text string) error {
	value, err := strconv.ParseBool(text)
	if err != nil {
		return errors.New("it must be true or false")
	}
	*b.to = &value
	return nil
}

func (b statedBool) String() string {
	if *b.to == nil {
		return ""
	}
	return strconv.FormatBool(**b.to)
}

func (b statedBool) Type() string { return "bool" }
