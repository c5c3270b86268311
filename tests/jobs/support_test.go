// Package jobs runs the Go jobs in the folder $JOBS as a user would. It does not use the library, so
// its answers are independent of it.
package jobs

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

const samples = "../../examples/data/"

func command(t *testing.T, job string, arguments ...string) *exec.Cmd {
	if os.Getenv("JOBS") == "" {
		t.Fatal("run these tests with bindings/go/run test")
	}
	return exec.Command(filepath.Join(os.Getenv("JOBS"), job), arguments...)
}

// numbersFrom returns all that a job prints.
func numbersFrom(t *testing.T, job string, arguments ...string) (numbers []float64) {
	t.Helper()
	output, err := command(t, job, arguments...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for word := range strings.FieldsSeq(string(output)) {
		number, err := strconv.ParseFloat(word, 64)
		if err != nil {
			t.Fatal(err)
		}
		numbers = append(numbers, number)
	}
	return numbers
}

func refuses(t *testing.T, cause, job string, arguments ...string) {
	t.Helper()
	run := command(t, job, arguments...)
	output, _ := run.CombinedOutput()
	if text := string(output); run.ProcessState.ExitCode() != 1 || !strings.Contains(text, cause) || strings.Count(text, "\n") != 1 {
		t.Errorf("got %v and %q, want status 1 and one line with %q", run.ProcessState, text, cause)
	}
}

func TestLostOutputIsAnError(t *testing.T) {
	full := must(os.OpenFile("/dev/full", os.O_WRONLY, 0))
	for job, arguments := range map[string][]string{
		"hp-trend": {samples + "series.npy", "1600"}, "tf-idf": {samples + "counts.mtx", "1"},
	} {
		run, complaint := command(t, job, arguments...), &strings.Builder{}
		run.Stdout, run.Stderr = full, complaint
		if run.Run() == nil || !strings.Contains(complaint.String(), "no space") {
			t.Errorf("%s ended with %v and %q", job, run.ProcessState, complaint)
		}
	}
}

func isNear(t *testing.T, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %v, want %v", got, want)
	}
	for i := range got {
		if difference := got[i] - want[i]; !(-tolerance <= difference && difference <= tolerance) {
			t.Fatalf("number %d is %v, want %v", i, got[i], want[i])
		}
	}
}

func fileOf(t *testing.T, contents string) string {
	path := filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
