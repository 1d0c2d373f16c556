package main

import (
	"strings"
	"testing"
)

func TestHelpGivesAFlagOneDefault(t *testing.T) {
	t.Parallel()
	for _, cmd := range newRoot(&terminal{}).Commands() {
		for line := range strings.Lines(groupedFlags(cmd)) {
			if strings.Count(line, "(default") > 1 || strings.Contains(line, "(default [])") {
				t.Errorf("%s --help has the line %q", cmd.Name(), line)
			}
		}
	}
}
