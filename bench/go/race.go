package main

import (
	"cmp"
	"fmt"
	"math"
	"time"
)

// The method, these values and their reasons are those of bench/cpp.
const (
	turnSeconds     = 0.002
	longCallSeconds = 0.01
	tolerance       = 1e-11
	standardErrors  = 5
)

// A race is one job, which libtensor and a peer each do from the same slices into result.
type race struct {
	result       []float64
	ours, theirs func()
	// The peer's name, if it is not gonum.
	peer string
	// Generators cannot agree on values, so each must give the moments of a standard normal.
	drawsNormals bool
}

// answer spoils the result first, so that a contender cannot pass on the last one's answer.
func (r race) answer(call func()) []float64 {
	for i := range r.result {
		r.result[i] = math.NaN()
	}
	call()
	return append([]float64(nil), r.result...)
}

func (r race) agrees() bool {
	ours, theirs := r.answer(r.ours), r.answer(r.theirs)
	if r.drawsNormals {
		return looksNormal(ours) && looksNormal(theirs)
	}
	var largest, worst float64
	for i, value := range ours {
		largest, worst = max(largest, math.Abs(value)), max(worst, math.Abs(value-theirs[i]))
	}
	return worst <= tolerance*largest && !math.IsInf(largest, 0)
}

func looksNormal(values []float64) bool {
	count := float64(len(values))
	hasMoment := func(power, expected, variance float64) bool {
		total := 0.0
		for _, x := range values {
			total += math.Pow(x, power)
		}
		return math.Abs(total/count-expected) <= standardErrors*math.Sqrt(variance/count)
	}
	return hasMoment(1, 0, 1) && hasMoment(2, 1, 2) && hasMoment(4, 3, 96)
}

func secondsEach(call func(), repeats int) float64 {
	start := time.Now()
	for range repeats {
		call()
	}
	return time.Since(start).Seconds() / float64(repeats)
}

// printTimes writes what bench/report/results.py reads.
func (r race) printTimes(work, name string, rounds int) {
	best := []float64{secondsEach(r.ours, 1), secondsEach(r.theirs, 1)}
	for range rounds {
		for i, call := range []func(){r.ours, r.theirs} {
			repeats := int(math.Ceil(turnSeconds / best[i]))
			if best[i] < longCallSeconds {
				secondsEach(call, repeats+1)
			}
			best[i] = min(best[i], secondsEach(call, repeats))
		}
	}
	for i, contender := range []string{"libtensor", cmp.Or(r.peer, "gonum")} {
		fmt.Printf("time\t%s\t%s\t%s\t%.4g\n", work, name, contender, best[i])
	}
}
