package git

import (
	"slices"
	"strings"
)

// Hunk replaces OldLines lines from OldStart with NewLines lines from NewStart.
// Lines count from 1. A side with no lines starts at the line that follows the
// gap, which is one more than a unified diff prints.
type Hunk struct{ OldStart, OldLines, NewStart, NewLines int }

// SplitLines returns the lines of data without their LF or CRLF.
func SplitLines(data []byte) []string {
	var lines []string
	for line := range strings.Lines(string(data)) {
		lines = append(lines, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
	}
	return lines
}

// DiffLines returns the hunks, without context, that turn before into after.
// They are the fewest lines possible unless finding those would be slow.
func DiffLines(before, after []string) []Hunk {
	a, b := sharedLines(before, after)
	var hunks []Hunk
	x, y := 0, 0
	keep := func(i, j int) {
		if i > x || j > y {
			hunks = append(hunks, Hunk{x + 1, i - x, y + 1, j - y})
		}
		x, y = i+1, j+1
	}
	// A round costs about reach steps for each line that it passes.
	reach := min(max(1<<27/(len(a)+len(b)+1), 32), 2048)
	for len(a) > 0 && len(b) > 0 {
		runs, i, j := commonRuns(a, b, reach)
		for _, run := range runs {
			for n := range run.length {
				keep(a[run.x+n].index, b[run.y+n].index)
			}
		}
		a, b = a[i:], b[j:]
	}
	keep(len(before), len(after))
	return hunks
}

// line is a line's position, and a number that equal lines share.
type line struct{ index, text int }

// sharedLines drops the lines that only one side has. They cannot match, and
// without them most real edits leave almost nothing to search.
func sharedLines(before, after []string) (a, b []line) {
	numbers := make(map[string]int, len(before))
	for i, text := range before {
		numbers[text] = i
	}
	shared := make([]bool, len(before))
	for j, text := range after {
		if n, ok := numbers[text]; ok {
			b, shared[n] = append(b, line{j, n}), true
		}
	}
	for i, text := range before {
		if n := numbers[text]; shared[n] {
			a = append(a, line{i, n})
		}
	}
	return a, b
}

type commonRun struct{ x, y, length int }

// commonRuns is Myers's greedy search, cut off after reach edits. It returns the
// runs of equal lines on the path that got furthest, and where that path ends.
func commonRuns(a, b []line, reach int) (runs []commonRun, x, y int) {
	// rows[d][i] is how far into a the best path of d edits, i of them
	// deletions, gets; or -1 if there is no such path.
	var rows [][]int32
	enter := func(d, i int) (x, from int) {
		if d == 0 {
			return 0, 0
		}
		x = -1
		if i < d && int(rows[d-1][i])-(2*i-d) <= len(b) {
			x, from = int(rows[d-1][i]), i
		}
		if i > 0 {
			if left := int(rows[d-1][i-1]); left >= 0 && left < len(a) && left >= x {
				x, from = left+1, i-1
			}
		}
		return x, from
	}
	best := 0
	for d := 0; d <= reach && x+y < len(a)+len(b); d++ {
		row := make([]int32, d+1)
		x, y = -1, -1
		for i := range row {
			p, _ := enter(d, i)
			if p >= 0 {
				q := p - (2*i - d)
				for p < len(a) && q < len(b) && a[p].text == b[q].text {
					p, q = p+1, q+1
				}
				if p+q > x+y {
					best, x, y = i, p, q
				}
			}
			row[i] = int32(p)
		}
		rows = append(rows, row)
	}
	for d := len(rows) - 1; d >= 0; d-- {
		start, from := enter(d, best)
		runs = append(runs, commonRun{start, start - (2*best - d), int(rows[d][best]) - start})
		best = from
	}
	slices.Reverse(runs)
	return runs, x, y
}
