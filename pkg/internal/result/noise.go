package result

import "slices"

const (
	// enoughSamples is the fewest that say anything about their own noise.
	enoughSamples = 3
	// assumedNoise widens fewer samples than that, each way.
	assumedNoise = 0.2
	// leastTime, in nanoseconds, stands in for a median of zero.
	leastTime = 1e-3
)

// Thin returns at most so many samples, as evenly spaced quantiles, which keep
// the median and the spread. It does not change samples.
func Thin(samples []float64, most int) []float64 {
	if len(samples) <= most {
		return slices.Clone(samples)
	}
	sorted := slices.Sorted(slices.Values(samples))
	thinned := make([]float64, max(most, 0))
	for i := range thinned {
		thinned[i] = sorted[(2*i+1)*len(sorted)/(2*most)]
	}
	return thinned
}

// CompareSamples returns the change of the median in percent, and whether noise
// cannot explain it: the two sides' bands do not overlap.
//
// A rank test would call any shift significant given enough samples, though
// those of one run share that run's conditions. Bands do not narrow with more
// samples, and survive Thin.
func CompareSamples(baseline, now []float64) (percent float64, beyondNoise bool) {
	if len(baseline) == 0 || len(now) == 0 {
		return 0, false
	}
	oldLow, oldMedian, oldHigh := band(baseline)
	newLow, newMedian, newHigh := band(now)
	return 100 * (newMedian - oldMedian) / max(oldMedian, leastTime), newLow > oldHigh || newHigh < oldLow
}

// band is about the middle half of the samples, and all of five or fewer. Two
// sets of three or more independent samples of one distribution have the second
// band above the first at most one time in twenty.
func band(samples []float64) (low, median, high float64) {
	sorted := slices.Sorted(slices.Values(samples))
	n := len(sorted)
	median = sorted[(n-1)/2]/2 + sorted[n/2]/2
	if n < enoughSamples {
		return sorted[0] * (1 - assumedNoise), median, sorted[n-1] * (1 + assumedNoise)
	}
	outliers := (n - 2) / 4
	return sorted[outliers], median, sorted[n-1-outliers]
}

// Median returns the middle of one or more samples.
func Median(samples []float64) float64 {
	_, median, _ := band(samples)
	return median
}
