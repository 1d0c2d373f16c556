package main

import (
	"regexp"
	"runtime"
	"strings"
)

// shell writes the words of a command line so that one kind of shell hands them on unchanged.
type shell interface {
	path(path string) string
	flag(name, value string) string
}

// localShell returns the shell of this system.
func localShell() shell {
	if runtime.GOOS == "windows" {
		return windowsShell{}
	}
	return posixShell{}
}

// posixShell stands for sh, bash and zsh.
type posixShell struct{}

// plainInPOSIX matches what they take as it is.
var plainInPOSIX = regexp.MustCompile(`^[\w@%+:,./-][\w@%+=:,./-]*$`)

func (posixShell) path(path string) string {
	if plainInPOSIX.MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

func (s posixShell) flag(name, value string) string { return "--" + name + " " + s.path(value) }

// windowsShell stands for both cmd.exe and PowerShell.
type windowsShell struct{}

var (
	// specialInWindows matches a run of characters that one of them does not take as they are.
	specialInWindows = regexp.MustCompile(`[^\pL\pN_+:./\\-]+`)
	// variableInWindows matches what one of them would replace even between double quotes.
	variableInWindows = regexp.MustCompile(`\$|%.*%`)
	// beforeQuote matches the backslashes that a program would take as escaping a quote, and the quote.
	beforeQuote = regexp.MustCompile(`(\\+)"`)
)

func (s windowsShell) path(path string) string {
	// PowerShell joins the pieces of a word only if the first has no quotes.
	if variableInWindows.MatchString(path) && specialInWindows.FindStringIndex(path)[0] == 0 {
		path = `.\` + path
	}
	return s.word(path)
}

func (s windowsShell) flag(name, value string) string {
	if variableInWindows.MatchString(value) {
		return "--" + name + "=" + s.word(value)
	}
	return "--" + name + " " + s.word(value)
}

// word quotes text as a whole, or in pieces so that quotes cut the name of a variable from its sign.
func (windowsShell) word(text string) string {
	quote := func(piece string) string { return `"` + strings.ReplaceAll(piece, `"`, `""`) + `"` }
	if variableInWindows.MatchString(text) {
		text = specialInWindows.ReplaceAllStringFunc(text, quote)
	} else if text == "" || specialInWindows.MatchString(text) {
		text = quote(text)
	}
	return beforeQuote.ReplaceAllString(text, `$1$1"`)
}
