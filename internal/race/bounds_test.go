package race_test

import (
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/metrics"
)

// means is a lane's rows, averaged over its seeds.
type means []struct {
	measured, bound float64
	samples         []float64 // what each seed measured
	of              string
}

// run races the settings, given as a saved race's text, and records every iteration.
func run(t *testing.T, settings string) means {
	t.Helper()
	spec := config.Default()
	if err := config.DecodeTOML(strings.NewReader("record-every = 1\n"+settings), &spec); err != nil {
		t.Fatal(err)
	}
	r := race.New(labs.Hooks{})
	defer r.Close()
	if err := r.Replay(t.Context(), spec); err != nil {
		t.Fatal(err)
	}
	bounds, err := r.Lab().Bounds(t.Context(), r.Spec())
	if err != nil {
		t.Fatal(err)
	}
	rows, squares, seeds := make(means, *spec.Iters+1), map[int64]float64{}, float64(spec.Seeds)
	err = r.Stream(t.Context(), func(records []metrics.Record) error {
		for _, record := range records {
			if bounds == nil {
				break
			}
			k := record.Row[metrics.Iteration]
			bound, of := bounds(&record)
			measured := map[string]float64{
				"gap": record.Row[metrics.Gap], "distance": record.Row[metrics.Distance],
				"mean_sq_grad_norm": squares[record.Seed] / k,
			}[of]
			squares[record.Seed] += record.Row[metrics.GradNorm] * record.Row[metrics.GradNorm]
			row := &rows[int(k)]
			row.measured, row.bound, row.of = row.measured+measured/seeds, row.bound+bound/seeds, of
			row.samples = append(row.samples, measured)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func (rows means) bounded() (count int) {
	for _, row := range rows {
		if row.of != "" {
			count++
		}
	}
	return count
}

func (rows means) requireBounded(t *testing.T, of string, least int) {
	t.Helper()
	for k, row := range rows {
		if row.of != "" && (row.of != of || !(row.measured <= row.bound*(1+1e-12))) {
			t.Fatalf("iteration %d: the mean %s is %g, and its bound %g", k, row.of, row.measured, row.bound)
		}
	}
	if rows.bounded() < least {
		t.Errorf("%d rows have a bound, want %d", rows.bounded(), least)
	}
}

var problems = map[string]string{
	"logistic":      "data = 'logistic'\nsamples = 60\nl2 = 0.3\n",
	"least squares": "data = 'least-squares:condition=5'\nsamples = 80\nl2 = 0.3\n",
	"quadratics":    "data = 'quadratics'\nl2 = 0.1\n",
	"moons": "data = 'moons'\nsamples = 50\nhidden = " +
		"'none'\nloss = 'logistic'\npenalize-bias = true\nl2 = 0.2\n",
}

func lane(method string) string { return "[[lane]]\nmethod = '" + method + "'\n" }

func TestEachBoundHoldsForTheMeanOverSeeds(t *testing.T) {
	for name, problem := range problems {
		for _, c := range []struct {
			method, penalty, of string
		}{
			{"gd:step=theory", "none", "gap"},
			{"gd:step=theory", "l1=0.02", "gap"},
			{"sgd:step=theory,batch=1", "none", "gap"},
			{"sgd:step=0.002,batch=4", "none", "gap"},
			{"sgd-ds:step=theory,batch=2", "none", "gap"},
			{"prox-sgd:step=theory,batch=2", "l1=0.02", "distance"},
			{"dynamic:step=theory,batch=1", "none", "gap"},
			{"saga:step=theory", "none", "distance"},
			{"saga:step=theory", "l1=0.02", "distance"},
		} {
			t.Run(name+"/"+c.method+"/"+c.penalty, func(t *testing.T) {
				rows := run(t, problem+"seeds = 60\niters = 150\npenalty = '"+c.penalty+"'\n"+lane(c.method))
				if name == "quadratics" && c.method == "sgd:step=theory,batch=1" {
					// Here the bound is the expectation itself, which a mean exceeds by its sampling error.
					for k, row := range rows {
						rows[k].bound += 4 * stat.StdErr(stat.StdDev(row.samples, nil), float64(len(row.samples)))
					}
				}
				if !strings.HasPrefix(c.method, "prox-sgd") || name != "least squares" {
					rows.requireBounded(t, c.of, 151)
				} else if rows.bounded() > 0 {
					t.Error("its variance has no bound, and yet the theorem is applied")
				}
			})
		}
	}
}

func TestSVRGsBoundHoldsAtTheEndOfEachCycle(t *testing.T) {
	for _, problem := range []string{
		"data = 'quadratics'\nl2 = 0.1\n",
		"data = 'moons'\nsamples = 50\nhidden = 'none'\nloss = 'logistic'\npenalize-bias = true\nl2 = 1.0\n",
	} {
		for _, option := range []string{"b", "c"} {
			rows := run(t, problem+"seeds = 40\niters = 600\n"+lane("svrg:step=theory,inner=200,option="+option))
			rows.requireBounded(t, "gap", 4)
			if rows.bounded() != 4 || rows[400].of == "" {
				t.Errorf("%d rows have a bound, want those at 0, 200, 400 and 600", rows.bounded())
			}
		}
	}
}

func TestTheNonconvexBoundHolds(t *testing.T) {
	for _, problem := range []string{
		"data = 'demo'\n", "data = 'moons'\nactivation = 'tanh'\n", "data = 'logistic'\nl2 = 0.0\n",
	} {
		run(t, problem+"samples = 100\nseeds = 20\niters = 300\n"+lane("sgd:step=theory")).requireBounded(t,
			"mean_sq_grad_norm", 300)
	}
}

func TestABoundFollowsEdits(t *testing.T) {
	edit := func(at, change string) string {
		return "[[lane.edit]]\niteration = " + at + "\nchange = '" + change + "'\n"
	}
	rows := run(t, problems["logistic"]+"seeds = 40\niters = 299\n"+
		lane("sgd:step=0.1")+edit("100", "step=5")+edit("200", "step=0.05"))
	rows.requireBounded(t, "gap", 200)
	if rows[100:200].bounded() > 0 {
		t.Error("a step that is too large has a bound")
	}
}

func TestNoBoundWhereAConditionFails(t *testing.T) {
	convex := problems["logistic"]
	for why, settings := range map[string]string{
		"gd's step":            convex + lane("gd:step=5"),
		"sgd's step":           convex + lane("sgd:step=5"),
		"β below 1/c":          convex + lane("sgd-ds:step=0.1,tau=10"),
		"warm-up":              convex + lane("sgd:step=0.1,warmup=50"),
		"another schedule":     convex + lane("sgd:step=0.1,schedule=cosine"),
		"shuffling":            convex + "sampling = 'shuffle'\n" + lane("sgd:step=0.1"),
		"the lane's shuffling": convex + lane("sgd:step=0.1,sampling=shuffle"),
		"a penalty":            convex + "penalty = 'l1=0.01'\n" + lane("sgd:step=0.1"),
		"the hinge":            convex + "loss = 'hinge'\n" + lane("sgd:step=0.1"),
		"the norm test":        convex + lane("dynamic:step=0.1,rule=norm"),
		"svrg's option a":      convex + lane("svrg:step=0.005,batch=1,inner=5000"),
		"svrg's short cycle":   convex + lane("svrg:step=0.005,batch=1,inner=5,option=b"),
		"saga's batch":         convex + lane("saga:step=0.001,batch=2"),
		"saga's step":          convex + lane("saga:step=0.1,batch=1"),
		"no theorem":           convex + lane("adam"),
		"relu":                 "activation = 'relu'\n" + lane("sgd:step=0.001"),
	} {
		if count := run(t, "iters = 10\n"+settings).bounded(); count > 0 {
			t.Errorf("despite %s, %d rows have a bound", why, count)
		}
	}
}
