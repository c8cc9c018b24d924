package script

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"sgdtui/solvers/internal/update"
	"sgdtui/solvers/objective"
)

// bowl is a host whose row i has the loss ½‖w − centre(i)‖².
type bowl struct {
	Host      // nil, for what these tests never ask
	ctx       context.Context
	k         int64
	next      int
	drawn     []int32
	onRandom  func()
	committed bool
}

const bowlRows = 7

func centre(row int32, j int) float64 { return math.Sin(float64(int(row)*31 + j)) }

func (b *bowl) Context() context.Context  { return b.ctx }
func (b *bowl) K() int64                  { return b.k }
func (b *bowl) Alpha() float64            { return 0.1 }
func (b *bowl) BatchSize() int            { return 2 }
func (b *bowl) SamplesByImportance() bool { return false }
func (b *bowl) All() objective.Batch {
	return objective.Batch{Rows: []int32{0, 1, 2, 3, 4, 5, 6}}
}
func (b *bowl) Hessian([]float64, objective.Batch) func(dst, v []float64) error { return b.Times }

func (b *bowl) Prox(w []float64, alpha float64) { floats.Scale(1/(1+alpha), w) }
func (b *bowl) Ridge(dst, _ []float64)          { clear(dst) }
func (b *bowl) Commit()                         { b.committed, b.ctx = true, context.Background() }

func (b *bowl) Times(dst, v []float64) error {
	copy(dst, v)
	return nil
}

func (b *bowl) Random() float64 {
	if b.onRandom != nil {
		b.onRandom()
	}
	return 0.5
}

func (b *bowl) Sample(size int) objective.Batch {
	b.drawn = b.drawn[:0]
	for range size {
		b.drawn, b.next = append(b.drawn, int32(b.next%bowlRows)), b.next+3
	}
	return objective.Batch{Rows: b.drawn}
}

func (b *bowl) Grad(dst, w []float64, batch objective.Batch) error {
	for j := range w {
		dst[j] = w[j]
		for _, row := range batch.Rows {
			dst[j] -= centre(row, j) / float64(len(batch.Rows))
		}
	}
	return nil
}

func (b *bowl) Loss(w []float64, batch objective.Batch) (loss float64, _ error) {
	for j := range w {
		for _, row := range batch.Rows {
			loss += math.Pow(w[j]-centre(row, j), 2) / 2 / float64(len(batch.Rows))
		}
	}
	return loss, nil
}

func (b *bowl) LossAndGrad(dst, w []float64, batch objective.Batch) (float64, error) {
	_ = b.Grad(dst, w, batch)
	return b.Loss(w, batch)
}

func (b *bowl) Probe(dst, w []float64, batch objective.Batch) (float64, error) {
	return b.LossAndGrad(dst, w, batch)
}

// The table only counts its refreshes, in every entry of its mean.
func (b *bowl) NewTable(w []float64) (*update.Memory, error) {
	return &update.Memory{Mean: make([]float64, len(w))}, nil
}

func (b *bowl) Refresh(t *update.Memory, dst, w []float64, batch objective.Batch) {
	floats.AddConst(1, t.Mean)
	_ = b.Grad(dst, w, batch)
}

// run is a machine with its host.
type run struct {
	*Machine
	host bowl
}

func startAt(dim int) []float64 {
	w := make([]float64, dim)
	for j := range w {
		w[j] = 1.5 + math.Cos(float64(j))
	}
	return w
}

func begin(source string, dim int) (*run, error) {
	p, err := Load("f.star", source)
	if err != nil {
		return nil, err
	}
	lane := Lane{Samples: bowlRows, Dim: dim, RowCost: dim, Batch: 2, Option: func(name string) string {
		if at := slices.IndexFunc(p.Options, func(o *Option) bool { return o.Name == name }); at >= 0 {
			return p.Options[at].Default
		}
		return ""
	}}
	m, err := p.Start(lane, startAt(dim))
	return &run{m, bowl{ctx: context.Background(), k: 1}}, err
}

func mustBegin(t *testing.T, source string, dim int) *run {
	t.Helper()
	r, err := begin(source, dim)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// steps takes back the host's stream after a failure, as the engine does.
func (r *run) steps(count int) error {
	for range count {
		next := r.host.next
		if err := r.Step(&r.host); err != nil {
			r.host.next = next
			return err
		}
		r.host.k++
	}
	return nil
}

func (r *run) after(t *testing.T, count int) []float64 {
	t.Helper()
	if err := r.steps(count); err != nil {
		t.Fatal(err)
	}
	return slices.Clone(r.Weights())
}
