package labs

import (
	"testing"

	"sgdtui/internal/race/config"
	"sgdtui/solvers"
)

func TestHistoriesShareOneBudget(t *testing.T) {
	sgd, _ := solvers.Parse("sgd:step=0.1")
	spec := config.Default()
	spec.Seeds = config.MaxSeeds
	for range config.MaxLanes {
		spec = spec.Added(sgd)
	}
	held := RowsKept(spec) * rowBytes * config.MaxLanes * config.MaxSeeds
	if held > 2*historyBytes || footprint(spec, solvers.Shape{Samples: 1, Dim: 1}) < 3*int64(held) {
		t.Errorf("the largest race may hold %d bytes of rows", held)
	}
}

func TestAnotherSeedCostsItsSolverItsWeightsAndThreeCopiesOfItsRows(t *testing.T) {
	sgd, _ := solvers.Parse("sgd:step=0.1")
	spec, shape := config.Default().Added(sgd), solvers.Shape{Samples: 1, Dim: 100}
	alone := footprint(spec, shape)
	spec.Seeds++
	want := sgd.Footprint(shape) + 800 + int64(3*10_000*rowBytes)
	if got := footprint(spec, shape) - alone; got != want {
		t.Errorf("it costs %d bytes, want %d", got, want)
	}
}
