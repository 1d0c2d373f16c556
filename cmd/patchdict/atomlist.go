package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// atomList is the value of a flag that lists atoms, as in 1-8,12.
type atomList struct {
	text string
	runs []atomRun
}

// atomRun is the atoms from first to last, counted from 1.
type atomRun struct{ first, last int }

func (l *atomList) Set(text string) error {
	l.text = strings.TrimPrefix(l.text+","+text, ",")
	for item := range strings.SplitSeq(text, ",") {
		from, to, isRun := strings.Cut(item, "-")
		if !isRun {
			to = from
		}
		first, firstErr := strconv.Atoi(strings.TrimSpace(from))
		last, lastErr := strconv.Atoi(strings.TrimSpace(to))
		if cmp.Or(firstErr, lastErr) != nil || first < 1 || last < first {
			return errors.New("it must list atoms, counted from 1, as 1-8,12 does")
		}
		l.runs = append(l.runs, atomRun{first, last})
	}
	return nil
}

func (l *atomList) String() string { return l.text }
func (l *atomList) Type() string   { return "list" }

// numbers returns the listed atoms of a dictionary of count, or all if none is listed.
func (l *atomList) numbers(count int) (numbers []int, err error) {
	runs := l.runs
	if runs == nil {
		runs = []atomRun{{1, count}}
	}
	for _, run := range runs {
		if run.last > count {
			return nil, fmt.Errorf("--only names atom %d, and the last is %d", run.last, count)
		}
		for number := run.first; number <= run.last; number++ {
			numbers = append(numbers, number)
		}
	}
	return numbers, nil
}
