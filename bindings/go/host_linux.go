package tensor

import (
	"io/fs"
	"math"
	"os"
	"path"
	"strconv"
	"strings"
	"syscall"
	"time"
)

func sleepThread(d time.Duration) {
	span := syscall.NsecToTimespec(int64(d))
	syscall.Nanosleep(&span, nil)
}

func readSystemLimit() uint64 {
	limit := cgroupLimit(os.DirFS("/"))
	var machine syscall.Sysinfo_t
	if syscall.Sysinfo(&machine) == nil {
		limit = min(limit, machine.Totalram*uint64(machine.Unit))
	}
	for _, resource := range []int{syscall.RLIMIT_AS, syscall.RLIMIT_DATA} {
		var allowed syscall.Rlimit
		if syscall.Getrlimit(resource, &allowed) == nil {
			limit = min(limit, allowed.Cur)
		}
	}
	return limit
}

// cgroupLimit returns the least memory limit of the process's control group and those above it.
func cgroupLimit(root fs.FS) uint64 {
	limit := uint64(math.MaxInt64)
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(line, ":")
		file := map[string]string{"": "memory.max", "memory": "memory.limit_in_bytes"}[controllers]
		// A container may see its own group as the root, whatever its name.
		for group = path.Clean("/" + group); file != ""; group = path.Dir(group) {
			text, _ := fs.ReadFile(root, path.Join("sys/fs/cgroup", controllers, group, file))
			if bytes, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64); err == nil {
				limit = min(limit, bytes)
			}
			if group == "/" {
				break
			}
		}
	}
	return limit
}
