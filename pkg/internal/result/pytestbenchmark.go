package result

import "bufio"

type pytestBenchmark struct {
	FullName string `json:"fullname"`
	Stats    struct {
		Data   []float64 `json:"data"`
		Rounds int       `json:"rounds"`
		Q1     float64   `json:"q1"`
		Median *float64  `json:"median"`
		Q3     float64   `json:"q3"`
	} `json:"stats"`
}

func parsePytestBenchmark(r *bufio.Reader, set *benchmarkSet) error {
	return eachJSONItem(r, "benchmarks", func(b pytestBenchmark) error {
		samples := b.Stats.Data
		// A saved run has no rounds, only their summary. The quartiles give the same band.
		if len(samples) == 0 && b.Stats.Median != nil {
			if samples = []float64{*b.Stats.Median}; b.Stats.Rounds >= enoughSamples && b.Stats.Q3 > 0 {
				samples = []float64{b.Stats.Q1, *b.Stats.Median, b.Stats.Q3}
			}
		}
		return set.add(b.FullName, second, samples...)
	})
}
