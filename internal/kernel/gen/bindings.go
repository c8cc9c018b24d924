package main

import (
	"errors"
	"fmt"
	"go/ast"
	goconstant "go/constant"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/gotypes"
)

// twinSuffix ends the name of a kernel's plain Go twin.
const twinSuffix = "Go"

// A twin is the signature of a kernel's plain Go version.
type twin struct {
	name      string // of its kernel
	signature *types.Signature
}

func (t twin) generic() bool { return t.signature.TypeParams().Len() > 0 }

func (t twin) precisions() []precision {
	if t.generic() {
		return []precision{float64s, float32s}
	}
	return []precision{float64s}
}

// in is the twin in one precision.
func (t twin) in(p precision) twin {
	if !t.generic() {
		return t
	}
	float := types.Universe.Lookup(p.name).Type()
	instance, err := types.Instantiate(nil, t.signature, []types.Type{float}, false)
	if err != nil {
		panic(err)
	}
	return twin{t.name + p.suffix, instance.(*types.Signature)}
}

// symbol is the function that the assembly goes to in its place. A generic one has none of its own.
func (t twin) symbol(p precision) string {
	if t.generic() {
		return fmt.Sprint(t.name, twinSuffix, 8*p.bytes)
	}
	return t.name + twinSuffix
}

// text is what follows the name in a declaration, type parameters aside.
func (t twin) text() string {
	plain := types.NewSignatureType(nil, nil, nil, t.signature.Params(), t.signature.Results(), false)
	return strings.TrimPrefix(types.TypeString(plain, func(p *types.Package) string {
		return strings.TrimPrefix(p.Name(), "kernel")
	}), "func")
}

// forwarder is a function of the given name that calls the twin.
func (t twin) forwarder(name string, p precision) string {
	var arguments []string
	for parameter := range t.signature.Params().Variables() {
		arguments = append(arguments, parameter.Name())
	}
	call := fmt.Sprintf("%s%s(%s)", t.name, twinSuffix, strings.Join(arguments, ", "))
	if t.signature.Results().Len() > 0 {
		call = "return " + call
	}
	return fmt.Sprintf("func %s%s {\n%s\n}\n\n", name, t.in(p).text(), call)
}

// scope holds the package's declarations, once readTwins has run.
var scope *types.Scope

// packageConstant is the value of an integer constant of the package.
func packageConstant(name string) int {
	value, _ := goconstant.Int64Val(scope.Lookup(name).(*types.Const).Val())
	return int(value)
}

// packageFloat is the value of any number that is a constant of the package.
func packageFloat(name string) constant {
	value, _ := goconstant.Float64Val(scope.Lookup(name).(*types.Const).Val())
	return constant(value)
}

// readTwins finds the package's twins, by the name of their kernel.
func readTwins() (map[string]twin, error) {
	names, err := filepath.Glob(filepath.Join(packageDir, "*.go"))
	if err != nil {
		return nil, err
	}
	positions := token.NewFileSet()
	var files []*ast.File
	for _, name := range names {
		file, err := parser.ParseFile(positions, name, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		if !ast.IsGenerated(file) && !strings.HasSuffix(name, "_test.go") {
			files = append(files, file)
		}
	}
	// Only signatures matter, so missing imports and the files not yet generated are no fault.
	lenient := types.Config{IgnoreFuncBodies: true, Importer: onlyUnsafe{}, Error: func(error) {}}
	pkg, _ := lenient.Check("kernel", positions, files, nil)
	scope = pkg.Scope()
	twins := map[string]twin{}
	for _, name := range scope.Names() {
		signature, isFunc := scope.Lookup(name).Type().(*types.Signature)
		if kernelName, ok := strings.CutSuffix(name, twinSuffix); ok && isFunc {
			twins[kernelName] = twin{kernelName, signature}
		}
	}
	return twins, nil
}

// onlyUnsafe imports the one package that signatures refer to.
type onlyUnsafe struct{}

func (onlyUnsafe) Import(path string) (*types.Package, error) {
	if path != "unsafe" {
		return nil, errors.ErrUnsupported
	}
	return types.Unsafe, nil
}

// declarations are the Go side of one processor's assembly.
type declarations struct{ strings.Builder }

// begin starts an assembly function with the twin's signature.
func (d *declarations) begin(name string, t twin) {
	fmt.Fprintf(d, "//go:noescape\nfunc %s%s\n\n", name, t.text())
	asm.Function(name)
	asm.Signature(gotypes.NewSignature(nil, t.signature))
	labels = 0
}

func (d *declarations) keepTwin(t twin, p precision) {
	if t.generic() {
		d.WriteString(t.forwarder(t.symbol(p), p))
	}
	fmt.Fprintf(d, "var _ = %s // linters do not read assembly\n\n", t.symbol(p))
}

// writeTables gathers the kernels that come in both precisions, for generic code to call.
func writeTables(twins map[string]twin) error {
	var fields strings.Builder
	var generic []twin
	for _, k := range kernels {
		if t := twins[k.name]; t.generic() {
			generic = append(generic, t)
			fmt.Fprintf(&fields, "%s%s func%s\n", strings.ToUpper(k.name[:1]), k.name[1:], t.text())
		}
	}
	text := "// Set has the kernels of one precision. The twin of each says what it does.\n"
	text += "type Set[T Float] struct {\n" + fields.String() + "}\n\n"
	for _, p := range []precision{float64s, float32s} {
		text += fmt.Sprintf("var %sSet = Set[%[1]s]{\n", p.name)
		for _, t := range generic {
			text += t.in(p).name + ",\n"
		}
		text += "}\n\n"
	}
	return writeGo("kernels_set.go", "", text)
}

// writeForwarders makes each kernel call its twin on the processors that have no assembly.
func writeForwarders(twins map[string]twin) error {
	var body strings.Builder
	for _, k := range slices.Concat(kernels, hints) {
		t := twins[k.name]
		for _, p := range t.precisions() {
			body.WriteString(t.forwarder(t.in(p).name, p))
		}
	}
	var others []string
	for _, p := range processors {
		others = append(others, "!"+p.name())
	}
	return writeGo("kernels_other.go", "//go:build "+strings.Join(others, " && ")+"\n\n", body.String())
}

func writeGo(name, constraint, body string) error {
	if strings.Contains(body, "unsafe.") {
		body = "import \"unsafe\"\n\n" + body
	}
	text, err := format.Source([]byte(banner + constraint + "package kernel\n\n" + body))
	if err != nil {
		return err
	}
	return write(name, text)
}
