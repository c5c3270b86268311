package tensor

import (
	"runtime/metrics"
	"sync"
)

// A host is what pacing must know of the process, in bytes.
type host struct {
	limit   int64 // what the process may use
	heap    int64 // Go's live heap
	scanned int64 // what a collection must scan
}

// About what a handle has on Go's heap. Dropped ones must not make room for more of themselves.
const scannedPerClaim = 512

func surveyHost(claims int64) host {
	samples := []metrics.Sample{
		{Name: "/gc/gomemlimit:bytes"}, {Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/total:bytes"},
	}
	metrics.Read(samples)
	bytes := func(i int) int64 { return int64(samples[i].Value.Uint64()) }
	return host{limit: min(bytes(0), systemLimit()), heap: bytes(1), scanned: max(0, bytes(2)-claims*scannedPerClaim)}
}

// systemLimit is the least of the machine's memory and the limits of the container and the process.
var systemLimit = sync.OnceValue(func() int64 { return int64(readSystemLimit()) })
