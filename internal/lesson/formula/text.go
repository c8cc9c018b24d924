package formula

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"math"
	"regexp"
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

// Holds tests a comparison, or a chain such as 1 < x < 2. found gives its measured sides in words.
func (s *Scope) Holds(condition string) (holds bool, found string, err error) {
	tree, err := parse(condition)
	if err != nil {
		return false, "", err
	}
	if !isComparison(tree) {
		return false, "", fmt.Errorf("%q compares nothing: use < <= > >= or ==", condition)
	}
	var sides []string
	holds, text := true, source(condition)
	// The parser reads a < b < c as (a < b) < c, so each link is tested against the right end of the last.
	var rightEnd func(node ast.Expr) float64
	rightEnd = func(node ast.Expr) float64 {
		if link, _ := node.(*ast.BinaryExpr); isComparison(node) {
			left, right := rightEnd(link.X), rightEnd(link.Y)
			holds = holds && comparisons[link.Op](left, right)
			return right
		}
		value, failed := s.eval(text, node)
		if err = cmp.Or(err, failed); !plainNumber.MatchString(text.of(node)) {
			sides = append(sides, text.of(node)+" is "+show(value.last(), "3"))
		}
		return value.last()
	}
	rightEnd(tree)
	return holds, strings.Join(sides, " and "), err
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
		if err = cmp.Or(err, failed); !number.IsFinite(value) {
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
