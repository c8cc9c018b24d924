package script

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"go.starlark.net/resolve"
	"go.starlark.net/syntax"
)

// dialect allows while loops and recursion, since the limits stop those that never end.
var dialect = syntax.FileOptions{While: true, Recursion: true, TopLevelControl: true}

// parse returns the file's tree, with its names resolved.
func (p *Program) parse(source string) *syntax.File {
	if len(source) > maxSource {
		p.fail(1, "a file may hold %d KB at most", maxSource>>10)
	}
	source = strings.ReplaceAll(source, "\u00a0", " ") // as text comes when it is pasted from a web page
	file, err := dialect.Parse(p.Name, withAxesApart(source), 0)
	if wrong, ok := errors.AsType[syntax.Error](err); ok {
		p.explainSyntax(wrong, source)
	}
	check(err)
	isBuiltIn := func(name string) bool { return universe[name].kind != kindUnset }
	err = resolve.File(file, isBuiltIn, func(string) bool { return false })
	if wrong, ok := errors.AsType[resolve.ErrorList](err); ok {
		p.explainName(wrong[0], file)
	}
	check(err)
	return file
}

// quoted matches a string, whose words are no code.
var quoted = pattern(`"[^"]*"|'[^']*'`)

func (p *Program) explainSyntax(wrong syntax.Error, source string) {
	lines, line := strings.Split(source, "\n"), wrong.Pos.Line
	// The parser stands after the token that it refuses, and that may be the end of a line.
	if wrong.Pos.Col == 1 && strings.HasPrefix(wrong.Msg, "got newline") {
		line--
	}
	line = min(max(line, 1), int32(len(lines)))
	code, _, _ := strings.Cut(quoted.ReplaceAllString(lines[line-1], `""`), "#")
	for _, habit := range habits {
		if habit.sign.MatchString(code) {
			p.fail(line, "%s", habit.advice)
		}
	}
	switch got, want, ok := strings.Cut(strings.TrimPrefix(wrong.Msg, "got "), ", want "); {
	case got == "indent":
		p.fail(line, "this line is indented further than the one before it")
	case strings.Contains(wrong.Msg, "does not associate"):
		p.fail(line, "comparisons cannot be chained: write a < b and b < c")
	case want == "newline" && (got == "identifier" || strings.HasSuffix(got, "literal")):
		p.fail(line, "two values stand side by side: a product needs its *")
	case want == "indent":
		p.fail(line, "this line must be indented, as the line before it ends with a colon")
	case ok:
		want = strings.Replace(want, "primary expression", "a value", 1)
		p.fail(line, "found %s where %s should be: check the brackets and commas up to here", got, want)
	}
	p.fail(line, "%s", wrong.Msg)
}

func (p *Program) explainName(wrong resolve.Error, file *syntax.File) {
	name, undefined := strings.CutPrefix(wrong.Msg, "undefined: ")
	if strings.HasPrefix(wrong.Msg, "can't assign to slice") {
		p.fail(wrong.Pos.Line, "a slice cannot be set, and %s", neverChanges)
	}
	if !undefined {
		p.fail(wrong.Pos.Line, "%s", wrong.Msg)
	}
	name, _, _ = strings.Cut(name, " ")
	owner, onState := "s.", oracles[name] != nil || name == "w" || name == "alpha" || name == "k" || name == "n"
	if p.isProblem {
		owner, onState = "p.", slices.Contains(problemFacts, name)
	}
	known := slices.Collect(maps.Keys(universe))
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.DotExpr:
			onState = onState || node.Name.Name == name
		case *syntax.Literal: // an option's name
			onState = onState || node.Value == name
		case *syntax.Ident:
			if binding, ok := node.Binding.(*resolve.Binding); ok && binding.Scope != resolve.Undefined {
				known = append(known, node.Name)
			}
		}
		return true
	})
	advice := suggestion("", name, known)
	switch {
	case slices.Contains([]string{"np", "numpy", "math", "torch", "jnp", "linalg", "scipy"}, name):
		advice = ": write sqrt(x), dot(x, y) and so on, with no prefix"
	case lacking[name] != "":
		advice = ": " + lacking[name]
	case onState:
		advice = ": did you mean " + owner + name + "?"
	case borrowed[name] != "":
		advice = ": write " + borrowed[name]
	}
	p.fail(wrong.Pos.Line, "%s is not defined%s", name, advice)
}
