package jobs

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// denseRanking returns each related document's number and cosine, best first.
func denseRanking(counts [][]float64, wanted int) []float64 {
	dot := func(a, b []float64) (sum float64) {
		for term := range a {
			holders := 0.0
			for _, document := range counts {
				if document[term] > 0 {
					holders++
				}
			}
			idf := math.Log(float64(1+len(counts))/(1+holders)) + 1
			sum += a[term] * idf * b[term] * idf
		}
		return sum
	}
	var ranking [][]float64
	query := counts[wanted-1]
	for i, document := range counts {
		if product := dot(query, document); product > 0 && i != wanted-1 {
			ranking = append(ranking, []float64{float64(i + 1), product / math.Sqrt(dot(query, query)*dot(document, document))})
		}
	}
	slices.SortStableFunc(ranking, func(a, b []float64) int { return cmp.Compare(b[1], a[1]) })
	return slices.Concat(ranking...)
}

func mtxOf(t *testing.T, kind, lines string) string {
	return fileOf(t, "%%MatrixMarket matrix "+kind+"\n"+lines+"\n")
}

func TestTheSampleRanksAsADenseComputationDoes(t *testing.T) {
	counts := [][]float64{{2, 1, 1, 1, 0, 0, 0}, {1, 0, 1, 0, 1, 0, 0}, {1, 0, 0, 0, 0, 1, 1}, {2, 0, 2, 1, 0, 0, 0}, {1, 0, 0, 0, 1, 1, 0}}
	isNear(t, numbersFrom(t, "tf-idf", samples+"counts.mtx", "1"), denseRanking(counts, 1), 1e-6)
	isNear(t, numbersFrom(t, "tf-idf", samples+"counts.mtx", "5", "2"), denseRanking(counts, 5)[:4], 1e-6)
}

func TestRepeatsStoredZerosEmptyDocumentsAndUnusedTermsRankAsDenseOnesDo(t *testing.T) {
	const documents, terms, entries = 40, 30, 300
	for _, field := range []string{"integer", "real", "pattern"} {
		random, lines := rand.New(rand.NewPCG(1, 2)), fmt.Sprintln(documents, terms, entries)
		counts := slices.Collect(slices.Chunk(make([]float64, documents*terms), terms))
		for range entries {
			document, term, count := 2*random.IntN(documents/2), random.IntN(terms-5), float64(random.IntN(4))
			if field == "pattern" {
				count, lines = 1, lines+fmt.Sprintln(document+1, term+1)
			} else {
				lines += fmt.Sprintln(document+1, term+1, count)
			}
			counts[document][term] += count
		}
		path := mtxOf(t, "coordinate "+field+" general", lines)
		isNear(t, numbersFrom(t, "tf-idf", path, "7", "1000"), denseRanking(counts, 7), 1e-6)
		isNear(t, numbersFrom(t, "tf-idf", path, "7"), denseRanking(counts, 7)[:20], 1e-6)
		refuses(t, "document 2 has no terms", "tf-idf", path, "2")
	}
}

func TestAnArrayFileRanksAndUnrelatedDocumentsAreLeftOut(t *testing.T) {
	path := mtxOf(t, "array real general", "3 2\n0.5\n2\n0\n0\n0\n1")
	isNear(t, numbersFrom(t, "tf-idf", path, "1"), []float64{2, 1}, 0)
	isNear(t, numbersFrom(t, "tf-idf", path, "3"), nil, 0)
}

func TestNeitherTheShapeNorTheScaleOfTheCountsMatters(t *testing.T) {
	path := mtxOf(t, "coordinate real general", "1000000000000 1000000000000 2\n1 999999999999 1e200\n1000000000000 999999999999 1e-200")
	isNear(t, numbersFrom(t, "tf-idf", path, "1"), []float64{1e12, 1}, 0)
}

func TestBadCountsAndDocumentsAreRefused(t *testing.T) {
	refuses(t, "usage", "tf-idf")
	for _, document := range []string{"0", "6", "1.5", "cat"} {
		refuses(t, "from 1 to 5", "tf-idf", samples+"counts.mtx", document)
	}
	refuses(t, "MOST is", "tf-idf", samples+"counts.mtx", "1", "0")
	refuses(t, "missing.mtx", "tf-idf", "missing.mtx", "1")
	refuses(t, "line 3", "tf-idf", mtxOf(t, "coordinate real general", "2 2 1\n0 1 1"), "1")
	refuses(t, "no terms", "tf-idf", mtxOf(t, "coordinate real general", "2 2 0"), "1")
	refuses(t, "complex", "tf-idf", mtxOf(t, "coordinate complex general", "2 2 1\n1 1 1 1"), "1")
	for _, count := range []string{"-1", "nan", "inf", "1e308"} {
		refuses(t, "negative, above 1e280, NaN", "tf-idf", mtxOf(t, "coordinate real general", "2 2 1\n1 1 "+count), "1")
	}
}
