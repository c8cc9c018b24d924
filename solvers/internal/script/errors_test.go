package script

import (
	"context"
	"errors"
	"strings"
	"testing"
)

// inStep is a file whose step has the given lines, from line 5 on.
func inStep(lines string) string {
	return "options = {'beta': 0.5}\ndef start(s):\n    s.past = []\ndef step(s):\n    " +
		strings.ReplaceAll(lines, "\n", "\n    ") + "\n    s.w = s.w\n"
}

func TestErrorsGiveTheLineAndTheCause(t *testing.T) {
	const step = "\ndef step(s):\n    s.w = s.w\n"
	for _, c := range []struct {
		source string
		line   int
		cause  string
	}{
		{inStep("x = sqr(2)"), 5, "sqr is not defined: did you mean sqrt?"},
		{inStep("x = beta"), 5, "did you mean s.beta?"},
		{inStep("if s.k > 1e9:\n    x = s.bata"), 6, "s.bata is not defined: did you mean s.beta?"},
		{inStep("x = s.gard(s.w)"), 5, "did you mean s.grad?"},
		{inStep("x = s.lr"), 5, "the step size is s.alpha"},
		{inStep("s.m = s.m + 1"), 5, "s.m is read before it is set: give it a first value in start(s)"},
		{inStep("s.alpha = 2"), 5, "s.alpha is the scheduled step, and cannot be set"},
		{inStep("s.beta = 2"), 5, "s.beta is an option"},
		{inStep("x = s.w ** 2"), 5, "write pow(x, y)"},
		{inStep("x = sqrt(1 -\n    s.beta**s.k)"), 6, "write pow(x, y)"},
		{inStep("x = 2\nx **= 2"), 6, "write pow(x, y)"},
		{inStep("x = 2 ^ 3"), 5, "there is no ^ for powers: write pow(x, y)"},
		{inStep("x = np.sqrt(2)"), 5, "with no prefix"},
		{inStep("if s.L is None:\n    pass"), 5, "write == None"},
		{inStep("if s.k > 1\n    pass"), 5, "must end with a colon"},
		{inStep("x = s.w\n- s.w"), 6, "put brackets round the whole formula"},
		{inStep("x = 1\n  y = 2"), 6, "indented further"},
		{inStep("s.m = s.v = 0 * s.w"), 5, "only one =: write a, b = 0, 0"},
		{inStep("x = s.w − s.w"), 5, "typed plainly"},
		{inStep("x = 2 s.w"), 5, "a product needs its *"},
		{inStep("x = 0 < s.k < 3"), 5, "write a < b and b < c"},
		{inStep("x = s.lambda * 2"), 5, "choose another name, such as lam"},
		{inStep("x = clamp(s.w, -1, 1)"), 5, "clamp is not defined: write clip(x, low, high)"},
		{"options = {'tau': 0.1}\ndef step(s):\n    s.w = s.tau * s.w", 3, "tau is an option of every lane"},
		{"class Adam:\n    pass" + step, 1, "there is no class"},
		{inStep("fail(f'at {s.k}')"), 5, "there are no f-strings"},
		{inStep("x\u00a0= 2 'it is so'"), 5, "two values stand side by side"},
		{inStep("x = s.w.dot(s.w)"), 5, "has no .dot: write dot(x, y)"},
		{inStep("x = s.w.reshape(3, 1)"), 5, "write reshape(x, shape)"},
		{inStep("x = s.w.sum()"), 5, "write sum(x)"},
		{inStep("x = s.w.size"), 5, "write len(x)"},
		{inStep("x = norm(s.w, 3)"), 5, "order is 1, 2 or inf"},
		{inStep("x = dot(eye(3), ones((3, 2)))"), 5, "matmul(A, B)"},
		{inStep("x = matmul([[1, 0], [0, 1]], s.w)"), 5, "not a list: write vector([1, 2]), or stack(rows)"},
		{inStep("x = sum(eye(2), axis = 1, keepdims = True)"), 5, "no parameter keepdims: write x[:, None]"},
		{inStep("x = cosh(s.w)"), 5, "cosh is not defined: write (exp(x) + exp(-x)) / 2"},
		{inStep("x = logsumexp(s.w)"), 5, "write max(x) + log(sum(exp(x - max(x))))"},
		{inStep("x = cumsum(s.w)"), 5, "cumsum is not defined: write a loop"},
		{inStep("x = s.w.argmax()"), 5, "no .argmax: write list(x).index(max(x))"},
		{"def loss(w, p):\n    return 0", 1, "this is a problem file, which goes after --problem"},
		{inStep("x = {1: 2} | {}"), 5, "there is no | for dicts"},
		{inStep("x = {1: 2}.popitem()"), 5, "the language has no .popitem"},
		{inStep("x = '{a}'.format(a = 1)"), 5, "format takes no keywords here"},
		{inStep("x = dir(s)"), 5, "the manual lists every name"},
		{inStep("x = sum(a * a for a in s.w)"), 5, "there are no generators"},
		{inStep("x = {1, 2}"), 5, "there are no sets"},
		{inStep("x = 10_000"), 5, "no underscores"},
		{inStep("try:\n    pass"), 5, "there is no try"},
		{inStep("assert s.k > 0"), 5, "there is no assert"},
		{inStep("raise ValueError('no')"), 5, "write fail("},
		{"def f(x: float):\n    pass" + step, 1, "no type annotations"},
		{inStep("x = (s.k > 1) * s.w"), 5, "int(x) makes a truth value 0 or 1"},
		{inStep("s.w[:2] = 0"), 5, "a vector never changes"},
		{inStep("A = eye(2)\nA[:, 0] = 1"), 6, "a vector never changes"},
		{inStep("x = s.w[s.w > 0]"), 5, "write where(test, x, 0)"},
		{inStep("x = s.w[0, 1]"), 5, "a vector of 3 takes one index"},
		{inStep("x = eye(2)[:, 0, 1]"), 5, "two axes"},
		{inStep("x = eye(2)[:, 2]"), 5, "there is no item 2"},
		{inStep("x = s.w[2:1]"), 5, "has no entries"},
		{inStep("x = reshape(s.w, (2, -1))"), 5, "cannot reshape a vector of 3 to (2, -1)"},
		{inStep("x = zeros(0)"), 5, "no vector or matrix of the shape 0"},
		{inStep("x = sum(s.w, axis = 1)"), 5, "has no axis 1"},
		{inStep("x = eigh(ones((2, 3)))"), 5, "eigh takes a square matrix, not a 2×3 matrix"},
		{inStep("x = solve(ones((3, 3)), s.w)"), 5, "singular"},
		{inStep("x = cholesky(-eye(2))"), 5, "not positive definite"},
		{inStep("s.sample(p = s.w)"), 5, "p must be a vector of 7"},
		{inStep("s.sample(p = zeros(7))"), 5, "row 0 has 0"},
		{inStep("s.log('a b', 1)"), 5, "a short name"},
		{inStep("s.log('a' + 'b', 1)"), 5, "must be written out"},
		{inStep("s.log('w', s.w)"), 5, "must be a number, not a vector"},
		{"import numpy" + step, 1, "imports nothing"},
		{"load('a', 'b')" + step, 1, "must stand alone"},
		{"", 1, "needs a function step(s)"},
		{"def step(s):\n    s.W = s.w\n", 1, "nothing sets s.w"},

		{inStep("x = s.prox(s.w, s.w)"), 5, "alpha, must be a number, not a vector of 3"},
		{inStep("if s.w > 0:\n    pass"), 5, "test any(x) or all(x)"},
		{inStep("if s.w:\n    pass"), 5, "neither true nor false"},
		{inStep("x = max(s.w, 0)"), 5, "maximum()"},
		{inStep("x = s.sample(s.w)"), 5, "must be a number, not a vector"},
		{inStep("x = s.sample(s.n / 2)"), 5, "must be a whole number"},
		{inStep("s.w = norm(s.w)"), 5, "s.w must be a vector of 3, like the weights, not a number"},
		{inStep("s.g = s.loss_and_grad(s.w)"), 5, "not a tuple of 2"},
		{inStep("x = s.grad(s.sample())"), 5, "must be a vector of 3"},
		{inStep("x = s.grad(s.w, s.batch)"), 5, "must come from s.sample()"},
		{inStep("x = s.grad(s.w, [7])"), 5, "there is no row 7"},
		{inStep("x = s.prox(s.w)"), 5, "s.prox(w, alpha) was not given alpha"},
		{inStep("x = s.w + vector([1, 2])"), 5, "do not match"},
		{inStep("x = matmul(eye(2), s.w)"), 5, "cannot multiply a 2×2 matrix by a vector of 3"},
		{inStep("s.w[0] = 1"), 5, "a vector never changes"},
		{inStep("x = 1 / s.L"), 5, "None where they are unknown"},
		{inStep("x = (1 +\n    s.w / 0)"), 6, "division by zero"},
		{inStep("f = lambda x: x[1]\nf([])"), 5, "there is no item 1 in a list of 0"},
		{inStep("fail('at', s.k, '\\x1b[2J\\n')"), 5, "at 1 [2J"},
		{"seen = []\ndef step(s):\n    seen.append(1)\n    s.w = s.w", 3, "keep it on s"},

		{inStep("while True:\n    for i in range(3):\n        pass"), 5, "this loop has not ended"},
		{inStep("for i in range(3):\n    while True:\n        pass"), 6, "this loop has not ended"},
		{inStep("step(s)"), 5, "does step call itself for ever?"},
		{inStep("s.past.append(s.w + 1)\nx = [0] * 100"), 5, "s.past has grown to"},
		{inStep("while True:\n    s.past.append(0)"), 6, "s.past has grown to"},
		{inStep("s.past = s.past + s.past + [1]"), 5, "may hold 2 MB"},
		{inStep("s.past = [s.past]"), 5, "may hold 2 MB"},
		{inStep("x = list(range(1 << 50))"), 5, "this would take"},
		{inStep("x = eye(100000)"), 5, "this would take"},
		{inStep("a = [1]\na.append(a)\nx = a == a"), 7, "nested too deeply"},
		{inStep("a = [1]\na.append(a)\nx = str(a)"), 7, "4096 characters"},
		{"x = [0] * 1000000000000" + step, 1, "may hold 64 MB"},
		{"x = 'ab' * 1000000000" + step, 1, "4096 characters"},
		{"x = 1 << 60" + step, 1, "too large for a whole number"},
		{"while True:\n    pass" + step, 1, "this loop has not ended"},
		{"x = eye(300)\nwhile True:\n    sin(x)" + step, 2, "after 43 turns: the limit is 200 million multiply-adds"},
		{"x = 1" + strings.Repeat(" + 1", 500) + step, 1, "nested more than"},
		{strings.Repeat("#", 1<<20) + step, 1, "64 KB at most"},

		{"options = {'Beta': 1}" + step, 1, "small letters"},
		{"options = {'k': 1}" + step, 1, "needs another name"},
		{"options = {'a': 'word'}" + step, 1, "must list its words"},
		{"options = {\n'a': option(2, below = 1)}" + step, 2, "the default 2, which is not a number below 1"},
		{
			"options = {'a': option(\nlambda s: s.n / 2, whole = True)}" + step, 2,
			"the automatic a is 3.5, which is not a whole number",
		},
		{"options = {'a': lambda s: norm(s.w)}" + step, 1, "s.w is not known before the run begins"},
		{
			"def f(s):\n    while True:\n        pass\nhints = {'vectors': f}" + step, 2,
			"the limit is 0.1 million operations",
		},
		{"hints = {'gues': 1}" + step, 1, "there is no hint"},
		{"hints = {'safe': lambda L: 1}" + step, 1, "takes 1 at most"},
	} {
		r, err := begin(c.source, 3)
		if err == nil {
			r.memoryLimit = 2 << 20 // to reach it sooner
			err = r.steps(1e6)
		}
		fault, ok := errors.AsType[*Error](err)
		if !ok || fault.File != "f.star" || fault.Line != c.line || !strings.Contains(fault.Cause, c.cause) {
			t.Errorf("%.200s\n gives %v\n  want line %d: %s", c.source, err, c.line, c.cause)
		}
	}
}

