package lesson

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/lesson/formula"
	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
)

// Conclusion is what a stage says once its run has ended: its own words if they hold, else why not.
type Conclusion struct {
	Text  string
	Holds bool
	// Changed says that the race is no longer the stage's own, so that a failure is nobody's mistake.
	Changed bool

	reason   string             // why it does not hold
	measures map[string]float64 // nil if the run was not fit to be measured
}

// Limits on a stage, which bound the work of judging it.
const (
	mostFormulas = 100
	mostLetters  = 4000 // in a conclusion that has formulas
)

// Conclude judges the race on screen. opened is the race as the stage began it. It fails only if ctx ends.
func (s *Stage) Conclude(ctx context.Context, opened config.Spec, frame *race.Frame) (Conclusion, error) {
	if s.Happened == "" && s.Tried == nil && !s.isMarked() {
		return Conclusion{}, nil
	}
	return s.conclude(ctx, frame, changeOf(opened, frame))
}

func (s *Stage) conclude(ctx context.Context, frame *race.Frame, change change) (Conclusion, error) {
	if change.other != "" {
		return ownExperiment(change.other), nil
	}
	if fault := s.faultIn(frame); fault != "" {
		return s.failed(fault, change.any), nil
	}
	run := &readings{ctx: ctx, frame: frame, mean: s.View == "theory"}
	run.x, _ = metrics.Named(cmp.Or(s.X, "iteration"))
	scope := &formula.Scope{Named: s.Measure, Read: run.read, Parting: run.parting}
	for i := 0; i < len(s.Tried) && change.any; i++ {
		text, fault, err := s.Tried[i].test(scope)
		err = cmp.Or(ctx.Err(), err)
		if err != nil || fault == "" {
			return Conclusion{Text: text, Holds: true, Changed: true}, err
		}
	}
	switch {
	case change.schedule != "":
		return ownExperiment(change.schedule), nil
	case change.any && len(s.Holds) == 0:
		return ownExperiment("the race has been changed, and the lesson gives no conditions to test"), nil
	}
	conclusion, err := s.judge(scope, change.any)
	return conclusion, cmp.Or(ctx.Err(), err)
}

// ownExperiment stands for a conclusion that speaks of another race.
func ownExperiment(change string) Conclusion {
	text := "This is now your own experiment: " + change + ". home brings back the lesson's."
	return Conclusion{Text: text, Changed: true, reason: change}
}

// failed stands for a conclusion that is false of the run.
func (s *Stage) failed(reason string, changed bool) Conclusion {
	opening := "The lesson's conclusion does not hold on this run. "
	if s.isMarked() {
		opening = "Not passed yet. "
	} else if changed {
		opening = "Your change gives another outcome than the lesson's. "
	}
	reason = oneLine(reason)
	return Conclusion{Text: opening + reason, Changed: changed, reason: reason}
}

// change is how a race differs from the one that the stage opened. A conclusion's words name the
// problem, the methods and their schedules, which no formula checks.
type change struct {
	any      bool
	schedule string // which only a suggested edit may change
	other    string // of the problem or the methods
}

func changeOf(opened config.Spec, frame *race.Frame) (c change) {
	now, samples, names := frame.Spec, frame.Lab.Samples(), frame.LaneNames()
	moved := !slices.Equal(opened.Start, now.Start) // which is no more of a change than another seed is
	opened.Start = now.Start
	if !reflect.DeepEqual(opened.Problem, now.Problem) {
		return change{any: true, other: "the problem has changed"}
	}
	c.any = moved || now.Seed != opened.Seed || now.Seeds != opened.Seeds || len(now.Lanes) != len(opened.Lanes) ||
		now.Budget(samples) != opened.Budget(samples)
	for _, was := range opened.Lanes {
		at := slices.IndexFunc(now.Lanes, func(l config.Lane) bool { return l.Number == was.Number })
		if at < 0 {
			return change{any: true, other: fmt.Sprintf("lane %d has gone", was.Number)}
		}
		lane := now.Lanes[at]
		methods, schedules := methodsAndSchedules(lane)
		formerMethods, formerSchedules := methodsAndSchedules(was)
		if !slices.Equal(methods, formerMethods) {
			return change{any: true, other: fmt.Sprintf("lane %d has changed its method", was.Number)}
		}
		if !slices.Equal(schedules, formerSchedules) {
			c.schedule = names[at] + " has changed its schedule"
		}
		c.any = c.any || lane.Method.String() != was.Method.String() || !slices.Equal(lane.Edits, was.Edits)
	}
	return c
}

// methodsAndSchedules lists the methods that a lane runs in turn, and its schedules.
func methodsAndSchedules(lane config.Lane) (methods, schedules []string) {
	for _, stretch := range lane.Stretches() {
		methods = append(methods, stretch.Settings.Method().Name)
		schedules = append(schedules, stretch.Settings.Text("schedule"))
	}
	return slices.Compact(methods), slices.Compact(schedules)
}

