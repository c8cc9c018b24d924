package solvers

import (
	"embed"
	"fmt"
	"strings"
	"sync"

	"sgdtui/solvers/internal/script"
)

// ProblemFile is a problem file that has loaded. It never changes. [ProblemFile.New] makes its objective.
type ProblemFile struct {
	Name, Summary, Paper string
	Source               string
	Options              []Option
	TakesData            bool    // its loss is of rows of data, and no plain function
	ReadsClasses         bool    // it asks how many classes there are
	ScalesTarget         bool    // it allows a regression's target to be standardised
	Noise                float64 // what the file suggests for a function's noise; usually 0

	program *script.Program
}

// CompileProblem loads a problem file's text. Its error gives the name, the line and the cause.
func CompileProblem(name, text string) (*ProblemFile, error) {
	text = plainText(text)
	p, err := script.LoadProblem(name, text)
	if err != nil {
		return nil, err
	}
	return &ProblemFile{
		Name: name, Summary: p.Summary, Paper: p.Paper, Source: text, Options: ownOptions(p),
		TakesData: p.TakesData, ReadsClasses: p.ReadsClasses, ScalesTarget: p.ScalesTarget, Noise: p.Noise, program: p,
	}, nil
}

//go:embed problems/*.star
var problemLibrary embed.FS

var builtInProblems = sync.OnceValue(func() (files []*ProblemFile) {
	entries, _ := problemLibrary.ReadDir("problems")
	for _, entry := range entries {
		text, _ := problemLibrary.ReadFile("problems/" + entry.Name())
		file, err := CompileProblem(strings.TrimSuffix(entry.Name(), ".star"), string(text))
		if err != nil {
			panic(err)
		}
		files = append(files, file)
	}
	return files
})

// ProblemFiles lists the built-in problem files by name. Callers must not change them.
func ProblemFiles() []*ProblemFile { return builtInProblems() }

// LookupProblem finds a built-in problem file.
func LookupProblem(name string) (*ProblemFile, error) {
	var names []string
	for _, file := range ProblemFiles() {
		if strings.EqualFold(file.Name, name) {
			return file, nil
		}
		names = append(names, file.Name)
	}
	return nil, fmt.Errorf("unknown problem %q: choose from %s, or give a FILE.star", name, strings.Join(names, ", "))
}

// Settle checks options such as "scale=0.5". It returns the text of each of the file's options, by name.
func (f *ProblemFile) Settle(options string) (map[string]string, error) {
	settings, err := (&Method{Name: f.Name, Options: f.Options}).Defaults().Apply(options)
	if err != nil {
		return nil, err
	}
	texts := map[string]string{}
	for _, o := range f.Options {
		texts[o.Name] = settings.Text(o.Name)
	}
	return texts, nil
}
