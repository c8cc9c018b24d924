package output

import (
	"fmt"
	"os"

	"sgdtui/internal/race/config"
)

// Named is an output and the flag that names it. An empty path is an output that is not wanted.
type Named struct{ Flag, Path string }

// Out is the output of the flag --out.
func Out(path string) Named { return Named{"--out", path} }

// Standard is the path that stands for standard input or output.
const Standard = "-"

func (n Named) String() string {
	if n.Path == Standard {
		return "standard output"
	}
	return n.Flag + " " + n.Path
}

// Streams are what the path [Standard] stands for. Only an [os.File] can clash with anything.
type Streams struct{ In, Out any }

// Check is [Streams.Check] with the process's own streams.
func Check(inputs []string, outputs ...Named) error {
	return Streams{os.Stdin, os.Stdout}.Check(inputs, outputs...)
}

// Check refuses, before any work is done, an output that cannot be written or that is one of the
// other files, however each is named.
func (s Streams) Check(inputs []string, outputs ...Named) error {
	const clash = "%s would overwrite %s: choose another name"
	type used struct {
		place
		what string
	}
	var taken []used
	for _, path := range inputs {
		// An input that is not there will be reported by whoever reads it.
		at, err := find(path, s.In)
		switch {
		case err != nil || at.present == nil:
		case path == Standard:
			taken = append(taken, used{at, "the file on standard input"})
		default:
			taken = append(taken, used{at, "the input " + path})
		}
	}
	standardTaken := false
	for _, out := range outputs {
		if out.Path == "" {
			continue
		}
		if out.Path == Standard && standardTaken {
			return config.Wrongf(clash, out.Flag+` "-"`, "what goes to standard output")
		}
		standardTaken = standardTaken || out.Path == Standard
		at, err := find(out.Path, s.Out)
		if err != nil && out.Path == Standard {
			continue
		}
		for _, other := range taken {
			if err == nil && at.is(other.place) {
				return config.Wrongf(clash, out, other.what)
			}
		}
		if !at.stream { // opening a pipe would use it up
			trial, err := Create(out.Path)
			if err != nil {
				return fmt.Errorf("%s %w", out.Flag, err)
			}
			trial.Discard()
		}
		taken = append(taken, used{at, out.String()})
	}
	return nil
}

func find(path string, standard any) (place, error) {
	if path != Standard {
		return locate(path)
	}
	file, _ := standard.(*os.File)
	info, err := file.Stat() // a nil file gives an error
	return place{present: info, stream: true}, err
}
