package tensor

import (
	"testing"
	"time"
)

const mib, gib = 1 << 20, 1 << 30

func TestMarksFollowSurvivorsTheHeapAndTheLimit(t *testing.T) {
	for name, c := range map[string]struct {
		base int64
		host host
		want marks
	}{
		"a small heap":   {0, host{limit: 64 * gib, scanned: mib}, marks{128 * mib, 128 * mib, 192 * mib}},
		"many survivors": {gib, host{limit: 64 * gib}, marks{2 * gib, 2 * gib, 2560 * mib}},
		"a large heap":   {0, host{limit: 64 * gib, scanned: 64 * mib}, marks{128 * mib, 2 * gib, 3 * gib}},
		"a container":    {0, host{limit: 2 * gib, scanned: 64 * mib}, marks{128 * mib, 256 * mib, 384 * mib}},
		"little room":    {gib, host{limit: 2 * gib, heap: 512 * mib}, marks{1280 * mib, 1280 * mib, 1408 * mib}},
		"no room":        {8 * gib, host{limit: gib}, marks{9 * gib, 9 * gib, 9728 * mib}},
	} {
		if got := (&pacer{base: c.base}).marks(c.host); got != c.want {
			t.Errorf("with %s, got %v, want %v", name, got, c.want)
		}
	}
}

func TestACollectionTakesATenthOfTheTimeUntilTheNext(t *testing.T) {
	var p pacer
	end := time.Unix(100, 0)
	if p.collected(0, time.Second, end); p.rested.Sub(end) != 9*time.Second {
		t.Error(p.rested.Sub(end))
	}
}

func TestTheSystemGivesAMemoryLimit(t *testing.T) {
	if limit := systemLimit(); limit < 256*mib || limit > 1<<50 {
		t.Errorf("the limit is %d bytes", limit)
	}
}
