package tensor

import (
	"math"
	"testing"
	"testing/fstest"
)

func TestTheLeastLimitOfAnyEnclosingControlGroupCounts(t *testing.T) {
	for want, files := range map[uint64]map[string]string{
		math.MaxInt64: {},
		100:           {"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "100\n"},
		200: {
			"proc/self/cgroup":             "0::/a/b\n",
			"sys/fs/cgroup/a/b/memory.max": "max\n",
			"sys/fs/cgroup/a/memory.max":   "200\n",
			"sys/fs/cgroup/c/memory.max":   "1\n",
		},
		300: {
			"proc/self/cgroup":                           "5:cpu:/c\n4:memory:/docker/1f\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "300\n",
		},
	} {
		root := fstest.MapFS{}
		for name, text := range files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := cgroupLimit(root); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}
