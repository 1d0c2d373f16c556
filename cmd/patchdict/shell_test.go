package main

import "testing"

func TestWordsAreQuotedForBothShellsOfWindows(t *testing.T) {
	for path, want := range map[string]string{
		`C:\photos\größe.png`:   `C:\photos\größe.png`,
		`C:\My photos\it's.png`: `"C:\My photos\it's.png"`,
		`R&D(1),^@.png`:         `"R&D(1),^@.png"`,
		`My photos\`:            `"My photos\\"`,
		`50%.png`:               `"50%.png"`,
		`a%PATH%.png`:           `a"%"PATH"%".png`,
		`$HOME x.png`:           `.\\"$"HOME" "x.png`,
		`\\server\c$\a.png`:     `\\server\c"$"\a.png`,
	} {
		if got := (windowsShell{}).path(path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
	for value, want := range map[string]string{
		"": `--f ""`, "1,2": `--f "1,2"`, `a"b`: `--f "a""b"`, "$x": `--f="$"x`,
	} {
		if got := (windowsShell{}).flag("f", value); got != want {
			t.Errorf("%s: got %s, want %s", value, got, want)
		}
	}
}
