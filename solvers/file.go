package solvers

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"regexp"
	"slices"

	"sgdtui/solvers/engine"
	"sgdtui/solvers/internal/script"
)

// Compile makes a method of a method file's text. [Parse] then knows it by its ID, which is the name
// and a hash of the text, so equal files are one method.
//
// If the file does not load, the error gives its name, the line and the cause. The method is then
// a stand-in whose first iteration faults with that error, so that a race can go on without it.
func Compile(name, text string) (*Method, error) {
	text = script.PlainText(text)
	method, err := fileMethod(name, text)
	if err != nil {
		method = standIn(name, text, err)
	}
	method.Family = engine.Custom
	hash := sha256.Sum256([]byte(text))
	return Remember(method, hex.EncodeToString(hash[:6])), err
}

func fileMethod(name, text string) (*Method, error) {
	p, err := script.Load(name, text)
	if err != nil {
		return nil, err
	}
	options, err := optionsOf(p)
	if err != nil {
		return nil, err
	}
	m := &Method{
		Name: name, Summary: p.Summary, Paper: p.Paper, Family: engine.Family(p.Family), Rank: p.Rank, Cost: p.Cost,
		Options: options, Prox: p.Prox, NeedsPenalty: p.NeedsPenalty, Source: text, Logs: p.Logs,
		Start: func(it *Iteration) Rule { return startFile(p, it) },
	}
	m.ignoresStep = m.Has("step") && !p.ReadsAlpha
	m.Work = Work{
		Table: p.KeepsTable,
		// This is asked without a problem, so startFile checks a count that depends on n.
		Vectors: func(s Settings) int { return p.Vectors(laneOf(Shape{Samples: 1}, nil, s)) },
		Evals:   func(n, _ float64, s Settings) float64 { return p.Evals(laneOf(Shape{Samples: int(n)}, nil, s)) },
	}
	m.Tuning = Tuning{
		Guess: p.Guess, Keep: p.Keep, Epochs: p.Epochs, Stale: p.Stale,
		SafeStep: func(c Smoothness, _ Settings) float64 { return p.SafeStep(c.BatchL, c.NoiseL) },
	}
	if slices.ContainsFunc(p.Options, isAutomatic) { // the facts may take passes over the data
		m.Tuning.Complete = func(facts Facts, s Settings) Settings { return completeFile(p, facts, s) }
	}
	return m, nil
}

func isAutomatic(o *script.Option) bool { return o.Default == engine.Auto }

// optionsOf is a lane's options as the file changes them, followed by the file's own.
func optionsOf(p *script.Program) ([]Option, error) {
	options := engine.BatchOptions(engine.Fixed)
	for _, change := range p.Defaults {
		refuse := func(cause any) error {
			return &script.Error{File: p.Name, Line: change.Line, Cause: fmt.Sprint(cause)}
		}
		at := slices.IndexFunc(options, func(o Option) bool { return o.Name == change.Name })
		switch {
		case at < 0:
			return nil, refuse("a file cannot give " + change.Name + " a default")
		case change.Default != "":
			set, err := (&Method{Name: "options", Options: options}).Defaults().With(change.Name, change.Default)
			if err != nil {
				return nil, refuse(err)
			}
			options[at].Default = set.Text(change.Name)
		case change.Name == "batch":
			options = slices.Delete(options, at, at+1)
		case change.Name == "step":
			options = slices.DeleteFunc(options, func(o Option) bool { return o.Name != "batch" })
		default:
			return nil, refuse("only step and batch can be None")
		}
	}
	return append(options, p.OwnOptions()...), nil
}

// completeFile leaves an option automatic if its function fails. The run's first step reports why.
func completeFile(p *script.Program, facts Facts, s Settings) Settings {
	lane := laneOf(facts.Shape, func() (Constants, bool) { return facts.Constants, facts.L > 0 }, s)
	lane.Iterations = facts.Iterations
	for i, x := range p.Automatic(lane) {
		o := p.Options[i]
		if o.Rounded && x > 0 && o.Contains(twoDigits(x)) {
			x = twoDigits(x)
		}
		if !math.IsNaN(x) {
			s = s.OrNumber(o.Name, x)
		}
	}
	return s
}

// laneOf is a run as a file sees it. constants is nil where they cannot be known.
func laneOf(shape Shape, constants func() (Constants, bool), s Settings) script.Lane {
	return script.Lane{Shape: shape, Constants: constants, Batch: s.Batch(shape.Samples), Option: s.Text}
}

var quotedWord = regexp.MustCompile(`["'“‘]([a-z0-9][a-z0-9_-]{0,31})["'”’]`)

// standIn is the method of a file that does not load. Its lane may have been given the file's own
// options, so any word that the text quotes passes as an option's name or value.
func standIn(name, text string, fault error) *Method {
	m := &Method{
		Name: name, Summary: "does not load", Prox: true, Source: text, Options: engine.BatchOptions(engine.Fixed),
		Start: func(*Iteration) Rule { return faulty{fault} },
	}
	words := []string{"true", "false", engine.Auto}
	const mostWords = 200 // more than a file may have options for
	for _, match := range quotedWord.FindAllStringSubmatch(text, mostWords) {
		words = append(words, match[1])
	}
	anyNumber := &engine.Range{Text: "a number", Contains: func(float64) bool { return true }}
	for _, word := range words[3:] {
		if !m.Has(word) && !(engine.Option{Name: word}).IsCommon() {
			m.Options = append(m.Options, Option{Name: word, Default: "0", Words: words, Numbers: anyNumber})
		}
	}
	return m
}

// faulty is the rule of a file that cannot start.
type faulty struct{ fault error }

func (r faulty) Step(*Iteration) error { return r.fault }
func (r faulty) Clone() Rule           { return r }
