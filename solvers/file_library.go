package solvers

import (
	"embed"
	"strings"
)

// library holds the built-in method files. One that names its family is a method. Any other is the
// plain twin of a method in Go, which gives it as its Source.
//
//go:embed methods/*.star
var library embed.FS

func init() {
	files, _ := library.ReadDir("methods")
	for _, file := range files {
		name := strings.TrimSuffix(file.Name(), ".star")
		if text := source(name); strings.Contains(text, "\nfamily") {
			registerLazily(name, func() *Method {
				method, err := fileMethod(name, text)
				if err != nil {
					panic(err)
				}
				return method
			})
		}
	}
}

// source is the text of a built-in method file.
func source(name string) string {
	text, err := library.ReadFile("methods/" + name + ".star")
	if err != nil {
		panic(err)
	}
	return string(text)
}
