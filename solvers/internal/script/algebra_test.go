package script

import (
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"sgdtui/solvers/objective"

	"gonum.org/v1/gonum/floats"
)

// valueOf is the entries of an expression's value, row by row, after the sides of its shape.
func valueOf(t *testing.T, setup, expression string) []float64 {
	t.Helper()
	p, err := Load("f.star", setup+"\nx = "+expression+"\nz = [float(n) for n in x.shape] + list(reshape(x, -1))\n"+
		"def step(s):\n    s.w = s.w")
	if err != nil {
		t.Fatalf("%s: %v", expression, err)
	}
	var entries []float64
	for _, item := range p.globals[len(p.globals)-2].list().items {
		entries = append(entries, item.num)
	}
	return entries
}

// The wanted values are NumPy's.
func TestArraysAreNumPys(t *testing.T) {
	const setup = "A = reshape(vector(range(1, 7)), (2, -1))\nv = vector([3, -1, 2])\nS = stack([[4, 99], [2, 3]])\n" +
		"nan = float('nan')"
	for expression, want := range map[string][]float64{
		"A[:, 1]":                     {2, 2, 5},
		"A[-1, 1:]":                   {2, 5, 6},
		"A[0:1, ::-2]":                {1, 2, 3, 1},
		"dot(A, v)":                   {2, 7, 19},
		"dot(v[:2], A)":               {3, -1, 1, 3},
		"A[1]":                        {3, 4, 5, 6},
		"v[-2:]":                      {2, -1, 2},
		"v[:, None]":                  {3, 1, 3, -1, 2},
		"v[None, :]":                  {1, 3, 3, -1, 2},
		"vector([A[1, -1], A[0][1]])": {2, 6, 2},
		"A + v":                       {2, 3, 4, 1, 5, 7, 4, 8},
		"A * v[:2, None]":             {2, 3, 3, 6, 9, -4, -5, -6},
		"A[:, :1] - A[:1]":            {2, 3, 0, -1, -2, 3, 2, 1},
		"2 / A[:1, :2]":               {1, 2, 2, 1},
		"sum(A, axis = 0)":            {3, 5, 7, 9},
		"mean(A, axis = 1)":           {2, 2, 5},
		"max(A, axis = 0)":            {3, 4, 5, 6},
		"min(-A, axis = -1)":          {2, -3, -6},
		"vector([mean(A), max(A), min(-2 * v), norm(v, 1), norm(v, inf), norm(A), matmul(v, v)])": {7, 3.5, 6, -6, 6, 3,
			9.53939201416946, 14},
		"zeros((2, 1))":                        {2, 1, 0, 0},
		"ones(2)":                              {2, 1, 1},
		"diag(v[:2])":                          {2, 2, 3, 0, 0, -1},
		"diag(A)":                              {2, 1, 5},
		"stack([v, -v]).T":                     {3, 2, 3, -3, -1, 1, 2, -2},
		"concatenate([A, A[:, :1]], axis = 1)": {2, 4, 1, 2, 3, 1, 4, 5, 6, 4},
		"concatenate([v, v[:1]])":              {4, 3, -1, 2, 3},
		"reshape(A.T, (-1, 3))":                {2, 3, 1, 4, 2, 5, 3, 6},
		"where(A > v, A, 0)":                   {2, 3, 0, 2, 3, 4, 5, 6},
		"clip(v, 0, 2.5)":                      {3, 2.5, 0, 2},
		"clip(v, None, 0)":                     {3, 0, -1, 0},
		"(v <= 2) & (v != -1)":                 {3, 0, 0, 1},
		"isnan(vector([1, nan, inf]))":         {3, 0, 1, 0},
		"isfinite(vector([1, nan, -inf]))":     {3, 1, 0, 0},
		"vector([1, nan]) >= vector([1, nan])": {2, 1, 0},
		"logaddexp(0, vector([-1, 800]))":      {2, 0.313261687518223, 800},
		"eigh(S)[0]":                           {2, 1.43844718719117, 5.56155281280883},
		"abs(eigh(S)[1])": {
			2, 2, 0.615412209402636, 0.788205438016109, 0.788205438016109, 0.615412209402636,
		},
		"svd(A)[1]": {2, 9.50803200069572, 0.772869635673484},
		"abs(svd(A)[2])": {
			2, 3, 0.428667133548626, 0.566306918848035, 0.703946704147444, 0.805963908589297, 0.112382414096594,
			0.58119908039611,
		},
		"qr(A.T)[0]": {
			3, 2, -0.267261241912424, 0.872871560943969, -0.534522483824849, 0.218217890235993, -0.801783725737273,
			-0.436435780471985,
		},
		"qr(A)[1]": {
			2, 3, -4.12310562561766, -5.33578375079933, -6.54846187598099, 0, -0.727606875108999, -1.455213750218,
		},
		"solve(S, v[:2])": {2, -0.580645161290323, 0.0537634408602151},
		"cholesky(S)":     {2, 2, 2, 0, 1, 1.4142135623731},
		"vector([int(b) for b in (nan == nan, nan != nan, isnan(nan), isnan(1), isfinite(inf), isfinite(2))])": {6, 0,
			1, 1, 0, 0, 1},
		"vector([len([lambda a: 1, 2][:]), len('[:, ]'), {1: 2, 3: 4}[3]])  # A[:, 'j]": {3, 2,
			5, 4},
	} {
		if got := valueOf(t, setup, expression); len(got) != len(want) || !floats.EqualApprox(got, want, 1e-13) {
			t.Errorf("%s is %v, want %v", expression, got, want)
		}
	}
}

