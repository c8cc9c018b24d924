package solvers

import (
	"embed"
	"strings"
)

// library holds the built-in method files. One that names its family is a method. Any other is the
// plain twin of a rule in Go.
//
//go:embed methods/*.star
var library embed.FS

func init() {
	files, _ := library.ReadDir("methods")
	for _, file := range files {
		name := strings.TrimSuffix(file.Name(), ".star")
		if strings.Contains(source(name), "\nfamily") {
			registerLazily(name, func() *Method { return builtInFile(name) })
		}
	}
}

// registerTwin registers a rule in Go that steps as the built-in file of its name does, only faster.
// The method is completed from that file, so that it is described once.
func registerTwin(m *Method) {
	registerLazily(m.Name, func() *Method {
		file := builtInFile(m.Name)
		m.Summary, m.Paper, m.Source = file.Summary, file.Paper, file.Source
		m.Options, m.Tuning = file.Options, file.Tuning
		m.Prox, m.NeedsPenalty = file.Prox, file.NeedsPenalty
		m.Work.Evals, m.Work.Vectors, m.Work.Table = file.Work.Evals, file.Work.Vectors, file.Work.Table
		return m
	})
}

func builtInFile(name string) *Method {
	method, err := fileMethod(name, source(name))
	if err != nil {
		panic(err)
	}
	return method
}

func source(name string) string {
	text, _ := library.ReadFile("methods/" + name + ".star") // an empty text does not load
	return string(text)
}
