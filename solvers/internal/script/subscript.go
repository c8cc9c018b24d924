package script

import (
	"regexp"
	"slices"
	"strings"

	"go.starlark.net/syntax"
)

// Starlark cannot parse A[:, j], so the text is first rewritten as A[:].secondAxis[j].
const secondAxis = "__second_axis__"

// punctuation finds brackets, commas, colons and lambda, and the comments and strings that may hide them.
var punctuation = regexp.MustCompile(`(?s)#[^\n]*|"""(?:\\.|[^\\])*?"""|'''(?:\\.|[^\\])*?'''|` +
	`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\blambda\b|[][(){},:]`)

// withAxesApart rewrites the commas within square brackets that also hold a slice's colon.
func withAxesApart(source string) string {
	type bracket struct {
		commas         []int
		colon, lambdas bool
	}
	var cuts []int
	open := []bracket{{}}
	for _, at := range punctuation.FindAllStringIndex(source, -1) {
		switch inner, mark := &open[len(open)-1], source[at[0]:at[1]]; mark {
		case "[", "(", "{":
			open = append(open, bracket{})
		case "]", ")", "}":
			if mark == "]" && inner.colon && !inner.lambdas {
				cuts = append(cuts, inner.commas...)
			}
			open = open[:max(len(open)-1, 1)]
		case ",":
			inner.commas = append(inner.commas, at[0])
		case ":":
			inner.colon = true
		case "lambda":
			inner.lambdas = true
		}
	}
	slices.Sort(cuts)
	var text strings.Builder
	done := 0
	for _, cut := range slices.Compact(cuts) {
		text.WriteString(source[done:cut] + "]." + secondAxis + "[")
		done = cut + 1
	}
	return text.String() + source[done:]
}

// key is what a subscript says of one axis: an index, or a slice's three bounds.
type key struct {
	parts   []value
	isSlice bool
}

// subscriptOf takes x[i] or x[a:b:c] apart. Its owner is nil for any other expression.
func subscriptOf(e syntax.Expr) (owner syntax.Expr, parts []syntax.Expr) {
	switch e := e.(type) {
	case *syntax.IndexExpr:
		return e.X, []syntax.Expr{e.Y}
	case *syntax.SliceExpr:
		return e.X, []syntax.Expr{e.Lo, e.Hi, e.Step}
	}
	return nil, nil
}

func (c *compiler) subscript(e syntax.Expr) expression {
	owner, last := subscriptOf(e)
	if dot, ok := owner.(*syntax.DotExpr); ok && dot.Name.Name == secondAxis {
		if owner, first := subscriptOf(dot.X); owner != nil {
			return c.gather(slices.Concat([]syntax.Expr{owner}, first, last), func(m *Machine, v []value) value {
				return m.part(v[0], key{v[1 : 1+len(first)], len(first) > 1}, key{v[1+len(first):], len(last) > 1})
			})
		}
	}
	if len(last) > 1 {
		return c.gather(slices.Concat([]syntax.Expr{owner}, last), func(m *Machine, v []value) value {
			if v[0].kind == kindArray {
				return m.part(v[0], key{v[1:], true})
			}
			return m.slice(v[0], v[1], v[2], v[3])
		})
	}
	container, index := c.expression(owner), c.expression(last[0])
	return func(m *Machine) value { return m.index(m.pair(container, index)) }
}

// part is x[key] or x[key, key], as in NumPy. An index drops its axis, and None adds one.
func (m *Machine) part(x value, keys ...key) value {
	if x.kind != kindArray {
		m.fail("%s takes one index, not two: stack(rows) makes a matrix", x)
	}
	// An axis is a span of places among the entries. The result's axes are those that are kept.
	var room [2][3]span
	a, start := x.array(), 0.0
	axes, kept := append(room[0][:0], span{step: 1, count: a.size}), room[1][:0]
	if a.rows > 0 {
		axes = append(axes[:0], span{step: float64(a.columns()), count: a.rows}, span{step: 1, count: a.columns()})
	}
	for _, k := range keys {
		switch {
		case !k.isSlice && k.parts[0].kind == kindNone:
			kept = append(kept, span{count: 1})
			continue
		case len(axes) == 0:
			m.fail("%s takes one index, not two", x)
		case k.isSlice:
			places := m.slicePlaces(axes[0].count, k.parts[0], k.parts[1], k.parts[2])
			if places.count == 0 {
				m.fail("this slice of %s has no entries", x)
			}
			start += places.start * axes[0].step
			kept = append(kept, span{step: places.step * axes[0].step, count: places.count})
		default:
			start += float64(m.placeAmong(axes[0].count, x, k.parts[0])) * axes[0].step
		}
		axes = axes[1:]
	}
	for i := range kept {
		if kept[i].count == 1 {
			kept[i].step = 0 // it may be too large for an int
		}
	}
	kept = append(kept, axes...)
	switch len(kept) {
	case 0:
		return m.lowered(m.gather(x, stretch(int(start), 1), 0))
	case 1:
		return m.gather(x, view{start: int(start), rows: 1, columns: kept[0].count, step: int(kept[0].step)}, 0)
	case 2:
		down, across := kept[0], kept[1]
		return m.gather(x, view{int(start), down.count, int(down.step), across.count, int(across.step)}, down.count)
	}
	m.fail(twoAxes)
	return none
}

const twoAxes = "a matrix has two axes, and nothing has more"
