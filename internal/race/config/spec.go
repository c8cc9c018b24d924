// Package config describes a race as a value, [Spec]: settings plus timed edits. Keys, flags, files, lessons
// and sweeps all make that value. The package has its defaults, its checks and its file, and loads no data.
package config

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sgdtui/data"
	"sgdtui/internal/kernel/number"
	"sgdtui/network"
	"sgdtui/solvers"
)

// FormatVersion is the version of the saved races that this program writes.
const FormatVersion = 3

// Limits on a race.
const (
	MaxLanes = 64
	MaxSeeds = 1000
)

// Spec is a race. Its keys are the command line's flags. Treat it as immutable: its methods return
// changed copies. A nil or empty field that has no fixed default takes the data set's.
type Spec struct {
	// Version is that of the file that the race came from, until it is prepared. An older race has its data read
	// as it was then. One of version 1 also gets that version's defaults, in which biases are penalised.
	Version int `toml:"version"`
	Problem

	Seed  int64 `toml:"seed"`
	Seeds int   `toml:"seeds"`
	// At most one budget applies to each lane. With neither, the race has no end.
	Iters  *int64  `toml:"iters,omitempty"`
	Epochs float64 `toml:"epochs,omitempty"`
	// Step and Batch are for lanes that name none.
	Step  string `toml:"step,omitempty"`
	Batch int64  `toml:"batch,omitempty"`

	// LastLane is the highest lane number used so far.
	LastLane int    `toml:"last-lane,omitempty"`
	Lanes    []Lane `toml:"lane"`
	// MethodFiles is saved by Marshal, with the text of every version that the lanes use.
	MethodFiles []MethodFile `toml:"-"`

	gapWithinRace bool // GapEpochs, if it is 0, is to be the race's own epochs
}

// Problem is the part of a race that all its lanes and seeds share.
type Problem struct {
	Data
	Model
	Own
	Sampling        solvers.Sampling `toml:"sampling"`
	Start           []float64        `toml:"start,omitempty"` // every run's first weights
	WeightsIn       string           `toml:"weights-in,omitempty"`
	WeightsChecksum string           `toml:"weights-checksum,omitempty"`
	RecordEvery     int64            `toml:"record-every,omitempty"` // 0 is automatic
	RecordEpochs    float64          `toml:"record-epochs,omitempty"`
}

// Data says what to load.
type Data struct {
	Source      string   `toml:"data,omitempty"` // empty for a function
	Checksum    string   `toml:"checksum,omitempty"`
	ValSource   string   `toml:"val-data,omitempty"`
	ValChecksum string   `toml:"val-checksum,omitempty"`
	Samples     int      `toml:"samples,omitempty"`
	Target      string   `toml:"target,omitempty"`
	Drop        []string `toml:"drop,omitempty"`
	Categorical []string `toml:"categorical,omitempty"`
	Numeric     []string `toml:"numeric,omitempty"`
	// Types is what was guessed of each column. It binds only the file that Checksum names.
	Types         []data.Type  `toml:"column-types,omitempty"`
	Image         data.Image   `toml:"image,omitempty"`
	PercentPoints bool         `toml:"percent-points,omitempty"`
	Task          data.Task    `toml:"task"`
	Scale         data.Scaling `toml:"scale"`
	Validation    *float64     `toml:"validation,omitempty"`
	DataSeed      int64        `toml:"data-seed"`

	Test         float64 `toml:"test,omitempty"`
	TestSource   string  `toml:"test-data,omitempty"`
	TestChecksum string  `toml:"test-checksum,omitempty"`
}

// Model says what to minimise.
type Model struct {
	Hidden     string             `toml:"hidden,omitempty"`    // "4,4", "c5x8,p2,64" or "none"
	Precision  int                `toml:"precision,omitempty"` // in bits; 0 is 64
	Activation network.Activation `toml:"activation,omitempty"`
	Loss       network.Loss       `toml:"loss,omitempty"`
	NoBias     *bool              `toml:"no-bias,omitempty"`
	L2         *float64           `toml:"l2,omitempty"`
	Penalty    solvers.Penalty    `toml:"penalty"`
	// PenalizeBias makes l2 and the penalty count the biases.
	PenalizeBias *bool `toml:"penalize-bias,omitempty"`
	NoGap        bool  `toml:"no-gap,omitempty"`
	// GapEpochs is the passes over the rows that the search for the optimum may take; 0 is patient.
	GapEpochs float64 `toml:"gap-epochs,omitempty"`
}

// Default is the lecture's race.
func Default() Spec {
	const seed = 5000
	return Spec{
		Version: FormatVersion, Seed: seed, Seeds: 1,
		Source: "demo", Task: data.TaskAuto, Scale: data.ScaleAuto, DataSeed: seed,
		Sampling: solvers.Uniform,
	}
}

// WithStepAndBatch gives the race's step and batch to settings that name none.
func (s Spec) WithStepAndBatch(settings solvers.Settings) (_ solvers.Settings, err error) {
	if s.Step != "" && settings.Method().Has("step") && !settings.IsSet("step") {
		if settings, err = settings.With("step", s.Step); err != nil {
			return settings, err
		}
	}
	if s.Batch != 0 && settings.Method().Has("batch") && !settings.IsSet("batch") {
		return settings.With("batch", strconv.FormatInt(s.Batch, 10))
	}
	return settings, nil
}

// numbered gives a number to each lane that has none.
func (s Spec) numbered() Spec {
	s.Lanes = slices.Clone(s.Lanes)
	for _, lane := range s.Lanes {
		s.LastLane = max(s.LastLane, lane.Number)
	}
	for i := range s.Lanes {
		if s.Lanes[i].Number == 0 {
			s.LastLane++
			s.Lanes[i].Number = s.LastLane
		}
	}
	return s
}

// WithMethods replaces the lanes by one for each of the settings, numbered from 1.
func (s Spec) WithMethods(methods ...solvers.Settings) Spec {
	s.Lanes, s.LastLane = nil, 0
	for _, method := range methods {
		s.Lanes = append(s.Lanes, Lane{Method: method})
	}
	return s.numbered()
}

// ParseStart reads weights such as "-1.2,1". It gives nil for none.
func ParseStart(text string) (start []float64, _ error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	for field := range strings.SplitSeq(strings.Trim(text, "[]() "), ",") {
		w, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		if err != nil || !number.IsFinite(w) {
			return nil, fmt.Errorf("the start cannot have %q: give a number for each weight, such as -1.2,1", field)
		}
		start = append(start, w)
	}
	return start, nil
}

// Regularised reports whether l2 or a penalty is added to the loss.
func (p Problem) Regularised() bool { return *p.L2 > 0 || p.Penalty.Kind != solvers.NoPenalty }

// NamesRows reports whether the user has said which rows to record. Those are never estimated.
func (p *Problem) NamesRows() bool { return p.RecordEvery > 0 || p.RecordEpochs > 0 }

// OlderFormat is the race's version if that is an earlier one, and otherwise 0.
func (s Spec) OlderFormat() int {
	if s.Version == FormatVersion {
		return 0
	}
	return s.Version
}
