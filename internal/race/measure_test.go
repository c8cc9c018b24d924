package race

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
)

func streamed(t *testing.T, spec config.Spec) (all []metrics.Record) {
	t.Helper()
	check(t, begin(t, spec).Stream(t.Context(), func(records []metrics.Record) error {
		all = append(all, records...)
		return nil
	}))
	return all
}

func TestDivergenceIsAVerdictOnTheRowAlone(t *testing.T) {
	spec := specOf("least-squares", "gd:step=2.1")
	spec.Samples, spec.Iters, spec.RecordEvery = 200, new(int64(300)), 1
	spec.Lanes[0].Edits = []config.Edit{{Iteration: 150, Change: "step=1"}}
	every := streamed(t, spec)
	for _, r := range every {
		grown := r.Row[metrics.Objective] > 1e6*every[0].Row[metrics.Objective]
		if grown != (r.Row[metrics.Diverged] == 1) || grown != strings.HasSuffix(r.Event, "diverged") {
			t.Fatalf("at %g the objective is %g, and the event %q",
				r.Row[metrics.Iteration], r.Row[metrics.Objective], r.Event)
		}
	}
	if every[150].Event != "step=1; diverged" || every[300].Event != "" {
		t.Errorf("the lane should blow up and come back, but has the events %q and %q",
			every[150].Event, every[300].Event)
	}
	spec.RecordEvery = 70
	for _, r := range streamed(t, spec) {
		if !sameNumbers(r, every[int(r.Row[metrics.Iteration])]) {
			t.Errorf("row %g depends on what is recorded", r.Row[metrics.Iteration])
		}
	}

	r := begin(t, spec)
	check(t, r.Advance(t.Context(), 149, ByIteration))
	solver := must(solvers.New(t.Context(), must(r.Lab().Setup(spec.Lanes[0], spec.Seed)), spec.Lanes[0].Method))
	check(t, solver.Run(t.Context(), solvers.Iterations(149)))
	if must(r.Frame(t.Context(), true)).Lanes[0].Diverged != 1 ||
		must(r.Lab().Measure(t.Context(), solver))[metrics.Diverged] != 1 {
		t.Error("a frame or a single measurement lacks the verdict")
	}
}

func TestAStartNearZeroOrFarAwayIsNoDivergence(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("line.csv", []byte("x,y\n1,1.5\n2,3\n3,4.5\n4,6\n"), 0o666))
	for start, step := range map[string]string{"1.500000000001": "0.27", "1e9": "0.01"} {
		check(t, os.WriteFile("w.csv", []byte("layer,unit,input,value\n1,1,1,"+start+"\n"), 0o666))
		spec := specOf("line.csv", "gd:step="+step)
		spec.Task, spec.Scale, spec.Validation, spec.NoBias, spec.L2 = "regress", "none", new(0.0), new(true), new(0.0)
		spec.WeightsIn, spec.Iters = "w.csv", new(int64(600))
		rows := streamed(t, spec)
		if growth := rows[len(rows)-1].Row[metrics.Objective] / rows[0].Row[metrics.Objective]; growth > 1e-6 &&
			growth < 1e9 {
			t.Fatalf("from %s the objective changes only %g times", start, growth)
		}
		if at := slices.IndexFunc(rows, func(r metrics.Record) bool { return r.Row[metrics.Diverged] == 1 }); at >= 0 {
			t.Errorf("from %s, an objective of %g counts as diverged", start, rows[at].Row[metrics.Objective])
		}
	}
}

func TestRecordEpochsGivesEachLaneARowAtEachMultiple(t *testing.T) {
	spec := specOf("logistic", "sgd:batch=8", "svrg:batch=7", "coordinate", "gd")
	spec.Samples, spec.Epochs, spec.RecordEvery = 200, 6, 1
	every := streamed(t, spec)
	spec.RecordEvery, spec.RecordEpochs = 0, 0.7
	passed := map[int]float64{}
	want := slices.DeleteFunc(every, func(r metrics.Record) bool {
		multiples, before := math.Floor(r.Row[metrics.Epochs]/0.7+1e-9)+1, passed[r.Lane]
		passed[r.Lane] = multiples
		return multiples == before && r.Row[metrics.Epochs] < 6-1e-9
	})
	if got := streamed(t, spec); !slices.EqualFunc(got, want, sameNumbers) || len(got) < 30 {
		t.Errorf("%d rows, want %d", len(got), len(want))
	}
}

func TestMeasuringKeepsToItsShareAndLeavesACurve(t *testing.T) {
	for _, cost := range []float64{1e4, 1e6, 1e7, 3e8} {
		const epochs, iterationsPerEpoch = 100, 500
		rows := 0.0
		for done := int64(0); done < epochs*iterationsPerEpoch; rows++ {
			done += recordingGap(done, cost, cost/iterationsPerEpoch)
		}
		if allowed := 2*freeMeasuring/cost + measuringShare*epochs + 12; rows > allowed || rows < 30 {
			t.Errorf("at a cost of %g there are %g rows, want 30 to %g", cost, rows, allowed)
		}
	}
}

func TestManyValidationRowsAreSampledAndTheGapStays(t *testing.T) {
	spec := specOf("logistic:features=2", "sgd")
	spec.Samples, spec.Validation, spec.Iters = 20000, new(0.99), new(int64(5))
	rows := streamed(t, spec)
	for i, r := range rows {
		if between := i > 0 && i < len(rows)-1; (r.Row[metrics.Estimated] == 1) != between ||
			number.IsAbsent(r.Row[metrics.Gap]) {
			t.Errorf("row %d has estimated %g and gap %g", i, r.Row[metrics.Estimated], r.Row[metrics.Gap])
		}
	}
}

