package main

import (
	"fmt"
	"time"
)

const rowLayout = "%-54s %-9s %-28s %8s %8s  %s\n"

func (l *lab) printHeading() {
	if l.err == nil {
		fmt.Printf("\n"+rowLayout, "MEASURE", "READER", "FIGURES", "RESULT", "AT MOST", "")
	}
}

func (l *lab) row(name, reader, figures, result, target string, met bool) {
	verdict := "met"
	switch {
	case l.err != nil:
		return
	case target == "":
		verdict = ""
	case met:
		l.met++
	default:
		verdict = "NOT MET"
		l.missed++
	}
	fmt.Printf(rowLayout, name, reader, figures, result, target, verdict)
}

// noTarget marks a ratio that is shown only for information.
const noTarget = 0

func (l *lab) ratio(name, reader string, ours, theirs time.Duration, most float64) {
	ratio, target := float64(ours)/float64(theirs), ""
	if most != noTarget {
		target = spellRatio(most)
	}
	l.row(name, reader, spellTime(ours)+" / "+spellTime(theirs), spellRatio(ratio), target, ratio <= most)
}

func (l *lab) memory(name, reader string, s sample, mostMiB int64) {
	l.row(name, reader, "", spellBytes(s.peak), spellBytes(mostMiB<<20), s.peak <= mostMiB<<20)
}

func spellRatio(ratio float64) string {
	if 0 < ratio && ratio < 0.25 {
		return fmt.Sprintf("1/%.3g", 1/ratio)
	}
	return fmt.Sprintf("%.3gx", ratio)
}

func spellTime(d time.Duration) string {
	switch {
	case d >= time.Second:
		return fmt.Sprintf("%.2f s", d.Seconds())
	case d.Abs() >= 100*time.Microsecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1e3)
	}
	return fmt.Sprintf("%.2f us", d.Seconds()*1e6)
}

func spellBytes(n int64) string { return fmt.Sprintf("%.0f MiB", float64(n)/(1<<20)) }
