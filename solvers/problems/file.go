// Package problems makes objectives of problem files, which are written in Starlark and derived exactly.
// [Compile] loads a file, [Lookup] finds a built-in one, and [File.New] gives its [Problem].
package problems

import (
	"embed"
	"fmt"
	"strings"
	"sync"

	"sgdtui/solvers"
	"sgdtui/solvers/internal/script"
)

// File is a problem file that has loaded. It never changes. [File.New] makes its objective.
type File struct {
	Name, Summary, Paper string
	Source               string
	Options              []solvers.Option
	TakesData            bool    // its loss is of rows of data, and no plain function
	ReadsClasses         bool    // it asks how many classes there are
	ScalesTarget         bool    // it allows a regression's target to be standardised
	Noise                float64 // what the file suggests for a function's noise; usually 0

	program *script.Program
}

// Compile loads a problem file's text. Its error gives the name, the line and the cause.
func Compile(name, text string) (*File, error) {
	text = script.PlainText(text)
	p, err := script.LoadProblem(name, text)
	if err != nil {
		return nil, err
	}
	return &File{
		Name: name, Summary: p.Summary, Paper: p.Paper, Source: text, Options: p.OwnOptions(),
		TakesData: p.TakesData, ReadsClasses: p.ReadsClasses, ScalesTarget: p.ScalesTarget, Noise: p.Noise, program: p,
	}, nil
}

//go:embed *.star
var library embed.FS

var builtIn = sync.OnceValue(func() (files []*File) {
	entries, _ := library.ReadDir(".")
	for _, entry := range entries {
		text, _ := library.ReadFile(entry.Name())
		file, err := Compile(strings.TrimSuffix(entry.Name(), ".star"), string(text))
		if err != nil {
			panic(err)
		}
		files = append(files, file)
	}
	return files
})

// BuiltIn lists the built-in problem files by name. Callers must not change them.
func BuiltIn() []*File { return builtIn() }

// Lookup finds a built-in problem file.
func Lookup(name string) (*File, error) {
	var names []string
	for _, file := range BuiltIn() {
		if strings.EqualFold(file.Name, name) {
			return file, nil
		}
		names = append(names, file.Name)
	}
	return nil, fmt.Errorf("unknown problem %q: choose from %s, or give a FILE.star", name, strings.Join(names, ", "))
}

// Settle checks options such as "scale=0.5". It returns the text of each of the file's options, by name.
func (f *File) Settle(options string) (map[string]string, error) {
	settings, err := (&solvers.Method{Name: f.Name, Options: f.Options}).Defaults().Apply(options)
	if err != nil {
		return nil, err
	}
	texts := map[string]string{}
	for _, o := range f.Options {
		texts[o.Name] = settings.Text(o.Name)
	}
	return texts, nil
}