func TestDearRowsThinOutAsARunGoesOn(t *testing.T) {
	const cost, iterationCost = 7e9, 5e8 // a row costs 14 iterations
	rows := 0.0
	for done := int64(0); done < 20000; rows++ {
		done += recordingGap(done, cost, iterationCost)
	}
	if share := rows * cost / (20000 * iterationCost); share > 0.05 || rows < 40 {
		t.Errorf("%g rows take %.2g of the time of the training", rows, share)
	}
}

func TestAnEstimatedStartDoesNotDecideWhetherARunEndedAboveIt(t *testing.T) {
	spec := specOf("moons", "sgd:step=1e-9,batch=4000")
	spec.Samples, spec.Hidden, spec.Iters = 5200, "200,200", new(int64(1))
	wouldMislead := false
	for spec.Seed = 1; spec.Seed <= 3; spec.Seed++ {
		rows := streamed(t, spec)
		first, last := rows[0].Row, rows[1].Row
		if first[metrics.Estimated] != 1 || last[metrics.Estimated] != 0 || last[metrics.AboveStart] != 0 {
			t.Errorf("on seed %d the rows are %v and %v", spec.Seed, first, last)
		}
		wouldMislead = wouldMislead || last[metrics.Objective] > first[metrics.Objective]
	}
	if !wouldMislead {
		t.Error("no estimate was below the true start")
	}
}

func TestAConvergedLaneRestsUntilItIsEdited(t *testing.T) {
	spec := specOf("logistic", "saga", "sgd")
	spec.Samples, spec.L2, spec.Seeds = 50, new(0.1), 3
	r := begin(t, spec)
	check(t, r.Settle(t.Context()))
	r.StopConverged(true)
	advance := func() []LaneFrame {
		check(t, r.Advance(t.Context(), 3000, ByIteration))
		return must(r.Frame(t.Context(), true)).Lanes
	}
	first := advance()
	if saga, sgd := first[0], first[1]; !saga.Converged || !saga.Done || saga.Iteration() > 1000 ||
		saga.High.Now[metrics.Gap] > 1e-13 || sgd.Converged || sgd.Iteration() != 3000 {
		t.Fatalf("saga stands at %d with gap %g, and sgd at %d",
			saga.Iteration(), saga.High.Now[metrics.Gap], sgd.Iteration())
	}
	if stood := advance()[0].Iteration(); stood != first[0].Iteration() {
		t.Errorf("it moves on to %d", stood)
	}
	check(t, r.Become(t.Context(), r.Spec().Edited(1, must(solvers.Parse("sgd")))))
	if edited := advance()[0]; edited.Converged || edited.Iteration() != first[0].Iteration()+3000 {
		t.Errorf("after an edit it stands at %d", edited.Iteration())
	}
}

func TestEqualWorkIsPacedByTheLanesStillRunning(t *testing.T) {
	spec := specOf("logistic", "sgd", "gd")
	spec.Iters = new(int64(20))
	r := begin(t, spec)
	for range 40 {
		check(t, r.Advance(t.Context(), 1, ByWork))
	}
	if !r.Done() {
		t.Errorf("gd stands at %d", r.Spec().Lanes[1].Iteration())
	}
}

func TestARunThinsItsRowsToFitTheLeastRoom(t *testing.T) {
	const leastRows = 128
	r := &run{mostRows: leastRows}
	for i := range 5000 {
		r.now[metrics.Iteration], r.now[metrics.Objective] = float64(i), math.Sin(float64(i))
		r.record()
		if r.history.Len() >= leastRows || r.history[metrics.Iteration][0] != 0 {
			t.Fatalf("after %d rows it holds %d", i, r.history.Len())
		}
	}
}

// Allocations stand in for time, which a test cannot measure.
func TestAReplayGrowsOnlyAsFastAsItsEdits(t *testing.T) {
	cost := func(edits int64) float64 {
		spec := specOf("quadratics", "sgd:step=0.1")
		for i := range edits {
			spec.Lanes[0].Edits = append(spec.Lanes[0].Edits, config.Edit{
				Iteration: i, Change: fmt.Sprint("step=0.0", 1+i%9),
			})
		}
		spec.Samples, spec.Lanes[0].Reached = 10, &edits
		return testing.AllocsPerRun(1, func() {
			streamed(t, spec)
			r := New(labs.Hooks{})
			defer r.Close()
			check(t, r.Become(t.Context(), spec))
		})
	}
	if few, many := cost(100), cost(1600); many > 16*few {
		t.Errorf("16 times the edits take %.1f times the allocations", many/few)
	}
}

func TestARareLargeTargetIsNoDivergence(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("claims.csv", []byte("x,y\n1,1e9\n"+strings.Repeat("1,0\n2,0\n", 3000)), 0o666))
	spec := specOf("claims.csv", "sgd:step=0.1")
	spec.Task, spec.Scale, spec.Validation, spec.Iters = "regress", "none", new(0.0), new(int64(0))
	if start := streamed(t, spec)[0]; start.Event != "" || start.Row[metrics.Objective] < 1e13 {
		t.Errorf("the start is %v", start)
	}
}
