// Tf-idf ranks documents by the cosine between their TF-IDF weights and those of one of them.
// The Matrix Market file holds counts, with a row for each document and a column for each term.
package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"strconv"

	"libtensor/tensor"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 || len(os.Args) > 4 {
		log.Fatal("usage: tf-idf COUNTS.mtx DOCUMENT [MOST]")
	}
	s := tensor.NewScope()
	defer s.Close()
	file := tensor.LoadMtx(s, os.Args[1])
	counts := file.AsType(tensor.Float64).Coalesce()
	valid := counts.Values().GreaterEqual(0).LogicalAnd(counts.Values().LessEqual(1e280)) // so that sums are finite
	if !must(tensor.Item[bool](valid.All())) || file.DType().IsComplex() {
		log.Fatalf("%s holds a count that is negative, above 1e280, NaN or complex", os.Args[1])
	}
	total, most := file.Shape()[0], 10
	wanted := wholeNumber("DOCUMENT", os.Args[2], total)
	if len(os.Args) == 4 {
		most = wholeNumber("MOST", os.Args[3], math.MaxInt)
	}

	// Only the documents and terms that occur get a place, so hashed terms may number billions.
	occurs := counts.Values().Greater(0)
	cells := counts.Indices().MaskSelect(occurs)
	documents, _, rows, _ := cells.Select(1, 0).Add(1).UniqueAll()
	_, _, columns, documentsWithTerm := cells.Select(1, 1).UniqueAll()
	counts = tensor.SparseFromCOO(tensor.Stack(1, rows, columns), counts.Values().MaskSelect(occurs),
		documents.Size(), documentsWithTerm.Size())
	isWanted := documents.Equal(wanted)
	if !must(tensor.Item[bool](isWanted.Any())) {
		log.Fatalf("document %d has no terms", wanted)
	}

	idf := tensor.Evaluate("log((1 + n) / (1 + df)) + 1", tensor.Inputs{"n": total, "df": documentsWithTerm})
	weights := counts.Div(counts.Sum(1).ExpandDims(1)).Mul(idf)
	units := weights.Div(weights.Apply(tensor.OpPow, 2).Sum(1).Sqrt().ExpandDims(1))
	cosines := units.Matmul(units.Matmul(isWanted, tensor.Adjoint))

	related := cosines.Greater(0).LogicalAnd(isWanted.LogicalNot())
	cosines, documents = cosines.MaskSelect(related), documents.MaskSelect(related)
	best, places := cosines.TopK(min(most, cosines.Size()), 0)
	numbers := must(tensor.ToSlice[int](documents.Take(places, 0)))
	for i, cosine := range must(tensor.ToSlice[float64](best)) {
		must(fmt.Printf("%d %.6f\n", numbers[i], cosine))
	}
}

func wholeNumber(name, text string, highest int) int {
	number, err := strconv.Atoi(text)
	if err != nil || number < 1 || number > highest {
		log.Fatalf("%s is %q; it must be a whole number from 1 to %d", name, text, highest)
	}
	return number
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
