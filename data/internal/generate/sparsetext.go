package generate

import (
	"math"
	"math/rand/v2"
	"slices"

	"sgdtui/data/internal/source"

	"gonum.org/v1/gonum/floats"
)

const (
	meanDocumentWords = 60
	zipfOffset        = 10 // word k has frequency about 1/(k + zipfOffset), as if stop words were removed
)

var sparseTextSet = Recipe{
	Name: "sparse-text", Samples: 5000,
	Summary: "documents of Zipf-distributed words as sparse unit rows, two classes",
	Options: []Option{
		{Name: "features", Default: "10000", Summary: "size of the vocabulary",
			lowest: 2, highest: 1e7, whole: true},
		{Name: "copies", Default: "1", Summary: "times that each row is repeated",
			lowest: 1, highest: 1000, whole: true},
	},
	generate: generateDocuments,
}

func generateDocuments(g *generator) (*Set, error) {
	const scoreDeviation = 8
	if err := g.fits(meanDocumentWords); err != nil {
		return nil, err
	}
	vocabulary := int(g.settings["features"])
	weights := g.normals(make([]float64, vocabulary))
	for word := range weights {
		// Common words carry most of the topic, so a few thousand rows are enough to learn it.
		weights[word] /= math.Sqrt(1 + float64(word)/100)
	}
	zipf := rand.NewZipf(g.Rand, 1.01, zipfOffset, uint64(vocabulary-1))
	rows, scores := &source.Sparse{Start: []int{0}}, make([]float64, g.samples)
	var words []int32
	for i := range scores {
		words = words[:0]
		for range meanDocumentWords/2 + g.IntN(meanDocumentWords+1) {
			words = append(words, int32(zipf.Uint64()))
		}
		appendDocument(rows, words)
		index, value := rows.Index[rows.Start[i]:], rows.Value[rows.Start[i]:]
		for k, word := range index {
			scores[i] += weights[word] * value[k]
		}
	}
	floats.AddConst(-floats.Sum(scores)/float64(g.samples), scores)
	gain := scoreDeviation * math.Sqrt(float64(g.samples)) / floats.Norm(scores, 2)
	for i, score := range scores {
		scores[i] = g.logisticLabel(gain * score)
	}
	return &Set{Features: vocabulary, Sparse: rows, Targets: scores, Classes: twoClasses()}, nil
}

// appendDocument adds the counts of the words as a row of norm 1.
func appendDocument(s *source.Sparse, words []int32) {
	slices.Sort(words)
	first := len(s.Value)
	for k, word := range words {
		if k == 0 || word != words[k-1] {
			s.Index, s.Value = append(s.Index, word), append(s.Value, 0)
		}
		s.Value[len(s.Value)-1]++
	}
	floats.Scale(1/floats.Norm(s.Value[first:], 2), s.Value[first:])
	s.Start = append(s.Start, len(s.Value))
}
