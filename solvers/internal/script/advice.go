package script

import (
	"regexp"
	"strings"
)

// What to tell someone who writes Python or NumPy, or a part of Starlark that the language lacks.

const noPower = "there is no %s for powers: write pow(x, y)"

var pattern = regexp.MustCompile

// habits are as they look in a line that does not parse. The first that matches is told.
var habits = []struct {
	sign   *regexp.Regexp
	advice string
}{
	{pattern(`^\s*class\b`), "there is no class: write plain functions, and keep a method's state on s"},
	{pattern(`^\s*(try|except|finally)\b`), "there is no try: test first, as with isfinite(x)"},
	{pattern(`^\s*raise\b`), `there is no raise: write fail("why")`},
	{pattern(`^\s*assert\b`), `there is no assert: write if not test: fail("why")`},
	{pattern(`^\s*with\b`), "there is no with: leave the line out"},
	{pattern(`^\s*del\b`), "there is no del: write items.pop(key), or set the name to None"},
	{pattern(`^\s*yield\b`), "there is no yield: return a list"},
	{pattern(`^\s*@`), "there are no decorators: leave the line out"},
	{pattern(`^\s*(import|from)\s`), "a file imports nothing: sqrt, exp, dot, norm and the rest are there already"},
	{pattern(`^\s*(global|nonlocal)\s`), "a function cannot change outer names: keep state on s, as in s.count"},
	{pattern(`(^|[^\w"'])[fF]["']`), `there are no f-strings: write "%s" % x, or give fail() several values`},
	{pattern(`[\w)\]]\s*\*\*`), strings.Replace(noPower, "%s", "**", 1)},
	{pattern(`\sis\s`), `there is no "is": write == None or != None`},
	{pattern(`[\w)\]]\s*@`), "there is no @: write dot(x, y) or matmul(A, B)"},
	{pattern(`:=`), "there is no :=, so set the name on a line of its own"},
	{pattern(`\.\.\.`), "there is no ...: write A[:, j], or pass for an empty body"},
	{pattern(`\b\d+_\d`), "a number has no underscores: write 10000 or 1e4"},
	{pattern(`^\s*def\b.*(->|\w\s*:\s*[\w.]+\s*[,)=])|^\s*[\w.]+\s*:\s*[\w.]+\s*=`),
		"there are no type annotations: leave them out"},
	{pattern(`\(([^][{}]|\[[^][]*\])*\sfor\s.*\sin\s`),
		"there are no generators: write a list, as in sum([x * x for x in items])"},
	{pattern(`^\s*(def|if|elif|else|for|while)\b[^:]*$`), "this line must end with a colon"},
	{pattern(`\{[^:{}]+\}`), "there are no sets: use a list, or a dict with key: value"},
	{pattern(`[“”‘’]`), `quotes must be straight, as in "text"`},
	{pattern(`[−–—·×÷√‖²]`), "a paper's signs must be typed plainly: - * /, sqrt(x), norm(x) and pow(x, 2)"},
	{pattern(`^\s*[\w.]+\s*=\s*[\w.]+\s*=[^=]`), "a line can have only one =: write a, b = 0, 0"},
	{pattern(`\.lambda\b|^\s*lambda\s*=`), "lambda is a word of the language: choose another name, such as lam"},
}

// borrowed are names of functions, with what to write instead.
var borrowed = map[string]string{
	"zeros_like": "0 * x", "ones_like": "0 * x + 1", "clamp": "clip(x, low, high)", "identity": "eye(n)",
	"array": "vector([1, 2]), or stack(rows)", "asarray": "vector([1, 2])", "arange": "vector(range(n))",
	"square": "x * x", "power": "pow(x, y)", "ln": "log(x)", "log2": "log(x) / log(2)", "log10": "log(x) / log(10)",
	"log1p": "log(1 + x)", "expm1": "exp(x) - 1", "tan": "sin(x) / cos(x)", "nan": `float("nan")`,
	"relu": "maximum(x, 0)", "sigmoid": "(1 + tanh(x / 2)) / 2", "softplus": "logaddexp(0, x)",
	"cosh": "(exp(x) + exp(-x)) / 2", "sinh": "(exp(x) - exp(-x)) / 2", "e": "exp(1)", "hypot": "sqrt(x * x + y * y)",
	"logsumexp": "max(x) + log(sum(exp(x - max(x))))", "softmax": "exp(x - max(x)) / sum(exp(x - max(x)))",
	"var": "mean(pow(x - mean(x), 2))", "std": "sqrt(mean(pow(x - mean(x), 2)))", "diff": "x[1:] - x[:-1]",
	"argmax": "list(x).index(max(x))", "argmin": "list(x).index(min(x))", "sort": "vector(sorted(x))",
	"prod": "a loop", "cumsum": "a loop", "cumprod": "a loop", "amax": "max(x)", "amin": "min(x)",
	"linspace": "a + (b - a) * vector(range(n)) / (n - 1)", "full": "x * ones(n)",
	"inv": "solve(A, eye(len(A)))", "trace": "sum(diag(A))", "transpose": "A.T",
	"eig":     "eigh(A), for a symmetric matrix",
	"flatten": "reshape(A, -1)", "ravel": "reshape(A, -1)", "vstack": "stack(vectors)",
	"hstack": "concatenate(parts, axis = 1)",
	"isinf":  "abs(x) == inf", "isinstance": `type(x) == "list"`, "set": "a list, or a dict",
	"map": "[f(x) for x in items]", "filter": "[x for x in items if test(x)]",
}

// arrayAttributes are those of NumPy's arrays, with what to write instead.
var arrayAttributes = map[string]string{
	"size": "len(x), or x.shape", "ndim": "len(x.shape)", "tolist": "list(x)", "item": "x[0]",
	"dot": "dot(x, y), or matmul(A, B)", "max": "max(x)", "min": "min(x)", "norm": "norm(x)", "pow": "pow(x, y)",
}

// lacking are the functions and methods of Starlark that the language leaves out.
var lacking = map[string]string{
	"popitem": "write d.pop(d.keys()[0])", "dir": "the manual lists every name", "bytes": "use a string",
	"print": `s.log("name", x) charts a number, the dashboard's view of one iteration shows each line's value, ` +
		"and fail(x) stops and shows x",
}

// arrayAdvice says how to do without an array's attribute; it is empty if there is no way.
func arrayAdvice(name string) string {
	if advice := arrayAttributes[name] + borrowed[name]; advice != "" {
		return advice
	}
	if f, ok := universe[name].ref.(*builtin); ok {
		return name + "(" + strings.Join(append([]string{"x"}, f.params[min(f.required, 1):f.required]...), ", ") + ")"
	}
	return ""
}
