package optimum_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"sgdtui/data"
	"sgdtui/internal/theory/optimum"
	"sgdtui/network"
	"sgdtui/solvers"
)

// smooth has features that each follow the one before, as pixels do, and so is badly conditioned.
func smooth(rows, features, classes int) *data.Set {
	random := rand.New(rand.NewPCG(1, 1))
	set := &data.Set{Features: features, Classes: make([]string, classes)}
	for i := range rows {
		x := 0.0
		for range features {
			x += random.NormFloat64()
			set.Dense = append(set.Dense, x)
		}
		set.Targets = append(set.Targets, float64(i%classes))
	}
	return set
}

func TestAHopelessSolveStopsEarly(t *testing.T) {
	p := must(network.New(network.Model{Loss: network.Logistic, L2: 1e-6}, smooth(1500, 500, 20)))
	spent := 0.0
	_, err := optimum.SolveWithin(t.Context(), p, solvers.Penalty{},
		optimum.Budget{Passes: 300, Progress: func(share float64) { spent = share }})
	if !errors.Is(err, optimum.ErrOverBudget) || spent == 0 || spent > 0.3 {
		t.Errorf("got %v after %g of the budget", err, spent)
	}
}

func TestASmallProblemNeedsNoBudgetAndReportsItsProgress(t *testing.T) {
	p := must(network.New(network.Model{Loss: network.Logistic, L2: 0.01}, smooth(100, 5, 3)))
	var shares []float64
	best, err := optimum.SolveWithin(t.Context(), p, solvers.Penalty{},
		optimum.Budget{Passes: 1, Progress: func(share float64) { shares = append(shares, share) }})
	if err != nil || best.Precision > 2e-15 || len(shares) < 3 || !slices.IsSorted(shares) ||
		math.Abs(shares[len(shares)-1]-1) > 0 {
		t.Errorf("got %+v, %v with progress %v", best, err, shares)
	}
}

func TestManyClassesAreRefusedBeforeTheyTakeMemory(t *testing.T) {
	p := must(network.New(network.Model{Loss: network.Logistic, L2: 0.01}, smooth(20_000, 4, 10_000)))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := optimum.Solve(t.Context(), p, solvers.Penalty{})
	runtime.ReadMemStats(&after)
	taken := after.TotalAlloc - before.TotalAlloc
	if err == nil || !strings.Contains(err.Error(), "memory") || taken > 1<<20 {
		t.Errorf("got %v after taking %d bytes", err, taken)
	}
}
