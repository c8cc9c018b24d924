package solvers

import (
	"math"
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/internal/sysmem"
	"sgdtui/solvers/internal/script"
	"sgdtui/solvers/internal/update"
)

// fileRule runs a method file. Vectors are values there, so the machine keeps the iterate itself.
type fileRule struct{ machine *script.Machine }

func startFile(p *script.Program, it *Iteration) Rule {
	w := it.NewVector()
	it.ReadW(w)
	lane := laneOf(*it.Shape(), it.Constants, it.Settings())
	machine, err := p.Start(lane, w)
	if err == nil {
		err = sysmem.Check(p.Name, 8*int64(p.Vectors(lane))*int64(len(w)))
	}
	if err != nil {
		return faulty{err}
	}
	return fileRule{machine}
}

func (r fileRule) Step(it *Iteration) error           { return r.machine.Step(host{it}) }
func (r fileRule) Report(_ *Iteration, dst []float64) { copy(dst, r.machine.Weights()) }
func (r fileRule) Logged(i int) (float64, bool)       { return r.machine.Logged(i) }
func (r fileRule) Bytes() int64                       { return r.machine.Bytes() }
func (r fileRule) Clone() Rule                        { return fileRule{r.machine.Clone()} }

// Estimate rehearses the next step as far as its g. If that step is going to fail, there is no g.
func (r fileRule) Estimate(it *Iteration) (Estimate, bool) {
	if !r.machine.HasEstimate() {
		return Estimate{}, false
	}
	others := it.OtherDraws()
	next, err := r.probe(others)
	if err != nil || next.G == nil {
		return Estimate{}, false
	}
	if exact, ok := exactEstimate(next); ok {
		return exact, true
	}
	// About two passes' work, within bounds that keep the result useful and the measurement quick.
	const passes, fewestDraws, mostDraws = 2, 16, 64
	draws := int(passes * float64(it.Shape().Samples) / it.Settings().EvalsPerIteration(*it.Shape()))
	draws = min(max(draws, fewestDraws), mostDraws)
	mean, change, squares := slices.Clone(next.G), it.NewVector(), 0.0
	for seen := 2; seen <= draws; seen++ { // Welford's update
		next, err = r.probe(others)
		if err != nil || next.G == nil {
			return Estimate{}, false
		}
		kernel.Subtract(change, next.G, mean)
		kernel.AddScaled(mean, 1/float64(seen), change)
		squares += kernel.Dot(change, change) * float64(seen-1) / float64(seen)
	}
	spread := func(Moments) (variance, bias float64) { return squares / float64(draws-1), math.NaN() }
	return Estimate{Spread: spread, Sampled: true}, true
}

// probe rehearses the next step with new batches and new random numbers.
func (r fileRule) probe(rehearsal *Iteration) (script.Estimate, error) {
	rehearsal.Again()
	return r.machine.Probe(host{rehearsal})
}

// exactEstimate puts g in the engine's form, if it has that form.
func exactEstimate(next script.Estimate) (Estimate, bool) {
	terms := slices.Clone(next.Terms)
	if len(terms) == 2 && terms[0].At == nil {
		slices.Reverse(terms)
	}
	if !next.Linear || len(terms) > 2 || len(terms) > 0 && terms[0].At == nil {
		return Estimate{}, false
	}
	e := Estimate{Batch: next.Batch, By: next.By}
	if len(terms) > 0 {
		e.At, e.Weight = terms[0].At, terms[0].Weight
	}
	if len(terms) > 1 {
		e.Minus, e.MinusWeight = terms[1].At, -terms[1].Weight
		if past := terms[1].Table; past != nil {
			e.Table = &GradientTable{past}
		}
	}
	return e, true
}

// host is an iteration as a method file sees it.
type host struct{ *Iteration }

func (h host) SamplesByImportance() bool { return h.stream.By() != nil }

func (h host) Hessian(w []float64, batch Batch) func(dst, v []float64) error {
	return h.Iteration.Hessian(w, batch).Times
}

func (h host) NewTable(w []float64) (*update.Memory, error) {
	table, err := h.Iteration.NewTable(w)
	if err != nil {
		return nil, err
	}
	return table.memory, nil
}

func (h host) Refresh(t *update.Memory, dst, w []float64, batch Batch) {
	(&GradientTable{t}).Refresh(h.Iteration, dst, w, batch)
}
