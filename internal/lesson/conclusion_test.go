package lesson

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sgdtui/internal/lesson/formula"
	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// spoiler is an edit to one lane that makes a stage's conclusion false, and leaves its method alone.
type spoiler struct {
	lane   int
	change string
}

var spoilers = map[string]spoiler{
	"Four methods, one network":         {2, "step=1e-4"},
	"Who comes to rest?":                {1, "batch=800"},
	"What the network learns":           {1, "step=1e-4"},
	"A fast start, or a fine finish":    {1, "step=0.001"},
	"The same rows, ten times over":     {1, "batch=100000,step=4"},
	"Between the two: the batch":        {1, "step=0.005,tau=1e6"},
	"The region of confusion":           {1, "batch=101"},
	"The step sets how far it wanders":  {2, "step=0.32"},
	"A fixed step stalls":               {1, "step=0.004"},
	"Two ways to halve the floor":       {3, "batch=10"},
	"No floor, at a price":              {2, "tau=2"},
	"Falling too soon":                  {2, "tau=20"},
	"Exact zeros":                       {1, "step=1e-5"},
	"The rate survives the penalty":     {1, "tau=1"},
	"Let the batch grow":                {2, "growth=1.001"},
	"Linear in iterations, not in work": {1, "growth=1.001"},
	"Old gradients cancel the noise":    {3, "step=1e-3"},
	"SVRG's sawtooth":                   {1, "inner=1000"},
	"SAG's bias":                        {2, "batch=1600"},
	"The theorems' own steps":           {1, "step=0.1"},
	"The same steps, averaged":          {2, "start=1000000"},
	"Averaging forgives the step":       {1, "step=0.4"},
	"Nothing to gain from 1/k steps":    {1, "tau=50"},
	"How exact must it be?":             {1, "batch=8000,step=3,tau=1e6"},
	"How many rows?":                    {1, "batch=100000,step=3,tau=1e6"},
	"How ill-conditioned?":              {3, "batch=100000,step=1"},
	"Badly scaled features":             {2, "step=1e-3"},
	"The same κ, from correlation":      {5, "step=1e-5"},
	"With exact gradients":              {2, "step=0.001"},
	"Learning the rows by heart":        {1, "step=1e-4"},
	"What the boundary has learnt":      {1, "step=1e-4"},
	"More rows close the gap":           {1, "step=1e-4"},
	"A narrow valley":                   {1, "step=2.1"},
	"The heavy ball":                    {2, "beta=0"},
	"Momentum and noise":                {2, "beta=0"},
	"One sample, there and back":        {1, "step=0.001"},
	"The vanishing δ":                   {1, "step=4,batch=10"},
	"A steeper activation":              {1, "step=1e-4"},
	"Two terms meet":                    {1, "step=0.002"},
	"α against α²":                      {1, "step=0.0125"},
	"A corner":                          {1, "step=0.001"},
	"The cloud shrinks":                 {1, "batch=1600"},
	"A long plateau":                    {1, "step=1"},
	"The loss of four methods":          {2, "step=1e-4"},
	"The same on a network":             {1, "step=0.1"},
	"A step in two parts":               {1, "step=0.001"},
	"SVRG's three vectors":              {1, "batch=1600"},
	"SAGA's three vectors":              {1, "batch=1600"},
	"Circling and settling":             {1, "start=1000000"},
	"Fresh samples":                     {1, "tau=1e6"},
	"Many minimisers":                   {1, "step=0.001"},
	"A strongly convex penalty":         {2, "step=0.001"},
	"When κ is far above n":             {3, "step=1e300"},
	"Stuck on the ridge":                {2, "beta=0.99"},
	"Noise finds the way down":          {3, "batch=1000"},
	"The boundary takes shape":          {1, "step=0.001"},
}

// suggestion is what a stage's try asks for, once the stage has ended.
type suggestion struct {
	spoiler
	afresh bool // the lane restarts with the change, and does not run on
	start  []float64
}

var suggestions = map[string]suggestion{
	"Four methods, one network":        {spoiler: spoiler{1, "batch=40"}, afresh: true},
	"The step sets how far it wanders": {spoiler: spoiler{1, "step=0.08"}},
	"Two terms meet":                   {spoiler: spoiler{1, "batch=40"}},
	"α against α²":                     {spoiler: spoiler{1, "step=0.003125"}},
	"A fixed step stalls":              {spoiler: spoiler{1, "step=0.02"}},
	"Falling too soon":                 {spoiler: spoiler{2, "tau=20"}, afresh: true},
	"The rate survives the penalty":    {spoiler: spoiler{1, "batch=20"}},
	"A narrow valley":                  {spoiler: spoiler{1, "step=2.5"}, afresh: true},
	"The heavy ball":                   {spoiler: spoiler{2, "beta=0.95"}, afresh: true},
	"Momentum and noise":               {spoiler: spoiler{2, "schedule=inverse"}},
	"Stuck on the ridge":               {start: []float64{1.5, 0.05}},
	"Badly scaled features":            {spoiler: spoiler{1, "step=2.83"}},
	"A long plateau":                   {spoiler: spoiler{1, "step=0.2"}, afresh: true},
}

