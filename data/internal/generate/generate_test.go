package generate

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

func TestSetsAtTheirSmallestAreFinite(t *testing.T) {
	infinite := func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }
	for _, r := range Recipes {
		spec, samples := r.Name+":", 2
		for k, option := range r.Options {
			spec += fmt.Sprintf("%s%s=%v", ","[:min(k, 1)], option.Name, option.lowest)
		}
		if r.Name == "higham" {
			samples = 0
		}
		for seed := range uint64(20) {
			s, err := r.Make(spec, samples, seed, func(int) []int32 { return []int32{0, 1} })
			if err != nil {
				t.Fatal(err)
			}
			values := s.Dense
			if s.Sparse != nil {
				values = s.Sparse.Value
			}
			if len(values) == 0 || slices.ContainsFunc(slices.Concat(values, s.Targets), infinite) {
				t.Fatalf("%s, seed %d: values %v, targets %v", spec, seed, values, s.Targets)
			}
		}
	}
}
