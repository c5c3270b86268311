package tensor

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// Go's collector cannot see native memory, so a program that drops large tensors might never run it.
// This file runs it, beside the goroutines that make tensors, when the pacer says so.
//
// It uses no channel or timer, as those would tie a collection to its starter's synctest bubble.

var collector = struct {
	sync.Mutex
	pacer
	host       host
	surveyedAt int64 // the unclosed bytes when host was read
	claims     int64 // how many were open in the last collection
	mostScarce int64
	current    atomic.Pointer[collection] // changes under the lock
}{host: host{limit: 1 << 62}, mostScarce: leastScarce}

const (
	// Well below the usual limit of 1024 open files.
	leastScarce = 256

	// Reading the host takes microseconds, and filling this much takes milliseconds.
	surveyInterval = 16 << 20
)

// A collection first gathers the dropped claims and then frees them all at once. Only so can it tell
// what it freed from what others made and closed meanwhile, which must not count as having survived.
type collection struct {
	level, ceiling int64 // unclosed bytes at the start, and those at which callers wait
	cost           time.Duration

	gathering sync.RWMutex // locked until isGathered
	mutex     sync.Mutex
	garbage   []*claim // under mutex until isGathered

	isGathered  atomic.Bool
	levelBefore int64        // unclosed bytes before any of the garbage was freed
	taken       atomic.Int64 // how much of the garbage has been handed out to be freed
	concluded   sync.Once
}

// pace follows the making of an object. It starts a collection if one is due, and holds back a
// caller that would outrun it.
func pace() {
	collector.Lock()
	level, tooScarce := unclosedBytes(), ledger.scarce.Load() > collector.mostScarce
	c := collector.current.Load()
	if c == nil {
		if max(level-collector.surveyedAt, collector.surveyedAt-level) >= surveyInterval {
			survey(level)
		}
		collector.observe(level)
		m := collector.marks(collector.host)
		if tooScarce || level > m.overdue || level > m.due && !time.Now().Before(collector.rested) {
			c = startCollection(level)
		}
	}
	collector.Unlock()
	if c != nil && (tooScarce || level > c.ceiling || c.isGathered.Load()) {
		c.finish()
	}
}

// collectNow waits for a collection, and reports whether another might free more.
func collectNow() bool {
	collector.Lock()
	c := collector.current.Load()
	startedEarlier := c != nil
	if c == nil {
		c = startCollection(unclosedBytes())
	}
	collector.Unlock()
	c.finish()
	return startedEarlier || len(c.garbage) > 0
}

// survey and startCollection need the collector locked.
func survey(level int64) {
	collector.host, collector.surveyedAt = surveyHost(max(collector.claims, openClaims())), level
}

func startCollection(level int64) *collection {
	c := &collection{level: level, ceiling: collector.marks(collector.host).ceiling}
	c.gathering.Lock()
	collector.current.Store(c)
	go func() {
		c.gather()
		c.finish()
	}()
	return c
}

// discard is the cleanup of a dropped claim.
func discard(dropped *claim) {
	if !collector.current.Load().accept(dropped) {
		dropped.close()
	}
}

func (c *collection) accept(dropped ...*claim) bool {
	if c == nil {
		return false
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.isGathered.Load() {
		return false
	}
	c.garbage = append(c.garbage, dropped...)
	return true
}

// The runtime does not say when its cleanups have run. They are taken to be over once a sentinel's
// has run and a pause has brought no more. The host's own may block them, so the wait is bounded.
const (
	cleanupPause = 250 * time.Microsecond
	mostPauses   = 1000
)

func (c *collection) gather() {
	begun := new(atomic.Bool)
	runtime.AddCleanup(new(*claim), func(begun *atomic.Bool) { begun.Store(true) }, begun)
	start := time.Now()
	runtime.GC()
	c.cost = time.Since(start)

	c.mutex.Lock()
	for range mostPauses {
		hadBegun, count := begun.Load(), len(c.garbage)
		c.mutex.Unlock()
		runtime.Gosched()
		sleepThread(cleanupPause)
		c.mutex.Lock()
		if hadBegun && len(c.garbage) == count {
			break
		}
	}
	c.levelBefore = unclosedBytes()
	c.isGathered.Store(true)
	c.mutex.Unlock()
	c.gathering.Unlock()
}

// finish helps to free the garbage. Nobody waits for another's share, because a deleter that runs
// there may itself make tensors.
func (c *collection) finish() {
	c.gathering.RLock()
	count := int64(len(c.garbage))
	c.gathering.RUnlock()
	for i := c.taken.Add(1) - 1; i < count; i = c.taken.Add(1) - 1 {
		collect(c.garbage[i])
	}
	c.concluded.Do(c.conclude)
}

// collect closes a dropped claim, and tells its scope how much that freed.
func collect(dropped *claim) {
	if dropped.close(); dropped.roster != nil && dropped.charge.isSpent() {
		dropped.roster.collected.Add(dropped.charge.block + handleBytes)
	}
}

// noteClosed follows the closing of a scope.
func noteClosed(r *roster) {
	if r.collected.Load() != 0 {
		collector.Lock()
		defer collector.Unlock()
		collector.leaveRoomFor(r.collected.Swap(0))
	}
}

func (c *collection) conclude() {
	level := unclosedBytes()
	freed := max(0, c.levelBefore-level)
	collector.Lock()
	defer collector.Unlock()
	collector.collected(max(0, c.level-freed), c.cost, time.Now())
	collector.mostScarce = max(leastScarce, 2*ledger.scarce.Load())
	collector.claims = openClaims() + int64(len(c.garbage))
	survey(level)
	collector.current.Store(nil)
}
