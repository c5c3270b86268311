package tensor

// Settle frees what earlier tests dropped, and forgets their peaks.
func Settle() {
	for collectNow() {
	}
	(*Context)(nil).Trim()
	collector.Lock()
	defer collector.Unlock()
	collector.pacer, collector.claims = pacer{}, 0
	survey(unclosedBytes())
}

// AwaitCollection returns when no forced collection is under way.
func AwaitCollection() {
	if c := collector.current.Load(); c != nil {
		c.finish()
	}
}

var UnclosedBytes = unclosedBytes

const UsesUntilHot, MostHot = usesUntilHot, mostHot

// During runs f in place of a native call, and reports whether that took a hazard.
func During(x, result *Tensor, f func()) (announced bool) {
	numbers := &hazards[result.handle.number()].numbers
	wasFree := numbers.Load() == 0
	on(x.ref(), result.ref()).write(func(int64) int64 {
		announced = wasFree && numbers.Load() != 0
		f()
		return 0
	})
	return announced
}
