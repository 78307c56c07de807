package result

import "bufio"

// second is the unit of the JSON formats, in nanoseconds.
const second = 1e9

type hyperfineResult struct {
	Command string    `json:"command"`
	Times   []float64 `json:"times"`
	Median  *float64  `json:"median"`
	Mean    *float64  `json:"mean"`
}

func parseHyperfine(r *bufio.Reader, set *benchmarkSet) error {
	return eachJSONItem(r, "results", func(result hyperfineResult) error {
		for _, summary := range []*float64{result.Median, result.Mean} {
			if len(result.Times) == 0 && summary != nil {
				result.Times = []float64{*summary}
			}
		}
		return set.add(result.Command, second, result.Times...)
	})
}
