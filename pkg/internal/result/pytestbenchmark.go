package result

import (
	"bufio"
	"encoding/json"
)

type pytestBenchmark struct {
	FullName string `json:"fullname"`
	Stats    struct {
		Data   json.RawMessage `json:"data"`
		Rounds int             `json:"rounds"`
		Q1     float64         `json:"q1"`
		Median *float64        `json:"median"`
		Q3     float64         `json:"q3"`
	} `json:"stats"`
}

func parsePytestBenchmark(r *bufio.Reader, set *benchmarkSet) error {
	return eachJSONItem(r, "benchmarks", func(b pytestBenchmark) error {
		return set.add(b.FullName, second, b.samples()...)
	})
}

// samples returns the rounds. A saved or trimmed report has only their summary,
// whose quartiles give about the same band.
func (b pytestBenchmark) samples() []float64 {
	var rounds []float64
	switch stats := b.Stats; {
	case json.Unmarshal(stats.Data, &rounds) == nil && len(rounds) > 0:
		return rounds
	case stats.Median == nil:
		return nil
	case stats.Rounds < enoughSamples || stats.Q3 == 0:
		return []float64{*stats.Median}
	default:
		return []float64{stats.Q1, *stats.Median, stats.Q3}
	}
}
