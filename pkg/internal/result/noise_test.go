package result

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestCompareSamples(t *testing.T) {
	for _, c := range []struct {
		baseline, now []float64
		percent       float64
		beyond        bool
	}{
		{[]float64{100}, []float64{130}, 30, false},
		{[]float64{100}, []float64{200}, 100, true},
		{[]float64{99, 100, 101}, []float64{114, 115, 116}, 15, true},
		{[]float64{99, 100, 101}, []float64{49, 50, 51}, -50, true},
		{[]float64{70, 100, 140}, []float64{90, 130, 170}, 30, false},
		{[]float64{99, 100, 100, 100, 101, 900}, []float64{20, 119, 120, 120, 120, 121}, 20, true},
		{[]float64{0}, []float64{0}, 0, false},
		{nil, []float64{1}, 0, false},
	} {
		if percent, beyond := CompareSamples(c.baseline, c.now); percent != c.percent || beyond != c.beyond {
			t.Errorf("%v to %v: got %v, %v", c.baseline, c.now, percent, beyond)
		}
	}
}

func TestNoiseAloneIsRarelyASlowdown(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(n int) (samples []float64) {
		for range n {
			samples = append(samples, math.Exp(random.NormFloat64()))
		}
		return samples
	}
	const trials = 4000
	for n := enoughSamples; n <= 20; n++ {
		alarms := 0
		for range trials {
			if percent, beyond := CompareSamples(draw(n), draw(n)); beyond && percent > 0 {
				alarms++
			}
		}
		if alarms > trials*6/100 {
			t.Errorf("%d samples a side: %d alarms in %d", n, alarms, trials)
		}
	}
}

func TestThin(t *testing.T) {
	samples := []float64{9, 8, 7, 6, 5, 4, 3, 2, 1}
	if got := Thin(samples, 3); !slices.Equal(got, []float64{2, 5, 8}) || samples[0] != 9 {
		t.Errorf("got %v from %v", got, samples)
	}
	if got := Thin(samples, 9); !slices.Equal(got, samples) {
		t.Errorf("got %v", got)
	}
}
