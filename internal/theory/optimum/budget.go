package optimum

import (
	"context"
	"errors"
	"fmt"
	"math"

	"sgdtui/network"
	"sgdtui/solvers"
)

// Budget limits a solve. It counts work, not time, so that a solve always ends in the same way.
// The zero value allows some ten seconds, or 200 passes if those take longer.
type Budget struct {
	// Passes is the most passes over the rows, each about the work of one full gradient. However
	// few they are, a solve may take about a fifth of a second.
	Passes float64
	// Progress, if set, is told a share from 0 to 1 that never falls, on the solve's goroutine.
	Progress func(share float64)
}

// ErrOverBudget says that a solve ran out of passes, or saw that it would.
var ErrOverBudget = errors.New("the optimum takes too long to certify; a larger --l2 makes it quicker")

// Work is in the multiply-adds of [design.passCost].
const (
	leastWork, patientWork                  = 4e9, 1e11
	fewestPasses, patientPasses, mostPasses = 20, 200, 50_000
	allowedBytes                            = 512 << 20 // or the size of the data, if that is more
)

// spending is how much of a budget has gone.
type spending struct {
	passes, allowed float64
	abandoned       bool
	progress        func(share float64)
	share           float64
}

func (s *spending) exhausted(ctx context.Context) bool {
	return ctx.Err() != nil || s.abandoned || s.passes >= s.allowed
}

func (s *spending) charge(passes float64) {
	s.passes += passes
	s.report(s.passes / s.allowed)
}

func (s *spending) report(share float64) {
	share = min(share, 1)
	if share > s.share && s.progress != nil {
		s.share = share
		s.progress(share)
	}
}

// noteGap counts the digits found so far as progress.
func (o *objective) noteGap(gap float64) { o.report(math.Log(gap/o.atStart) / math.Log(epsilon)) }

// allot makes room for the solve, or says at once that it is beyond the budget.
func (o *objective) allot(budget Budget) error {
	o.progress, o.allowed = budget.Progress, max(patientWork/o.passCost(), patientPasses)
	if budget.Passes > 0 {
		o.allowed = max(budget.Passes, leastWork/o.passCost())
	}
	o.allowed = min(o.allowed, mostPasses)

	// A shard must be worth a goroutine, and dwarf the cost of adding up its vectors.
	const leastShardWork, workPerWeight, mostShards = 2e6, 64, 8
	shards := int(min(max(o.passCost()/(leastShardWork+workPerWeight*float64(o.dim())), 1), mostShards))
	limit := max(allowedBytes, 8*int64(o.set.Stored()))
	for shards > 1 && o.bytes(shards) > limit {
		shards--
	}
	if needed := o.bytes(shards); needed > limit {
		return fmt.Errorf("certifying the optimum would take %d MB of memory, and the limit is %d MB",
			needed>>20, limit>>20)
	}
	if o.allowed < fewestPasses {
		return ErrOverBudget
	}
	o.makeShards(shards)
	o.curvature = make([]float64, o.set.Rows()*o.outputs)
	return nil
}

// bytes is the solve's memory at its peak.
func (o *objective) bytes(shards int) int64 {
	const vectors = 32                       // that are in use at once, or wait for the collector
	perOutput := o.set.Rows() + shards*2*256 // each shard has two blocks of outputs
	if o.problem.Model().Loss == network.Hinge {
		perOutput += o.set.Rows() // the multipliers
	}
	numbers := int64(vectors+shards)*int64(o.dim()) + int64(perOutput)*int64(o.outputs)
	return 8 * (numbers + 3*int64(o.set.Rows()) + 2*mostFactorised)
}

// shrinkageNeeded is about the factor by which the subgradient at the start must shrink before the
// optimum is worth charting. Other solves than those with l2 alone end in a spurt, once the free
// weights are found, so they are held to less than they need.
func (o *objective) shrinkageNeeded(start *point) float64 {
	if o.l2 == 0 || o.penalty.Kind != solvers.NoPenalty {
		const beforeTheSpurt = 1e3
		return beforeTheSpurt
	}
	return max(norm(start.gradient)/math.Sqrt(2*o.l2*coarsest*o.atStart), 2)
}

// giveUpIfBehind abandons a solve that has found a smaller share of the digits that it needs than
// it has spent of its budget. With conjugate gradients the first digits are the cheapest,
// so it would not catch up.
func (s *spending) giveUpIfBehind(found float64) {
	s.abandoned = s.passes >= max(fewestPasses, s.allowed/10) && found < s.passes/s.allowed
}
