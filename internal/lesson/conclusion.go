package lesson

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"sgdtui/internal/lesson/formula"
	"sgdtui/internal/race"
)

// Conclusion is what a stage says once its run has ended: its own words if they hold, else why not.
type Conclusion struct {
	Text  string
	Holds bool
}

// Limits on a stage, which bound the work of judging it.
const (
	mostFormulas = 100
	mostLetters  = 4000 // in a conclusion that has formulas
)

// Conclude judges the race on screen. opened is the race as the stage began it. It fails only if ctx ends.
func (s *Stage) Conclude(ctx context.Context, opened race.Spec, frame *race.Frame) (Conclusion, error) {
	if s.Happened == "" {
		return Conclusion{}, nil
	}
	if change := s.departure(opened, frame); change != "" {
		return Conclusion{Text: "The lesson's conclusion is not about this run: " + change + "."}, nil
	}
	run := &readings{ctx: ctx, frame: frame, mean: s.View == "theory"}
	run.x, _ = ColumnNamed(cmp.Or(s.X, "iteration"))
	conclusion, err := s.judge(run.read)
	return conclusion, cmp.Or(ctx.Err(), err)
}

// departure says how a race has stopped being the one that the conclusion speaks of. Its words name
// the problem and the methods, which no formula checks. With no conditions, nothing may differ.
func (s *Stage) departure(opened race.Spec, frame *race.Frame) string {
	now := frame.Spec
	if !reflect.DeepEqual(opened.Problem, now.Problem) {
		return "the problem has changed"
	}
	for i := range frame.Lanes {
		if lane := &frame.Lanes[i]; lane.Fault != nil {
			return fmt.Sprintf("lane %d was stopped by an error", lane.Number)
		}
	}
	unchanged := now.Seed == opened.Seed && now.Seeds == opened.Seeds && len(now.Lanes) == len(opened.Lanes) &&
		now.Budget(frame.Lab.Samples()) == opened.Budget(frame.Lab.Samples())
	for _, was := range opened.Lanes {
		lane, present := now.Lane(was.Number)
		if !present {
			return fmt.Sprintf("lane %d has gone", was.Number)
		}
		if !slices.Equal(methodsOf(lane), methodsOf(was)) {
			return fmt.Sprintf("lane %d has changed its method or schedule", was.Number)
		}
		unchanged = unchanged && lane.Method.String() == was.Method.String() && slices.Equal(lane.Edits, was.Edits)
	}
	if len(s.Holds) == 0 && !unchanged {
		return "the race has been changed, and the lesson gives no conditions to test"
	}
	return ""
}

// methodsOf lists the methods that a lane runs in turn, each with its schedule.
func methodsOf(lane race.Lane) (methods []string) {
	for _, stretch := range lane.Stretches() {
		methods = append(methods, stretch.Settings.Method().Name+" "+stretch.Settings.Text("schedule"))
	}
	return slices.Compact(methods)
}

// judge evaluates every formula, even after a condition has failed, so that it finds any fault.
func (s *Stage) judge(read func(name string, lane int) (formula.Curve, error)) (Conclusion, error) {
	scope := formula.Scope{Named: s.Measure, Read: read}
	for _, name := range slices.Sorted(maps.Keys(s.Measure)) {
		if _, err := scope.Number(name); err != nil {
			return Conclusion{}, fmt.Errorf("measure.%s: %w", oneLine(name), err)
		}
	}
	failure := ""
	for _, condition := range s.Holds {
		holds, found, err := scope.Holds(condition)
		if err != nil {
			return Conclusion{}, fmt.Errorf("holds: %w", err)
		}
		if !holds && failure == "" {
			failure = strings.TrimSuffix("It needs "+condition+", but here "+found, ", but here ")
		}
	}
	text, lacking, err := scope.Fill(s.Happened)
	if err != nil {
		return Conclusion{}, fmt.Errorf("happened: %w", err)
	}
	if lacking != "" {
		failure = cmp.Or(failure, "Here "+lacking+" has no finite value")
	}
	if failure != "" {
		return Conclusion{Text: oneLine("The lesson's conclusion does not hold on this run. " + failure + ".")}, nil
	}
	return Conclusion{text, true}, nil
}

// checkConclusion judges a run with no rows, so that a mistyped formula shows when the file is read.
func (s *Stage) checkConclusion() error {
	if len(s.Holds)+len(s.Measure) > mostFormulas || len(s.Happened) > mostLetters && strings.Contains(s.Happened, "{") {
		return fmt.Errorf("a stage takes at most %d formulas in holds and measure, and %d letters in happened", mostFormulas, mostLetters)
	}
	ofLanes, alone := append(columnNames(race.Iteration), slices.Sorted(maps.Keys(derived))...), []string{"n", "parameters"}
	if s.Sweep != nil {
		ofLanes, alone = s.Sweep.shown(), nil
	}
	_, err := s.judge(func(name string, lane int) (_ formula.Curve, err error) {
		switch {
		case lane == 0 && slices.Contains(ofLanes, name):
			err = fmt.Errorf("%s needs a lane, as in %s[1]", name, name)
		case lane == 0 && !slices.Contains(alone, name):
			err = fmt.Errorf("%s is not defined; define it in [stage.measure]", name)
		case lane > 0 && !s.mayHaveLane(lane):
			err = fmt.Errorf("the race has no lane %d", lane)
		case lane > 0:
			err = oneOf("a lane's quantity", name, ofLanes)
		}
		return formula.Curve{}, err
	})
	return err
}
