package export

import (
	"errors"
	"io"
	"strings"

	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/output"
	"sgdtui/internal/race/weights"
)

// Results names the files in which a race leaves what it found. Any may be empty.
type Results struct {
	Weights, Model, Config string
	// Metric names the column by which the best run is chosen. It is the validation loss if empty or,
	// with no validation rows, the objective.
	Metric string
}

type result struct {
	output.Named
	write func(io.Writer, *race.Frame) error
}

func (r Results) all() []result {
	return []result{
		{output.Named{Flag: "--weights-out", Path: r.Weights}, writeWeights},
		{output.Named{Flag: "--model-out", Path: r.Model}, r.writeModel},
		{output.Named{Flag: "--config-out", Path: r.Config}, r.writeConfig},
	}
}

// Named lists the files, for [output.Check].
func (r Results) Named() (named []output.Named) {
	for _, each := range r.all() {
		named = append(named, each.Named)
	}
	return named
}

// Save writes each file that it can, and none over one that the race has read.
func (r Results) Save(frame *race.Frame) error {
	return r.save(frame, (*output.File).Commit)
}

// SaveUnfinished is Save for a race that was cut short. It replaces no file, and returns the paths
// that it wrote.
func (r Results) SaveUnfinished(frame *race.Frame) (paths []string, err error) {
	err = r.save(frame, func(file *output.File) error {
		path, err := file.CommitUnfinished()
		if err == nil {
			paths = append(paths, path)
		}
		return err
	})
	return paths, err
}

func (r Results) save(frame *race.Frame, commit func(*output.File) error) (err error) {
	for _, each := range r.all() {
		err = errors.Join(err, each.save(frame, commit))
	}
	return err
}

func (r result) save(frame *race.Frame, commit func(*output.File) error) error {
	// The dashboard may have opened other data since the flags were checked.
	if err := output.Check(frame.Spec.Inputs(), r.Named); err != nil || r.Path == "" {
		return err
	}
	file, err := output.Create(r.Path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if err := r.write(file, frame); err != nil {
		return err
	}
	return commit(file)
}

// writeWeights writes the reported weights of every run in the frame.
func writeWeights(w io.Writer, frame *race.Frame) error {
	var sets []weights.Set
	for _, lane := range frame.Lanes {
		for _, run := range lane.Runs {
			sets = append(sets, weights.Set{Lane: lane.Number, Seed: run.Seed, Values: run.Weights})
		}
	}
	return weights.Write(w, frame.Lab.Layers(), sets, frame.Lab.WeightsRevision())
}

func (r Results) writeConfig(w io.Writer, frame *race.Frame) error {
	text, err := frame.Spec.Marshal(config.FolderOf(r.Config))
	if err != nil {
		return err
	}
	return output.Bytes(text)(w)
}

// Interrupted is the error of a race that was cut short. It names the files that were kept.
func Interrupted(kept []string) error {
	if len(kept) == 0 {
		return errors.New("interrupted")
	}
	return errors.New("interrupted: what was done so far is in " + strings.Join(kept, ", "))
}
