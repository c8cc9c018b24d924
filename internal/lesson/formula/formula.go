// Package formula evaluates the arithmetic with which a lesson measures a run. docs/lessons.md
// describes it. A formula has no loops and makes nothing larger than its inputs, so its length
// bounds its work.
package formula

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

const mostLetters = 300

// Scope gives the names in formulas their values.
type Scope struct {
	// Named are formulas that others may use by name.
	Named map[string]string
	// Read gives name[lane] or, with lane 0, a name that stands alone.
	Read func(name string, lane int) (Curve, error)
	// Parting says where a lane leaves its reference, or gives "" if it follows it throughout.
	Parting func(lane, reference int, tolerance float64) (string, error)

	known map[string]*Curve // nil while a name is being worked out
}

// source is the text of a formula, in which its nodes have their places.
type source string

func (s source) of(node ast.Node) string { return string(s[node.Pos()-1 : node.End()-1]) }

// The syntax is a small part of Go's.
func parse(text string) (ast.Expr, error) {
	if len(text) > mostLetters {
		return nil, fmt.Errorf("a formula takes at most %d letters; give its parts names", mostLetters)
	}
	tree, err := parser.ParseExpr(text)
	if faults, ok := errors.AsType[scanner.ErrorList](err); ok {
		return nil, fmt.Errorf("%q is not a formula: %s", text, faults[0].Msg)
	}
	return tree, err
}

// Number is a formula's value.
func (s *Scope) Number(text string) (float64, error) {
	curve, err := s.curve(text)
	return curve.last(), err
}

func (s *Scope) curve(text string) (Curve, error) {
	tree, err := parse(text)
	if err != nil {
		return Curve{}, err
	}
	return s.eval(source(text), tree)
}

func (s *Scope) eval(text source, node ast.Expr) (Curve, error) {
	switch n := node.(type) {
	case *ast.BasicLit:
		if x, err := strconv.ParseFloat(n.Value, 64); err == nil {
			return Number(x), nil
		}
	case *ast.ParenExpr:
		return s.eval(text, n.X)
	case *ast.Ident:
		return s.name(n.Name)
	case *ast.IndexExpr:
		name, isName := n.X.(*ast.Ident)
		if lane, err := strconv.Atoi(text.of(n.Index)); isName && err == nil && lane > 0 {
			return s.Read(name.Name, lane)
		}
		return Curve{}, fmt.Errorf("%s is not a lane's quantity, as gap[1] is", text.of(n))
	case *ast.SliceExpr:
		if !n.Slice3 {
			return s.window(text, n)
		}
	case *ast.UnaryExpr:
		if n.Op == token.SUB {
			x, err := s.eval(text, n.X)
			return Number(-x.last()), err
		}
	case *ast.BinaryExpr:
		if operate, known := arithmetic[n.Op]; known {
			f := ofTwo(func(a, b Curve) float64 { return operate(a.last(), b.last()) })
			return s.apply(text, f, n.X, n.Y)
		}
	case *ast.CallExpr:
		f, known := functions[text.of(n.Fun)]
		if text.of(n.Fun) == follows {
			return Curve{}, fmt.Errorf("%s is a condition by itself, and has no value", text.of(n))
		}
		if !known {
			return Curve{}, fmt.Errorf("there is no function %s: choose from %s",
				text.of(n.Fun), strings.Join(slices.Sorted(maps.Keys(functions)), ", "))
		}
		if len(n.Args) < f.least || len(n.Args) > f.most {
			return Curve{}, fmt.Errorf("%s has the wrong number of arguments: it takes %d", text.of(n), f.least)
		}
		return s.apply(text, f, n.Args...)
	}
	return Curve{}, fmt.Errorf("%s cannot be part of a formula; docs/lessons.md says what can", text.of(node))
}

var arithmetic = map[token.Token]func(a, b float64) float64{
	token.ADD: func(a, b float64) float64 { return a + b },
	token.SUB: func(a, b float64) float64 { return a - b },
	token.MUL: func(a, b float64) float64 { return a * b },
	token.QUO: func(a, b float64) float64 { return a / b },
}

func (s *Scope) apply(text source, f function, arguments ...ast.Expr) (_ Curve, err error) {
	values := make([]Curve, len(arguments))
	for i, argument := range arguments {
		if values[i], err = s.eval(text, argument); err != nil {
			return Curve{}, err
		}
	}
	return f.of(values), nil
}

func (s *Scope) window(text source, n *ast.SliceExpr) (Curve, error) {
	ends := [2]float64{math.Inf(-1), math.Inf(1)}
	for i, end := range []ast.Expr{n.Low, n.High} {
		if end != nil {
			value, err := s.eval(text, end)
			if err != nil {
				return Curve{}, err
			}
			ends[i] = value.last()
		}
	}
	whole, err := s.eval(text, n.X)
	return whole.between(ends[0], ends[1]), err
}

// name works each named formula out once, however often it is used.
func (s *Scope) name(name string) (Curve, error) {
	text, isNamed := s.Named[name]
	if !isNamed {
		return s.Read(name, 0)
	}
	known, met := s.known[name]
	if known != nil {
		return *known, nil
	}
	if met {
		return Curve{}, fmt.Errorf("%s is defined by itself", name)
	}
	if s.known == nil {
		s.known = map[string]*Curve{}
	}
	s.known[name] = nil
	value, err := s.curve(text)
	if err != nil {
		delete(s.known, name)
		return Curve{}, err
	}
	s.known[name] = &value
	return value, nil
}