// follow gives the conclusion of a stage that has ended, and is then changed as it suggests.
func (s session) follow(try suggestion) Conclusion {
	spec := s.race.Spec()
	switch {
	case try.start != nil:
		spec.Start = try.start
		return s.conclude(spec.Restarted())
	case try.afresh:
		return s.conclude(try.spoil(s.T, spec))
	}
	must(s.T, s.stage.RunOn(s.Context(), s.race))
	settings, err := spec.Lanes[try.lane-1].Present().Apply(try.change)
	must(s.T, err)
	return s.conclude(s.race.Spec().Edited(try.lane, settings))
}

// spoil restarts one lane with its edit, and leaves the others where they stand.
func (s spoiler) spoil(t *testing.T, spec config.Spec) config.Spec {
	spec.Lanes = slices.Clone(spec.Lanes)
	lane := &spec.Lanes[s.lane-1]
	method, err := lane.Method.Apply(s.change)
	must(t, err)
	lane.Method, lane.Reached = method, nil
	return spec
}

// session is a stage's race, as a dashboard holds it.
type session struct {
	*testing.T
	stage  *Stage
	race   *race.Race
	opened config.Spec
}

func open(t *testing.T, stage *Stage) session {
	r := race.New(labs.Hooks{})
	t.Cleanup(r.Close)
	must(t, stage.Open(t.Context(), r))
	return session{t, stage, r, r.Spec()}
}

// conclude makes the race what spec says, and runs it to its end.
func (s session) conclude(spec config.Spec) Conclusion {
	must(s.T, s.race.Become(s.Context(), spec))
	frame, err := s.race.Finish(s.Context())
	must(s.T, err)
	conclusion, err := s.stage.Conclude(s.Context(), s.opened, frame)
	must(s.T, err)
	return conclusion
}

func (s session) lastsTenToTwentySeconds() {
	frame, err := s.race.Frame(s.Context(), true)
	must(s.T, err)
	speed := s.stage.TicksPerSecond(frame)
	for _, seconds := range []int{10, 20} {
		must(s.T, s.race.Advance(s.Context(), int64(10*speed), s.stage.Pace()))
		if s.race.Done() != (seconds == 20) {
			s.Errorf("after %d s at %v ticks a second, done is %v", seconds, speed, s.race.Done())
		}
	}
}

func (s session) hasItsOwnConclusion(try suggestion) {
	got := s.follow(try)
	s.Log(got.Text)
	if opening, _, _ := strings.Cut(s.stage.Tried[0].Happened, "{"); !got.Holds ||
		!strings.HasPrefix(got.Text, opening) {
		s.Errorf("the suggested edit gives: %s", got.Text)
	}
}

// withoutTried keeps a suggested edit's conclusion from standing in for a spoiled one.
func (s session) withoutTried() session {
	s.stage = new(*s.stage)
	s.stage.Tried = nil
	return s
}

func sweep(t *testing.T, stage Stage, spec config.Spec) *Chart {
	stage.Race = spec
	chart, err := stage.RunSweep(t.Context(), labs.Hooks{}, func(float64) {})
	must(t, err)
	return chart
}

// spoilSweep runs only the spoiled lane again, and judges the chart with its curves in their place.
func (s spoiler) spoilSweep(t *testing.T, stage Stage, chart *Chart) Conclusion {
	alone := s.spoil(t, stage.Race)
	alone.Lanes = alone.Lanes[s.lane-1:][:1]
	for quantity, curves := range sweep(t, stage, alone).Curves {
		chart.Curves[quantity][s.lane-1] = curves[0]
	}
	conclusion, err := stage.judge(&formula.Scope{Named: stage.Measure, Read: chart.read}, false)
	must(t, err)
	return conclusion
}

func TestEveryConclusionHoldsOnItsOwnRunAndNotOnASpoiledOne(t *testing.T) {
	for _, l := range List() {
		for i, stage := range l.Stages {
			if stage.Text != "" || l.Submission != "" {
				continue
			}
			t.Run(fmt.Sprint(l.Name, "/", i+1), func(t *testing.T) {
				edit, listed := spoilers[stage.Title]
				if !listed || stage.Ask == "" || len(stage.Holds) == 0 {
					t.Fatalf("%q needs a question, conditions and a spoiler", stage.Title)
				}
				var own, spoiled Conclusion
				if stage.Sweep == nil {
					s := open(t, &stage)
					s.lastsTenToTwentySeconds()
					own = s.conclude(s.race.Spec())
					ended := s.race.Spec()
					spoiled = s.withoutTried().conclude(edit.spoil(t, ended))
					if stage.Tried != nil { // last, since it may move every lane
						must(t, s.race.Become(t.Context(), ended))
						s.hasItsOwnConclusion(suggestions[stage.Title])
					}
				} else {
					chart := sweep(t, stage, stage.Race)
					own, spoiled = chart.Conclusion, edit.spoilSweep(t, stage, chart)
				}
				t.Logf("%s\n%s", own.Text, spoiled.Text)
				if !own.Holds {
					t.Error("it fails on its own run")
				}
				if spoiled.Holds || !strings.Contains(spoiled.Text, "It needs") {
					t.Errorf("no condition fails with %s in lane %d", edit.change, edit.lane)
				}
			})
		}
	}
}