func TestAHintCannotLiftTheLimitOnMemory(t *testing.T) {
	if r := mustBegin(t, "hints = {'vectors': lambda s: 1e8}\n"+inStep("pass"), 100); r.memoryLimit > 1100<<20 {
		t.Errorf("the file may hold %d MB", r.memoryLimit>>20)
	}
}

func TestAnEndlessStepCanBeCancelledAfterItsCommit(t *testing.T) {
	r := mustBegin(t, "def start(s):\n    s.t = s.table(s.w)\ndef step(s):\n    s.w = s.t.refresh(s.w, [0])\n"+
		"    while s.k > 1:\n        s.loss(s.random() * s.w)", 3)
	r.after(t, 1)
	r.problem.RowCost = 1e8
	r.setLimits(0)
	ctx, cancel := context.WithCancel(t.Context())
	r.host.ctx, r.host.onRandom = ctx, cancel
	err := r.steps(1)
	if !r.host.committed || !strings.Contains(err.Error(), "f.star:6: this long iteration was cancelled") {
		t.Error(err)
	}
}

func TestTheRowsDrawnAreLimited(t *testing.T) {
	r := mustBegin(t, inStep("while True:\n    s.sample(999)"), 3)
	r.problem.Samples = 1000
	err := r.steps(1)
	if !strings.Contains(err.Error(),
		"f.star:5: this loop has not ended after 20120 turns: the limit is 20.1 million rows drawn") {
		t.Error(err)
	}
}

func TestArithmeticIsLimited(t *testing.T) {
	r := mustBegin(t, inStep("while True:\n    x = s.hessp(s.w, s.w)"), 3)
	r.problem.RowCost = 1e6
	r.setLimits(0)
	fault, ok := errors.AsType[*Error](r.steps(1))
	if !ok || !fault.AtLimit() || !strings.Contains(fault.Error(),
		"f.star:5: this loop has not ended after 3428 turns: the limit is 24000 million") {
		t.Error(fault)
	}
}
