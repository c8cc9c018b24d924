package objective

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel"
)

// PenaltyKind names a term g.
type PenaltyKind string

// The penalties, with strength λ.
const (
	NoPenalty PenaltyKind = ""
	L1        PenaltyKind = "l1"       // λ‖w‖₁
	Tikhonov  PenaltyKind = "tikhonov" // (λ/2)‖w‖²
	Group     PenaltyKind = "group"    // λ times the summed norms of each feature's weights
	Box       PenaltyKind = "box"      // keeps every |wⱼ| ≤ λ
)

// PenaltyChoices lists the penalties, for messages.
const PenaltyChoices = "l1=X, tikhonov=X, group=X or box=X"

// PenaltyKinds lists the penalties, starting with none.
func PenaltyKinds() []PenaltyKind { return []PenaltyKind{NoPenalty, L1, Tikhonov, Group, Box} }

// Penalty is the term g of the objective, which methods handle by its proximal operator.
// The zero value is no penalty.
type Penalty struct {
	Kind     PenaltyKind
	Strength float64
}

// ParsePenalty reads "l1=0.01" and the like, or "none".
func ParsePenalty(text string) (Penalty, error) {
	name, value, _ := strings.Cut(strings.ToLower(text), "=")
	kind := PenaltyKind(strings.TrimSpace(name))
	if value == "" && (kind == NoPenalty || kind == "none") {
		return Penalty{}, nil
	}
	strength, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	penalty := Penalty{kind, strength}
	if err != nil || kind == NoPenalty || penalty.Check() != nil {
		return Penalty{}, noSuchPenalty(text)
	}
	return penalty, nil
}

// Check says what is wrong with the penalty, if anything.
func (p Penalty) Check() error {
	if !slices.Contains(PenaltyKinds(), p.Kind) || !(p.Strength >= 0) || math.IsInf(p.Strength, 0) {
		return noSuchPenalty(p.String())
	}
	return nil
}

func noSuchPenalty(text string) error {
	return fmt.Errorf("the penalty cannot be %q: choose none, %s, where X is a number from 0 up", text, PenaltyChoices)
}

func (p Penalty) String() string {
	if p.Kind == NoPenalty {
		return "none"
	}
	return string(p.Kind) + "=" + format.Exact(p.Strength)
}

// MarshalText implements [encoding.TextMarshaler].
func (p Penalty) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Penalty) UnmarshalText(text []byte) (err error) {
	*p, err = ParsePenalty(string(text))
	return err
}

// Value is g(w) for a w that a method produced. Those never leave the box, so it counts as 0.
func (p Penalty) Value(w []float64, shape *Shape) float64 {
	sum := 0.0
	switch p.Kind {
	case L1:
		for from, to := range shape.Penalized(0, len(w)) {
			sum += floats.Norm(w[from:to], 1)
		}
	case Tikhonov:
		sum = shape.squaredNorm(w) / 2
	case Group:
		for group := range slices.Chunk(w[:shape.Head()], shape.Width) {
			sum += kernel.Norm(group)
		}
	}
	return p.Strength * sum
}

// Prox replaces w by the x that minimises g(x) + ‖x − w‖²/(2·alpha).
func (p Penalty) Prox(w []float64, alpha float64, shape *Shape) { p.ProxFrom(0, w, alpha, shape) }

// ProxFrom is Prox on the parameters from first on, which is 0 or lies past the head.
func (p Penalty) ProxFrom(first int, w []float64, alpha float64, shape *Shape) {
	switch {
	case p.Kind == NoPenalty:
	case p.Kind != Group:
		for from, to := range shape.Penalized(first, len(w)) {
			p.ProxBlock(w[from:to], alpha)
		}
	case first > 0: // groups lie in the head
	case shape.Width == 1:
		kernel.SoftThreshold(w[:shape.Features], alpha*p.Strength)
	default:
		for group := range slices.Chunk(w[:shape.Head()], shape.Width) {
			p.ProxBlock(group, alpha)
		}
	}
}

// ProxBlock is Prox on one group, or on any penalised coordinates for the other penalties.
func (p Penalty) ProxBlock(w []float64, alpha float64) {
	switch p.Kind {
	case L1:
		kernel.SoftThreshold(w, alpha*p.Strength)
	case Tikhonov:
		kernel.ScaleTo(w, 1/(1+alpha*p.Strength), w)
	case Group:
		if length := kernel.Norm(w); length <= alpha*p.Strength {
			clear(w)
		} else {
			kernel.ScaleTo(w, 1-alpha*p.Strength/length, w)
		}
	case Box:
		for j, v := range w {
			if math.Abs(v) > p.Strength {
				w[j] = math.Copysign(p.Strength, v)
			}
		}
	}
}

// Confine clips w if the penalty is a box: a start may lie outside, and a mean may round past it.
func (p Penalty) Confine(w []float64, shape *Shape) {
	if p.Kind == Box {
		p.Prox(w, 0, shape)
	}
}

// MappingNorm is ‖w − prox(w − alpha·gradient)‖/alpha, which is ‖gradient‖ with no penalty and
// is 0 exactly at a minimiser. It overwrites gradient.
func (p Penalty) MappingNorm(w, gradient []float64, alpha float64, shape *Shape) float64 {
	if p.Kind == NoPenalty {
		return kernel.Norm(gradient)
	}
	kernel.Combine(gradient, 1, w, -alpha, gradient)
	p.Prox(gradient, alpha, shape)
	kernel.AddScaled(gradient, -1, w)
	return kernel.Norm(gradient) / alpha
}