// faultIn says what makes a run unfit to be judged; "" if nothing does.
func (s *Stage) faultIn(frame *race.Frame) string {
	for i := range frame.Lanes {
		lane := &frame.Lanes[i]
		if lane.Fault != nil {
			return lane.Fault.Error()
		}
		if spent := overspending(frame, lane); spent > 0 && s.runsSubmission(frame.Spec, lane.Lane) {
			const sentence = "It overspent: its last iteration took it to %s epochs, and the budget is %s."
			return fmt.Sprintf(sentence, format.Number(spent), format.Number(frame.Spec.Epochs))
		}
	}
	return ""
}

// overspending is the epochs of a run that has gone well past its budget, or else 0. A budget is
// checked between iterations, and a fair last one may take a full gradient and two batches.
func overspending(frame *race.Frame, lane *race.LaneFrame) float64 {
	budget, samples := frame.Spec.Epochs, frame.Lab.Samples()
	const leeway = 10 // a tenth of the budget is never held against a hand-in
	fairLast := 1 + 2*float64(lane.Settings.Batch(samples))/float64(samples)
	allowed := budget + max(fairLast, budget/leeway)
	for i := range lane.Runs {
		if spent := lane.Runs[i].Now[metrics.Epochs]; budget > 0 && spent > allowed {
			return spent
		}
	}
	return 0
}

// judge tests the stage's own claim. It evaluates every formula, so that it finds any mistake in one.
func (s *Stage) judge(scope *formula.Scope, changed bool) (Conclusion, error) {
	measures := map[string]float64{}
	for _, name := range slices.Sorted(maps.Keys(s.Measure)) {
		value, err := scope.Number(name)
		if err != nil {
			return Conclusion{}, fmt.Errorf("measure.%s: %w", oneLine(name), err)
		}
		measures[name] = value
	}
	text, fault, err := s.test(scope)
	conclusion := Conclusion{Text: text, Holds: true, Changed: changed}
	if fault != "" {
		conclusion = s.failed(fault, changed)
	} else if s.isMarked() {
		conclusion.Text = strings.TrimSpace("Passed. " + text)
	}
	conclusion.measures = measures
	return conclusion, err
}

// test gives the claim's text, and how the first of its conditions to fail does so.
func (c Claim) test(scope *formula.Scope) (text, fault string, err error) {
	for _, condition := range c.Holds {
		found, err := scope.Fault(condition)
		if err != nil {
			return "", "", fmt.Errorf("holds: %w", err)
		}
		fault = cmp.Or(fault, found)
	}
	text, lacking, err := scope.Fill(c.Happened)
	if err != nil {
		return "", "", fmt.Errorf("happened: %w", err)
	}
	if lacking != "" {
		fault = cmp.Or(fault, "Here "+lacking+" has no finite value.")
	}
	return text, fault, nil
}

// checkConclusion judges a run with no rows, so that a mistyped formula shows when the file is read.
func (s *Stage) checkConclusion() error {
	formulas, tooLong := len(s.Measure), false
	for _, claim := range append([]Claim{s.Claim}, s.Tried...) {
		formulas += len(claim.Holds)
		tooLong = tooLong || len(claim.Happened) > mostLetters && strings.Contains(claim.Happened, "{")
	}
	if formulas > mostFormulas || tooLong {
		const limits = "a stage takes at most %d formulas in holds and measure, and %d letters in happened"
		return fmt.Errorf(limits, mostFormulas, mostLetters)
	}
	scope := &formula.Scope{Named: s.Measure, Read: s.checkReading, Parting: s.checkParting}
	for _, claim := range s.Tried {
		if claim.Happened == "" || len(claim.Holds) == 0 || s.Sweep != nil {
			return errors.New("tried is for a race, and needs happened and the holds that tell its edit from others")
		}
		if _, _, err := claim.test(scope); err != nil {
			return fmt.Errorf("tried: %w", err)
		}
	}
	_, err := s.judge(scope, false)
	return err
}

func (s *Stage) checkReading(name string, lane int) (_ formula.Curve, err error) {
	ofLanes := append(columnNames(metrics.Iteration), slices.Sorted(maps.Keys(derived))...)
	alone := []string{"n", "parameters"}
	isOption := slices.ContainsFunc(s.Race.Lanes, func(l config.Lane) bool { return l.Method.Method().Has(name) })
	if s.Sweep != nil {
		ofLanes, alone, isOption = s.Sweep.shown(), nil, false
	}
	switch {
	case lane == 0 && slices.Contains(ofLanes, name):
		err = fmt.Errorf("%s needs a lane, as in %s[1]", name, name)
	case lane == 0 && !slices.Contains(alone, name):
		err = fmt.Errorf("%s is not defined; define it in [stage.measure]", name)
	case lane > 0 && !s.mayHaveLane(lane):
		err = fmt.Errorf("the race has no lane %d", lane)
	case lane > 0 && !isOption:
		err = oneOf("a lane's quantity", name, ofLanes)
	}
	return formula.Curve{}, err
}

func (s *Stage) checkParting(lane, reference int, _ float64) (string, error) {
	if s.Sweep != nil {
		return "", errors.New("follows is for a race, and not for a sweep")
	}
	if last := max(lane, reference); !s.mayHaveLane(last) {
		return "", fmt.Errorf("the race has no lane %d", last)
	}
	return "", nil
}
