package race

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func specOf(source string, methods ...string) config.Spec {
	spec := config.Default()
	spec.Source = source
	for _, method := range methods {
		spec = spec.Added(must(solvers.Parse(method)))
	}
	return spec
}

func begin(t *testing.T, spec config.Spec) *Race {
	t.Helper()
	r := New(labs.Hooks{})
	t.Cleanup(r.Close)
	check(t, r.Replay(t.Context(), spec))
	return r
}

// sameNumbers compares all but the lane and the seconds, bit for bit.
func sameNumbers(a, b metrics.Record) bool {
	a.Row[metrics.Seconds], b.Row[metrics.Seconds] = 0, 0
	return a.Seed == b.Seed && a.Method == b.Method && a.Event == b.Event &&
		slices.EqualFunc(a.Row[:], b.Row[:],
			func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) })
}

func recordsOf(t *testing.T, r *Race, lane int) []metrics.Record {
	return slices.DeleteFunc(must(r.Records(t.Context())),
		func(record metrics.Record) bool { return record.Lane != lane })
}

func TestForkRewindAndReplayGiveTheSameRows(t *testing.T) {
	for _, source := range []string{"demo", "sparse-text"} {
		ctx, spec := t.Context(), specOf(source, "saga")
		spec.Seeds, spec.Samples = 2, 200
		r := begin(t, spec)
		check(t, r.Advance(ctx, 130, ByIteration))
		check(t, r.Become(ctx, r.Spec().Edited(1, must(solvers.Parse("svrg:option=c,batch=3")))))
		check(t, r.Advance(ctx, 70, ByIteration))
		check(t, r.Become(ctx, r.Spec().Forked(1)))
		check(t, r.Advance(ctx, 200, ByIteration))
		want := recordsOf(t, r, 1)
		if !slices.EqualFunc(recordsOf(t, r, 2), want, sameNumbers) {
			t.Errorf("%s: the fork parts from its parent", source)
		}

		check(t, r.Become(ctx, r.Spec().Rewound(1, 150)))
		for range 25 {
			check(t, r.Advance(ctx, 10, ByIteration))
			must(r.Frame(ctx, true))
		}
		if !slices.EqualFunc(recordsOf(t, r, 1), want, sameNumbers) {
			t.Errorf("%s: running on after a rewind gives other rows", source)
		}

		var replayed []metrics.Record
		check(t, begin(t, r.Spec().Removed(2)).Stream(ctx, func(records []metrics.Record) error {
			replayed = append(replayed, records...)
			return nil
		}))
		if !slices.EqualFunc(replayed, want, sameNumbers) {
			t.Errorf("%s: a replay gives other rows", source)
		}
	}
}

func TestMemoryStaysFlatWhenEveryIterationIsRecorded(t *testing.T) {
	spec := specOf("quadratics", "sgd:batch=1")
	spec.RecordEvery = 1
	r := begin(t, spec)
	heapAfter := func(ticks int64) float64 {
		check(t, r.Advance(t.Context(), ticks, ByIteration))
		runtime.GC()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		return float64(memory.HeapAlloc)
	}
	early, late := heapAfter(20_000), heapAfter(400_000) // unthinned, these would take 60 MB
	if rows := len(recordsOf(t, r, 1)); late-early > 8e6 || rows > metrics.MaxRows {
		t.Errorf("the heap grew from %g to %g bytes, with %d rows", early, late, rows)
	}
}

func TestAnInterruptedStreamEndsEachRunWhereItStopped(t *testing.T) {
	spec := specOf("demo", "sgd", "saga")
	spec.Iters = new(int64(1e12))
	r := begin(t, spec)
	ctx, cancel := context.WithCancel(t.Context())
	last := map[int]float64{}
	err := r.Stream(ctx, func(records []metrics.Record) error {
		for _, record := range records {
			last[record.Lane] = record.Row[metrics.Iteration]
		}
		cancel()
		return nil
	})
	for _, lane := range r.Spec().Lanes {
		if !errors.Is(err, context.Canceled) || last[lane.Number] != float64(*lane.Reached) {
			t.Errorf("lane %d stopped at %d, and its rows at %g: %v",
				lane.Number, *lane.Reached, last[lane.Number], err)
		}
	}
}

func TestASavedRaceMovesWithItsFolderAndNoticesChangedData(t *testing.T) {
	t.Chdir(t.TempDir())
	const table = "x,y\n1,a\n2,a\n3,b\n4,b\n5,a\n6,b\n"
	check(t, os.MkdirAll("here/data", 0o777))
	check(t, os.WriteFile("here/data/t.csv", []byte(table), 0o666))
	saved := begin(t, specOf(must(filepath.Abs("here/data/t.csv")), "sgd")).Spec()
	check(t, os.WriteFile("here/race.toml", must(saved.Marshal("here")), 0o666))
	check(t, os.Rename("here", "there"))
	moved := must(config.ReadFile("there/race.toml"))
	if got := begin(t, moved).Spec(); got.Checksum != saved.Checksum || got.Checksum == "" {
		t.Errorf("the checksum is %q, want %q", got.Checksum, saved.Checksum)
	}
	check(t, os.WriteFile("there/data/t.csv", []byte(table+"7,a\n"), 0o666))
	if err := New(labs.Hooks{}).Replay(t.Context(), moved); err == nil {
		t.Error("changed data goes unnoticed")
	}
}

func TestAFrameLendsACopyOfALanesSolver(t *testing.T) {
	r := begin(t, specOf("demo", "saga:step=0.1"))
	frame, copied := must(r.Frame(t.Context(), true)), make(chan *solvers.Solver)
	go func() { copied <- frame.Solver(1) }()
	check(t, r.Advance(t.Context(), 50, ByIteration))
	solver := <-copied
	check(t, solver.Run(t.Context(), solvers.Iterations(60)))
	check(t, r.Advance(t.Context(), 10, ByIteration))
	if lane := must(r.Frame(t.Context(), true)).Lanes[0]; !slices.Equal(solver.Weights(nil), lane.Runs[0].Weights) ||
		frame.Solver(2) != nil {
		t.Errorf("the copy parts from its lane, which stands at %d", lane.Iteration())
	}
}
