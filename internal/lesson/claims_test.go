package lesson

import (
	"math"
	"slices"
	"sort"
	"testing"

	"gonum.org/v1/gonum/stat"

	"sgdtui/internal/race"
	"sgdtui/internal/theory"
)

// played is a stage run to its end.
type played struct {
	*testing.T
	*race.Frame
	chart *Chart
}

func play(t *testing.T, stage *Stage) played {
	t.Helper()
	if stage.Sweep != nil {
		chart, err := stage.RunSweep(t.Context(), func(float64) {})
		must(t, err)
		return played{T: t, chart: chart}
	}
	r := race.New(race.Hooks{})
	defer r.Close()
	must(t, r.Replay(t.Context(), stage.Race))
	must(t, r.Settle(t.Context()))
	must(t, r.Advance(t.Context(), 1<<40, race.ByIteration))
	frame, err := r.Frame(t.Context(), true)
	must(t, err)
	return played{T: t, Frame: frame}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var inf = math.Inf(1)

func (p played) within(what string, value, low, high float64) {
	p.Helper()
	if !(value >= low && value <= high) {
		p.Errorf("%s is %.4g, and the caption needs %g to %g", what, value, low, high)
	}
}

// Lanes count from 1 here, as in the captions.

func (p played) end(lane int, c race.Column) float64 { return p.Lanes[lane-1].Median.Now[c] }

// over gives a curve's rows with x from one value to another.
func over(curve *race.Curve, x, y race.Column, from, to float64) (xs, ys []float64) {
	a, b := sort.SearchFloat64s(curve.Rows[x], from), sort.SearchFloat64s(curve.Rows[x], math.Nextafter(to, inf))
	return curve.Rows[x][a:b], curve.Rows[y][a:b]
}

// level is the average of a lane's mean between two iterations.
func (p played) level(lane int, c race.Column, from, to float64) float64 {
	_, ys := over(&p.Lanes[lane-1].Mean, race.Iteration, c, from, to)
	return stat.Mean(ys, nil)
}

func (p played) atEpoch(lane int, epoch float64) float64 {
	_, ys := over(&p.Lanes[lane-1].Median, race.Epochs, race.Gap, 0, epoch)
	return ys[len(ys)-1]
}

// reaches is the x at which a lane's mean first falls to a value.
func (p played) reaches(lane int, x, y race.Column, value float64) float64 {
	rows := &p.Lanes[lane-1].Mean.Rows
	if at := slices.IndexFunc(rows[y], func(v float64) bool { return v <= value }); at >= 0 {
		return rows[x][at]
	}
	return inf
}

func logs(values []float64) []float64 {
	out := make([]float64, len(values))
	for i, v := range values {
		out[i] = math.Log(v)
	}
	return out
}

func (p played) slope(lane int, c race.Column, from float64) float64 {
	xs, ys := over(&p.Lanes[lane-1].Mean, race.Iteration, c, from, inf)
	_, slope := stat.LinearRegression(logs(xs), logs(ys), nil, false)
	return slope
}

// factor is how much a lane's mean shrinks in an iteration.
func (p played) factor(lane int, c race.Column, from, to float64) float64 {
	xs, ys := over(&p.Lanes[lane-1].Mean, race.Iteration, c, from, to)
	_, slope := stat.LinearRegression(xs, logs(ys), nil, false)
	return math.Exp(slope)
}

func (p played) verdict(lane int) theory.Verdict {
	verdicts, err := p.Frame.Verdicts(p.Context())
	must(p.T, err)
	return verdicts[lane-1]
}

func (p played) belowBound(lane int) {
	p.Helper()
	v := p.verdict(lane)
	if !v.Applies || len(v.Bound.Y) < 3 {
		p.Fatalf("lane %d has no bound: %+v", lane, v.Conditions)
	}
	for i, bound := range v.Bound.Y {
		p.within("the mean", v.Measured.Y[sort.SearchFloat64s(v.Measured.Iteration, v.Bound.Iteration[i])], 0, bound*(1+1e-12))
	}
}

// growth is a sweep line's last value over its first.
func (p played) growth(line int) float64 { return p.work(line, -1) / p.work(line, 0) }

func (p played) work(line, at int) float64 {
	ys := p.chart.Lines[line-1].Y
	return ys[(at+len(ys))%len(ys)]
}

// claims holds, for each stage, a measurement of what its captions say.
var claims = map[string][]func(p played){
	"lecture": {func(p played) {
		for lane := 1; lane <= 4; lane++ {
			p.within("accuracy", p.end(lane, race.ValAccuracy), 0.951, 1)
		}
		p.within("SGD's variance over SAGA's", p.end(1, race.GradVariance)/p.end(3, race.GradVariance), 100, inf)
	}, func(p played) {
		norm := func(lane int) float64 { return p.level(lane, race.GradNorm, 7000, inf) }
		p.within("fixed over diminishing", norm(1)/norm(2), 1.2, inf)
		p.within("fixed over SAGA and averaging", norm(1)/max(norm(3), norm(4)), 1.2, inf)
	}, func(p played) {
		p.within("first accuracy", p.Lanes[0].Median.Rows[race.ValAccuracy][0], 0.3, 0.7)
		p.within("accuracy", p.end(1, race.ValAccuracy), 0.951, 1)
	}},
	"batch-vs-stochastic": {func(p played) {
		for _, epoch := range []float64{0.5, 1, 2, 3} {
			p.within("L-BFGS over SGD early on", p.atEpoch(2, epoch)/p.atEpoch(1, epoch), 1.01, inf)
		}
		p.within("SGD's gain in the second half", p.atEpoch(1, 15)/p.end(1, race.Gap), 0.5, 2)
		p.within("SGD over L-BFGS", p.end(1, race.Gap)/p.end(2, race.Gap), 1000, inf)
	}, func(p played) {
		p.within("SGD's growth", p.growth(1), 0.75, 1.33)
		p.within("L-BFGS's growth", p.growth(2), 9.5, 10.5)
		p.within("gradient descent's growth", p.growth(3), 9.5, 10.5)
	}},
	"confusion": {func(p played) {
		distances := p.Lanes[0].Median.Rows[race.Distance]
		inside, worse := slices.IndexFunc(distances, func(d float64) bool { return d < 1 }), 0.0
		p.within("steps outside", float64(inside), 10, 50)
		for i := 1; i < len(distances); i++ {
			if i <= inside {
				p.within("a step's effect outside", distances[i]/distances[i-1], 0, 1)
			} else if distances[i] > distances[i-1] {
				worse++
			}
		}
		p.within("share of bad steps inside", worse/float64(len(distances)-inside), 0.38, 0.62)
	}, func(p played) {
		for lane := 1; lane <= 2; lane++ {
			p.within("arrival", p.reaches(lane+1, race.Iteration, race.Distance, 1)/p.reaches(lane, race.Iteration, race.Distance, 1), 2, inf)
			p.within("ratio of floors", p.level(lane, race.Distance, 400, inf)/p.level(lane+1, race.Distance, 400, inf), 3.2, 5.2)
		}
	}},
	"noise-floor": {func(p played) {
		p.belowBound(1)
		p.within("steadiness of the fall", p.factor(1, race.Gap, 0, 30)/p.factor(1, race.Gap, 30, 60), 0.98, 1.02)
		p.within("the stall", p.level(1, race.Gap, 300, 550)/p.level(1, race.Gap, 550, inf), 0.8, 1.25)
		p.within("the floor", p.level(1, race.Gap, 300, inf), 0, p.verdict(1).Floor)
	}, func(p played) {
		for lane := 2; lane <= 3; lane++ {
			p.belowBound(lane)
			p.within("ratio of floors", p.level(1, race.Gap, 700, inf)/p.level(lane, race.Gap, 700, inf), 1.8, 2.2)
		}
		p.within("iterations", p.reaches(2, race.Iteration, race.Gap, 2e-3)/p.reaches(1, race.Iteration, race.Gap, 2e-3), 1.7, 2.3)
		p.within("samples", p.reaches(3, race.Epochs, race.Gap, 2e-3)/p.reaches(1, race.Epochs, race.Gap, 2e-3), 1.7, 2.3)
	}},
	"diminishing": {func(p played) {
		p.within("the fixed step's slope", p.slope(1, race.Gap, 300), -0.1, 0.1)
		p.within("the diminishing step's slope", p.slope(2, race.Gap, 300), -1.1, -0.9)
		p.belowBound(2)
	}, func(p played) {
		p.within("the slope", p.slope(2, race.Gap, 300), -0.45, -0.35)
		p.within("the ratio", p.level(2, race.Gap, 9000, inf)/p.level(1, race.Gap, 9000, inf), 100, inf)
		p.within("points of lane 2's bound", float64(len(p.verdict(2).Bound.Y)), 0, 0)
	}},
	"proximal": {func(p played) {
		p.within("parameters", float64(len(p.Optimum.Weights)), 21, 21)
		for j, w := range p.Lanes[0].Runs[0].Weights {
			if (w == 0) != (p.Optimum.Weights[j] == 0) {
				p.Errorf("weight %d is %g, and the optimum's is %g", j, w, p.Optimum.Weights[j])
			}
		}
		p.within("SAGA's non-zeros", p.end(1, race.Nonzeros), 1, 10)
		p.within("SGD's non-zeros", p.level(2, race.Nonzeros, 1000, inf), p.end(1, race.Nonzeros)+1, 19)
	}, func(p played) {
		p.within("the slope", p.slope(1, race.Distance, 500), -1.1, -0.9)
		p.belowBound(1)
	}},
	"dynamic-sampling": {func(p played) {
		p.within("the variance's factor", p.factor(2, race.GradVariance, 80, inf), 0.978, 0.983)
		p.within("the gap's factor", p.factor(2, race.Gap, 80, inf), 0.975, 0.985)
		p.within("SGD over it", p.end(1, race.Gap)/p.end(2, race.Gap), 100, inf)
	}, func(p played) {
		p.belowBound(1)
		p.within("evenness", p.factor(1, race.Gap, 80, 215)/p.factor(1, race.Gap, 215, inf), 0.995, 1.005)
		epochs, gaps := over(&p.Lanes[0].Mean, race.Epochs, race.Gap, 0.2, inf)
		_, slope := stat.LinearRegression(logs(epochs), logs(gaps), nil, false)
		p.within("the slope by epochs", slope, -1.15, -0.85)
	}},
	"aggregation": {func(p played) {
		p.within("SGD's gain in the second half", p.level(1, race.Gap, 3000, 6000)/p.level(1, race.Gap, 6000, inf), 0.6, 1.6)
		for lane := 2; lane <= 6; lane++ {
			p.within("the gap", p.end(lane, race.Gap), 0, 1e-8)
			epochs, gaps := over(&p.Lanes[lane-1].Median, race.Epochs, race.Gap, 3, p.reaches(lane, race.Epochs, race.Gap, 1e-13))
			p.within("straightness", stat.Correlation(epochs, logs(gaps), nil), -1, -0.95)
		}
	}, func(p played) {
		peak := inf
		for anchor := 0.0; anchor < 800; anchor += 160 {
			_, tooth := over(&p.Lanes[0].Median, race.Iteration, race.GradVariance, anchor, anchor+159)
			p.within("the variance at an anchor", tooth[0], 0, 0)
			p.within("a tooth's rise", tooth[len(tooth)-1]/tooth[1], 2, inf)
			p.within("a tooth's height", slices.Max(tooth), 0, peak)
			peak = slices.Max(tooth)
		}
		p.within("SAGA's least variance", slices.Min(p.Lanes[1].Median.Rows[race.GradVariance][1:]), 1e-300, inf)
	}, func(p played) {
		p.within("SAGA's variance over SAG's", p.level(2, race.GradVariance, 1, 300)/p.level(1, race.GradVariance, 1, 300), 100, inf)
		p.within("the fall of the bias", p.level(1, race.GradBias, 1, 300)/p.end(1, race.GradBias), 100, inf)
	}, func(p played) {
		for lane := 1; lane <= 2; lane++ {
			p.belowBound(lane)
			v := p.verdict(lane)
			last := len(v.Bound.Y) - 1
			fall := v.Measured.Y[sort.SearchFloat64s(v.Measured.Iteration, v.Bound.Iteration[last])] / v.Measured.Y[0]
			p.within("the fall over the promise", fall/(v.Bound.Y[last]/v.Bound.Y[0]), 0, 0.5)
		}
	}},
	"averaging": {func(p played) {
		p.within("the iterate's slope", p.slope(1, race.Distance, 1000), -0.68, -0.52)
		p.within("the average's slope", p.slope(2, race.Distance, 1000), -1.12, -0.88)
	}, func(p played) {
		last := func(lane int) float64 { return p.level(lane, race.Distance, 15000, inf) }
		p.within("the iterates' ratio", last(1)/last(2), 3.2, 5)
		p.within("the averages' ratio", last(3)/last(4), 1/1.5, 1.5)
		p.within("the averages over the better iterate", max(last(3), last(4))/last(2), 0, 0.5)
	}},
	"trade-offs": {func(p played) {
		p.within("SGD's share at the roughest", p.work(1, -1)/min(p.work(2, -1), p.work(3, -1)), 0, 0.9)
		p.within("SGD's cost of a digit", math.Cbrt(1/p.growth(1)), 7, 14)
		p.within("SAGA's share at the finest", p.work(3, 0)/min(p.work(1, 0), p.work(2, 0)), 0, 0.9)
	}, func(p played) {
		p.within("SGD's growth", p.growth(1), 1.0/3, 3)
		p.within("the others' growth", min(p.growth(2), p.growth(3)), 30, 1e4)
		p.within("SAGA's share on few rows", p.work(3, 0)/min(p.work(1, 0), p.work(2, 0)), 0, 0.9)
		p.within("SGD's share on many", p.work(1, -1)/min(p.work(2, -1), p.work(3, -1)), 0, 0.9)
	}, func(p played) {
		p.within("gradient descent's growth", p.growth(1), 30, 1e4)
		p.within("SAGA's growth", p.growth(2), 0.2, 5)
	}},
	"beyond": {func(p played) {
		for lane := 2; lane <= 4; lane++ {
			p.within("the gap", p.end(lane, race.Gap), 0, 1e-20)
		}
		p.within("SGD's gap", p.end(1, race.Gap), 1e-5, inf)
	}, func(p played) {
		for lane := 2; lane <= 4; lane++ {
			p.within("the gap", p.end(lane, race.Gap), 1e-6, inf)
			p.within("quasi-Newton's lead", p.end(lane, race.Gap)/p.end(5, race.Gap), 2, inf)
		}
	}, func(p played) {
		p.within("acceleration's lead", p.end(1, race.Gap)/p.end(2, race.Gap), 10, inf)
		p.within("L-BFGS's lead", p.end(2, race.Gap)/p.end(3, race.Gap), 2, inf)
	}},
	"higham": {func(p played) {
		p.within("the plateau", p.level(1, race.TrainLoss, 20000, 80000), 0.11, 0.15)
		p.within("the fall", p.level(1, race.TrainLoss, 20000, 40000)/p.end(1, race.TrainLoss), 1000, inf)
	}, func(p played) {
		p.within("accuracy on the plateau", p.level(1, race.TrainAccuracy, 20000, 80000), 0.6, 0.9)
		p.within("accuracy", p.end(1, race.TrainAccuracy), 1, 1)
	}},
}

func TestEveryCaptionIsTrue(t *testing.T) {
	for _, l := range List() {
		if len(claims[l.Name]) != len(l.Stages) {
			t.Fatalf("%s has %d stages and %d claims", l.Name, len(l.Stages), len(claims[l.Name]))
		}
		for i := range l.Stages {
			t.Run(l.Name+"/"+l.Stages[i].Title, func(t *testing.T) { claims[l.Name][i](play(t, &l.Stages[i])) })
		}
	}
}
