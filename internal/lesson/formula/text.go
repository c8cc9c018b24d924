package formula

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"math"
	"regexp"
	"strconv"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/kernel/number"
)

var comparisons = map[token.Token]func(a, b float64) bool{
	token.LSS: func(a, b float64) bool { return a < b },
	token.LEQ: func(a, b float64) bool { return a <= b },
	token.GTR: func(a, b float64) bool { return a > b },
	token.GEQ: func(a, b float64) bool { return a >= b },
	token.EQL: func(a, b float64) bool { return a == b },
}

// follows is the one condition that is not a comparison.
const follows = "follows"

// usualTolerance is far above what another order of sums leaves, and far below a mistake in a rule.
const usualTolerance = 1e-8

// Fault tests a condition: a comparison, a chain such as 1 < x < 2, or follows(1, 2). It says in
// sentences how that fails, with any advice that stands after a #, or gives "" if it holds.
func (s *Scope) Fault(condition string) (fault string, err error) {
	condition, advice, _ := strings.Cut(condition, "#")
	text := source(strings.TrimSpace(condition))
	tree, err := parse(string(text))
	if err != nil {
		return "", err
	}
	switch call, isCall := tree.(*ast.CallExpr); {
	case isCall && text.of(call.Fun) == follows:
		fault, err = s.parting(text, call)
	case isComparison(tree):
		fault, err = s.compare(text, tree)
	default:
		err = fmt.Errorf("%q compares nothing: use < <= > >= or ==", text)
	}
	if fault == "" {
		return "", err
	}
	return strings.TrimSpace(fault + ". " + strings.TrimSpace(advice)), err
}

func (s *Scope) parting(text source, call *ast.CallExpr) (string, error) {
	misuse := fmt.Errorf("%s takes two lanes' numbers and perhaps a tolerance, as in follows(1, 2, 1e-6)", text)
	if len(call.Args) < 2 || len(call.Args) > 3 {
		return "", misuse
	}
	lane, _ := strconv.Atoi(text.of(call.Args[0]))
	reference, _ := strconv.Atoi(text.of(call.Args[1]))
	tolerance := usualTolerance
	if len(call.Args) == 3 {
		tolerance, _ = strconv.ParseFloat(text.of(call.Args[2]), 64)
	}
	if lane < 1 || reference < 1 || lane == reference || !(tolerance > 0) {
		return "", misuse
	}
	return s.Parting(lane, reference, tolerance)
}

func (s *Scope) compare(text source, tree ast.Expr) (fault string, err error) {
	var sides []string
	holds := true
	// The parser reads a < b < c as (a < b) < c, so each link is tested against the right end of the last.
	var rightEnd func(node ast.Expr) float64
	rightEnd = func(node ast.Expr) float64 {
		if link, _ := node.(*ast.BinaryExpr); isComparison(node) {
			left, right := rightEnd(link.X), rightEnd(link.Y)
			holds = holds && comparisons[link.Op](left, right)
			return right
		}
		value, failed := s.eval(text, node)
		err = cmp.Or(err, failed)
		if !plainNumber.MatchString(text.of(node)) {
			sides = append(sides, text.of(node)+" is "+show(value.last(), "3"))
		}
		return value.last()
	}
	rightEnd(tree)
	if holds {
		return "", err
	}
	fault = "It needs " + string(text)
	if sides != nil {
		fault += ", but here " + strings.Join(sides, " and ")
	}
	return fault, err
}

func isComparison(node ast.Expr) bool {
	link, ok := node.(*ast.BinaryExpr)
	return ok && comparisons[link.Op] != nil
}

var (
	plainNumber = regexp.MustCompile(`^-?[0-9.]+(e-?[0-9]+)?$`)
	// A doubled brace, a formula with its style, or a stray brace.
	blanks = regexp.MustCompile(`\{\{|\}\}|\{([^{}]+?)(?::([%1-9]))?\}|[{}]`)
)

// Fill puts the value of each {formula} in its place. lacking is the first that has no finite one.
func (s *Scope) Fill(template string) (text, lacking string, err error) {
	text = blanks.ReplaceAllStringFunc(template, func(blank string) string {
		parts := blanks.FindStringSubmatch(blank)
		if parts[1] == "" {
			if len(blank) == 1 {
				err = cmp.Or(err, errors.New("a brace has no partner; for a brace in the text, write two"))
			}
			return blank[:1]
		}
		value, failed := s.Number(parts[1])
		err = cmp.Or(err, failed)
		if !number.IsFinite(value) {
			lacking = cmp.Or(lacking, parts[1])
		}
		return show(value, parts[2])
	})
	return text, lacking, err
}

// Sketch is about as long as the template will be once it is filled.
func Sketch(template string) string { return blanks.ReplaceAllString(template, "0.000") }

// show writes a value for a sentence. style is %, a number of digits, or empty.
func show(value float64, style string) string {
	digits := 2
	switch size := math.Abs(value); {
	case math.IsNaN(value):
		return "missing"
	case math.IsInf(value, 0):
		return "infinite"
	case style == "%":
		return strings.Replace(format.Percent(value), ".0%", "%", 1)
	case style != "":
		digits = int(style[0] - '0')
	case size < 1e6 && value == math.Round(value):
		digits = 6
	}
	text := format.Digits(value, digits)
	if rounded := number.Round(value, digits); rounded >= 1000 && rounded < 1e7 && rounded == math.Round(rounded) {
		text = format.Count(rounded)
	}
	if value < 0 {
		text = "−" + text[1:]
	}
	return text
}
