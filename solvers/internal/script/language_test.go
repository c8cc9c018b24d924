package script

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"go.starlark.net/starlark"
)

// evaluateBoth returns what the body of a function gives here and in the library's evaluator.
func evaluateBoth(body string) (ours, theirs string) {
	source := "def f():\n    " + strings.ReplaceAll(body, "\n", "\n    ") +
		"\nresult = repr(f())\ndef step(s):\n    s.w = s.w\n"
	ours, theirs = "an error", "an error"
	if p, err := Load("f.star", source); err == nil {
		ours = p.globals[1].text()
	}
	if globals, err := starlark.ExecFileOptions(&dialect, new(starlark.Thread), "f.star", source, nil); err == nil {
		theirs = string(globals["result"].(starlark.String))
	}
	return ours, theirs
}

func TestTheLanguageIsStarlark(t *testing.T) {
	expressions := `7 // 2, -7 // 2, 7 % -3, -7.5 % 2, 7.5 // -2, 1 / 4, 4 / 2, -0, 0 * -1, -0.0, +3
		~5, 6 & 3, 6 | 3, 1 << 10, -9 >> 1
		1 == 1.0, True == 1, None == None, [1] == [1.0], (1,) == [1], "a" < "b", (1, 2) < (1, 3)
		[1] < [1, 0], False < True
		float("nan") > float("inf"), max(1, float("nan")), min(float("nan"), 1)
		0 or "x", 3 and [], not [], not 0.0, 1 if "" else 2, bool(), bool((0,)), bool(range(0))
		[1, 2] + [3], (1,) * 3, 2 * [0], [1] * -1, "ab" * 2, "a" + "b", 2 in [1, 2], "b" in "abc"
		4 not in range(0, 9, 2)
		[1, 2, 3][-1], [1, 2, 3][1:], [1, 2, 3][-9:9], [1, 2, 3, 4][::-2], (1, 2, 3)[2:0:-1]
		"hello"[1:-1], "abc"[1], list(range(9)[2:7:2])
		list(range(3)), list(range(5, 0, -2)), len(range(2, 1)), range(2, 9, 3)[-1], tuple([1]), list({"a": 1}), list()
		min(3, 1.5), max([1, 3, 2]), max([-3, 2], key = abs), abs(-2), abs(-2.5), any([0, 1]), all([]), all([1, 0])
		sorted([3, 1, 2]), sorted(["bb", "a", "cc"], key = len, reverse = True), reversed((1, 2))
		enumerate(["a"], 1), zip([1, 2], (3, 4, 5)), zip()
		int(2.9), int(-2.9), int("12"), int(True), float(2), float("1e3"), str(1.0), repr("a"), type(1)
		type(1.0), type([]), type(len), chr(65), ord("a")
		"%d and %s" % (1, [2]), "{} {}".format(1, 2.5), "a,b".split(","), "-".join(["a", "b"])
		"Ab".upper(), "abc".startswith("a")
		{"a": 1, (1, 2): 2}[(1, 2)], {1: 2}[1.0], {"a": 1}.get("b"), {"a": 1}.get("b", 2)
		{1: 2, 3: 4} == {3: 4, 1: 2}, dict([(1, 2)]).items(), dict(a = 1, b = [2])
		[x * y for x in range(3) if x for y in (1, 2)], {k: v for k, v in [(1, 2), (1, 3)]}
		[[y for y in range(x)] for x in range(3)]
		(lambda x, y = 2: x * y)(3), (lambda *a: a)(1, 2), (lambda x, *a, k = 1: (x, a, k))(1, 2, k = 3)
		max(*[1, 2]), hasattr([], "pop"), getattr([], "x", 1)
		1 / 0
		1 // 0
		1.0 % 0
		1 + True
		1 < "a"
		None < None
		[1][1]
		[1][0.0]
		{}[1]
		{[1]: 2}
		{1: 2, 1: 3}
		range(1.5)
		range(1, 2, 0)
		len(1)
		max([])
		int(float("inf"))
		[x for x in "ab"]
		(lambda x: x)()
		(lambda x: x)(1, 2)
		(lambda x: x)(1, x = 2)
		(lambda x: x)(y = 2)
		[].pop()
		-"a"
		3()`
	bodies := []string{
		"a = [1]\nb = a\nb += [2]\nc = (1,)\nd = c\nd += (2,)\nreturn a, c",
		"a = [1, 2, 3]\na[0] += 5\na[-1] = 0\na.insert(1, 9)\na.extend(a)\na.remove(2)\n" +
			"return a.pop(), a.pop(0), a.index(0), a",
		"d = {}\nd['x'] = 1\nd['y'] = 2\nd['x'] *= 5\nd.setdefault('z', 3)\nd.update({'q': 0})\n" +
			"return d.pop('y'), d.pop('n', 7), d['z'], d.keys(), d.values(), d",
		"a, (b, c) = 1, [2, 3]\na, b = b, a\n[d, e] = range(2)\nreturn a, b, c, d, e",
		"t = 0\nfor i in range(9):\n    if i == 2:\n        continue\n    elif i == 6:\n        break\n    else:\n" +
			"        pass\n    t += i\nreturn t, i",
		"n = 0\nwhile True:\n    n += 1\n    for j in [1, 2]:\n        if n * j > 6:\n            return n, j",
		"x = 1\ndef g():\n    return lambda: x\nh = g()\nx = 2\nreturn h()",
		"def g(n, seen = []):\n    seen.append(n)\n    return g(n - 1) if n else seen\nreturn g(3)",
		"a = []\nadd = a.append\nadd(1)\ndef g():\n    pass\nreturn a, g(), a.clear(), a",
		"a = [1]\nfor x in a:\n    a.append(x)", "a, b = 1, 2, 3", "if False:\n    x = 1\nreturn x",
		"t = (1,)\nt[0] = 2", "fail('no')",
	}
	for line := range strings.Lines(expressions) {
		bodies = append(bodies, "return "+strings.TrimSpace(line))
	}
	failures := 0
	for _, body := range bodies {
		ours, theirs := evaluateBoth(body)
		if ours != theirs {
			t.Errorf("%s\n gives %s\n  want %s", body, ours, theirs)
		}
		if theirs == "an error" {
			failures++
		}
	}
	if failures != 29 {
		t.Errorf("%d of the cases are errors, and 29 are meant to be", failures)
	}
}

func TestRandomFormulasAgreeWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices string) string { all := strings.Fields(choices); return all[random.IntN(len(all))] }
	var formula func(depth int) string
	formula = func(depth int) string {
		if depth == 0 {
			return pick("0 1 2 -3 7 0.5 -2.25 1e3 0.1")
		}
		x, y := formula(depth-1), formula(random.IntN(depth))
		switch random.IntN(8) {
		case 0:
			return fmt.Sprintf("(%s if %[1]s %s %s else -%[3]s)", x, pick("< <= == != > >="), y)
		case 1:
			return fmt.Sprintf("%s(%s, %s)", pick("min max"), x, y)
		}
		return fmt.Sprintf("(%s %s %s)", x, pick("+ - * / // % and or"), y)
	}
	for range 1500 {
		body := "return " + formula(3)
		if ours, theirs := evaluateBoth(body); ours != theirs {
			t.Errorf("%s gives %s, want %s", body, ours, theirs)
		}
	}
}
