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
	text      string // what follows the name in a declaration
	signature *types.Signature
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
			text := types.TypeString(signature, types.RelativeTo(pkg))
			twins[kernelName] = twin{strings.TrimPrefix(text, "func"), signature}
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
	fmt.Fprintf(d, "//go:noescape\nfunc %s%s\n\n", name, t.text)
	asm.Function(name)
	asm.Signature(gotypes.NewSignature(nil, t.signature))
	labels = 0
}

func (d *declarations) keepTwin(name string) {
	fmt.Fprintf(d, "var _ = %s%s // linters do not read assembly\n\n", name, twinSuffix)
}

// writeForwarders makes each kernel call its twin on the processors that have no assembly.
func writeForwarders(twins map[string]twin) error {
	var body strings.Builder
	for _, k := range slices.Concat(kernels, hints) {
		t := twins[k.name]
		var arguments []string
		for parameter := range t.signature.Params().Variables() {
			arguments = append(arguments, parameter.Name())
		}
		call := fmt.Sprintf("%s%s(%s)", k.name, twinSuffix, strings.Join(arguments, ", "))
		if t.signature.Results().Len() > 0 {
			call = "return " + call
		}
		fmt.Fprintf(&body, "func %s%s {\n%s\n}\n\n", k.name, t.text, call)
	}
	var others []string
	for _, p := range processors {
		others = append(others, "!"+p.name())
	}
	return writeGo("kernels_other.go", "//go:build "+strings.Join(others, " && ")+"\n\n", body.String())
}

func writeGo(name, constraint, body string) error {
	text, err := format.Source([]byte(banner + constraint + "package kernel\n\nimport \"unsafe\"\n\n" + body))
	if err != nil {
		return err
	}
	return write(name, text)
}