func TestDecompositionsGiveBackTheirMatrix(t *testing.T) {
	for _, shape := range []string{"1, 1", "1, 5", "5, 1", "70, 70", "97, 40", "33, 75"} {
		setup := "m, n = " + shape +
			"\nA = reshape(sin(vector([i * i + 1 for i in range(m * n)])), (m, n))\nI = eye(min(m, n))\n" +
			"Q, R = qr(A)\nU, d, Vt = svd(A)\nS = matmul(A, A.T) + eye(m)\nvalues, V = eigh(S)\nL = cholesky(S)"
		for zero := range strings.SplitSeq("matmul(Q, R) - A; matmul(Q.T, Q) - I; matmul(U * d, Vt) - A; "+
			"matmul(Vt, Vt.T) - I; "+
			"matmul(V * values, V.T) - S; matmul(L, L.T) - S; matmul(S, solve(S, A)) - A; "+
			"vector([0] + [R[i, j] for i in range(len(R)) for j in range(i)])", "; ") {
			if size := valueOf(t, setup, "vector([norm("+zero+")])")[1]; !(size < 1e-10) {
				t.Errorf("on %s, %s has the norm %g", shape, zero, size)
			}
		}
	}
	for _, call := range []string{"eigh(A)[0]", "svd(A)[1]", "qr(A)[0][0]", "solve(A, ones(2))", "cholesky(A)[0]"} {
		if got := valueOf(t, "A = inf * ones((2, 2))", call); !math.IsNaN(got[1]) {
			t.Errorf("%s of infinities is %v", call, got)
		}
	}
}

// Long vectors wait on the tape, which must not drop one that a function reads twice.
func TestArrayFunctionsAgreeOnLongVectors(t *testing.T) {
	for _, formula := range []string{
		"where(s.w + 1 >= s.w * s.w, s.w - 1, -s.w * s.w)", "logaddexp(s.w + 1, s.w * s.w)",
		"clip(s.w + 1, 2, s.w * s.w)",
		"isfinite(s.w + 1) + isnan(s.w + 1)", "((s.w + 1 > 2) & ~(s.w + 1 != s.w)) | (s.w < 1)",
		"(s.w + 1)[::1] * (s.w + 1)[:1]",
	} {
		text := "def step(s):\n    s.w = " + formula
		short, taped := mustBegin(t, text, 5).after(t, 2), mustBegin(t, text, long).after(t, 2)
		if !floats.Equal(short, taped[:5]) {
			t.Errorf("%s gives %v, and on long vectors %v", formula, short, taped[:5])
		}
	}
}

func TestAFilesOwnNamesOutrankNewerFunctions(t *testing.T) {
	r := mustBegin(t, `
options = {"factors": 2}
def mean(x):
    return x + 1
def step(s):
    if not hasattr(s, "rows"):
        s.rows, s.log = 3, lambda name, x: 10 * x
    s.w = 0 * s.w + mean(s.log("not a name", s.rows * s.factors))
`, 1)
	if got := r.after(t, 2)[0]; got != 61 || r.program.Logs != nil {
		t.Errorf("got %g, and the logs %v", got, r.program.Logs)
	}
}

// The wanted weights are from NumPy, with the rotation as one Kronecker product.
func TestSOAPIsAdamInItsEigenvectors(t *testing.T) {
	text, err := os.ReadFile("../../methods/soap.star")
	if err != nil {
		t.Fatal(err)
	}
	r := mustBegin(t, string(text), 6)
	r.problem.Parts = []objective.Part{{Rows: 2, Columns: 2}, {Rows: 1, Columns: 2, Bias: true}}
	want := []float64{0.513697200981, 0.586698208005, 0.598966548354, 0.632661159437, 0.163149805363, -0.535666592737}
	if got := r.after(t, 25); !floats.EqualApprox(got, want, 1e-10) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Whatever a function or a subscript is given, it answers or fails with a line.
func TestOddArgumentsNeverPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 9))
	values := strings.Fields(`0 1 -1 2 0.5 inf 9007199254740991 -9007199254740991 None True "a" [] [1,2] [w,w]
		[A,A] [A,w] (2,-1) (1,1) (0,None)
		(1<<40,1<<40) range(3) {} w w w[:1] -w w[0] A A A.T A[:1] A[:,:1] eye(2) 0*eye(3) inf*w p len`)
	forms := strings.Fields("X[X] X[X,X] X[X:X] X[X:X:X] X[X:X:X,X] X[X,::X] (X+X) (X/X) (X<=X) (X&X) (X%X) (~X) " +
		"X.T max(X,axis=X)")
	for _, name := range slices.Sorted(maps.Keys(universe)) {
		forms = append(forms, name+"(X)", name+"(X,X)", name+"(X,X,X)")
	}
	for range 8000 {
		text := forms[random.IntN(len(forms))]
		for strings.Contains(text, "X") {
			text = strings.Replace(text, "X", "("+values[random.IntN(len(values))]+")", 1)
		}
		func() {
			defer func() {
				if caught := recover(); caught != nil {
					t.Errorf("%s: %v", text, caught)
				}
			}()
			p, err := LoadProblem("f.star",
				"def start(p):\n    pass\ndef loss(w, p):\n    A = outer(w[:2], w)\n    return sum(w[0] * "+text+")")
			if err != nil {
				return
			}
			e, w := p.Objective(Data{Samples: 1}, nil).NewEvaluation(3, nil), []float64{1, 2, 3}
			if _, err := e.At(w, nil); err == nil {
				_, _ = e.AddGradient(w, 1, nil), e.AddHessianTimes(w, 1, nil, w)
			}
		}()
	}
}
