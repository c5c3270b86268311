package tensor_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// The page's one whole program is run by the consumer test in ./run.
func TestTheDocsSnippetsAreRunnableExamples(t *testing.T) {
	page, err := os.ReadFile("../../docs/go.md")
	succeeds(t, err)
	examples, err := os.ReadFile("example_test.go")
	succeeds(t, err)
	words := func(text []byte) string { return strings.Join(strings.Fields(string(text)), " ") }
	snippets := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllSubmatch(page, -1)
	for _, snippet := range snippets[1:] {
		if !strings.Contains(words(examples), words(snippet[1])) {
			t.Errorf("no example holds:\n%s", snippet[1])
		}
	}
}
