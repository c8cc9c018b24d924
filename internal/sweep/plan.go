package sweep

import (
	"cmp"
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/pelletier/go-toml/v2"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/race/output"
	"sgdtui/solvers"
)

// Plan is what a sweep is asked to do.
type Plan struct {
	// Race gives the problem, the methods and each trial's budget. Settings are chosen on its
	// seeds, and judged on as many that follow them.
	Race   config.Spec
	Grid   Grid
	Metric Metric
	// Reach, if not nil, is a gap or, where methods are not compared by their gaps, a value of the metric.
	// Settings are then chosen, and methods ranked, by the work that it takes to get there.
	Reach *float64
	// Folder is where the sweep is kept. If it is empty, the sweep makes up a name from its definition.
	Folder string
	// Replace lets the folder hold another sweep, which this one replaces. The trials that they share are kept.
	Replace bool
}

// Sweep is a plan with its data loaded and its folder claimed.
type Sweep struct {
	bench
	grid       Grid
	reach      *float64
	replace    bool
	definition []byte
	folder     *folder
	earlier    *folder // not nil if the folder holds this sweep, finished, in the earlier format
	progress   func(doing string, share float64)
}

const wrongReach = "--reach cannot be %g: it takes a gap or a loss above 0, such as 1e-6"

// Open loads the plan's data and claims its folder, which may hold the same sweep, done or not.
// Close the sweep when done with it.
func Open(ctx context.Context, plan Plan, hooks labs.Hooks) (*Sweep, error) {
	if err := plan.Check(); err != nil {
		return nil, err
	}
	s := &Sweep{grid: plan.Grid, reach: plan.Reach, replace: plan.Replace, progress: hooks.Tell}
	asked := plan.asked()
	if plan.Folder != "" && finishedEarlier(plan.Folder) { // its data is read as it was then
		asked.Version = min(asked.Version, earlierVersion)
	}
	lab, spec, err := labs.Prepare(ctx, asked, hooks)
	if err != nil {
		return nil, err
	}
	spec.Seeds, spec.Step = plan.Race.Seeds, plan.Race.Step
	tuned := withAskedLanes(spec, asked.Lanes, plan.Grid)
	s.bench = bench{lab, withEpochs(lab, tuned), plan.Metric}
	if err := cmp.Or(checkLanes(lab, spec), s.check(ctx), ctx.Err()); err != nil {
		lab.Close()
		return nil, err
	}
	if err := s.claimFolder(plan.Folder); err != nil {
		lab.Close()
		return nil, err
	}
	return s, nil
}

// Check finds the faults that show without the data.
func (p Plan) Check() error {
	if err := metrics.CheckMetric(string(p.Metric)); err != nil {
		return config.Wrong(err)
	}
	switch {
	case p.Reach == nil:
	case p.Metric == ValAccuracy && !(*p.Reach > 0 && *p.Reach <= 1):
		return config.Wrongf("--reach cannot be %g: it takes an accuracy above 0 and up to 1, such as 0.95", *p.Reach)
	case *p.Reach <= 0 && !p.Race.IsOwn(), !number.IsFinite(*p.Reach):
		return config.Wrongf(wrongReach, *p.Reach)
	}
	// Its lane would only fail, and mending the file makes another sweep.
	for _, lane := range p.Race.Lanes {
		if m := lane.Method.Method(); m != nil && m.IsFile() {
			if _, err := solvers.Compile(m.Name, m.Source); err != nil {
				return err
			}
		}
	}
	sources := []string{p.Race.ValSource, p.Race.TestSource}
	if p.Race.IsFile() || p.Race.Source == "-" {
		sources = append(sources, p.Race.Source)
	}
	for _, source := range sources {
		info, err := os.Stat(source)
		isPipe := err == nil && !info.Mode().IsRegular() && !info.IsDir()
		if source == "-" || isPipe {
			return config.Wrongf("a sweep cannot read standard input or a pipe, "+
				"because resuming and %s need the data again: save it to a file first", BestFile)
		}
	}
	return p.Race.Check()
}

// Serves says why the plan's problem cannot be loaded, or why one of its lanes cannot run on it.
func (p Plan) Serves(ctx context.Context, hooks labs.Hooks) error {
	lab, spec, err := labs.Prepare(ctx, p.asked(), hooks)
	if err != nil {
		return err
	}
	defer lab.Close()
	return checkLanes(lab, spec)
}

func checkLanes(lab *labs.Lab, spec config.Spec) error {
	for _, lane := range spec.Lanes {
		if err := lane.Method.Method().CheckProblem(lab.Train); err != nil {
			return err
		}
	}
	return nil
}

// asked is the race to prepare.
func (p Plan) asked() config.Spec {
	asked := p.Race.Restarted()
	// Trials run a few at a time, so they need not all fit in memory as a race's runs must.
	asked.Seeds = 1
	asked.GapEpochs = 0                  // a sweep's many runs are worth a whole search for the optimum
	asked.Step = cmp.Or(asked.Step, "1") // the search has no use for automatic steps
	return asked
}

// withAskedLanes takes back the automatic values that preparing a race filled in. They suit one
// setting, and a sweep works them out for each.
func withAskedLanes(spec config.Spec, asked []config.Lane, grid Grid) config.Spec {
	spec.Lanes = slices.Clone(spec.Lanes)
	for i := range spec.Lanes {
		settings := spec.Lanes[i].Method.Method().Defaults()
		if len(asked) > 0 {
			settings = asked[i].Method
		}
		for key, value := range map[string]string{"step": spec.Step, "batch": strconv.FormatInt(spec.Batch, 10)} {
			// This fails just where the method has no such option or the race gives no value.
			given, err := settings.With(key, value)
			if err == nil && !settings.IsSet(key) && !grid.of(settings.Method()).has(key) {
				settings = given
			}
		}
		spec.Lanes[i].Method = settings
	}
	spec.Step, spec.Batch = "", 0
	return spec
}

// check finds the faults that show with the data.
func (s *Sweep) check(ctx context.Context) error {
	if err := s.lab.CheckMetric(string(s.metric)); err != nil {
		return err
	}
	if s.reach != nil && *s.reach <= 0 && !math.IsNaN(s.optimum(ctx)) { // a file's loss may be negative, but no gap
		return config.Wrongf(wrongReach, *s.reach)
	}
	return s.grid.Check(s.methods())
}

func (s *Sweep) methods() (methods []solvers.Settings) {
	for _, lane := range s.spec.Lanes {
		methods = append(methods, lane.Method)
	}
	return methods
}

func (s *Sweep) claimFolder(path string) (err error) {
	if s.definition, err = s.define(); err != nil {
		return err
	}
	// Lanes and seeds are part of each trial, so sweeps that differ only in them can share results.
	bare := Sweep{bench: s.bench}
	bare.spec.Lanes, bare.spec.LastLane, bare.spec.Seed, bare.spec.Seeds = nil, 0, 0, 0
	problem, err := bare.define()
	if err != nil {
		return err
	}
	if path == "" {
		path = "sweep-" + digest(s.definition)[:8]
	}
	s.folder = newFolder(path, digest(problem))
	if err := s.adoptEarlier(path); err != nil || s.earlier != nil {
		return err
	}
	if err := s.folder.claim(s.definition, s.replace); err != nil {
		return err
	}
	var outputs []output.Named
	for _, name := range reportFiles {
		outputs = append(outputs, output.Out(s.folder.join(name)))
	}
	return config.Wrong(output.Check(s.lab.Inputs(), outputs...))
}

// define writes down all that decides the trials' numbers. Files are named by their checksums
// alone, so that a sweep stays the same when they move.
func (s *Sweep) define() ([]byte, error) {
	spec := s.spec
	if spec.IsFile() {
		spec.Source = ""
	}
	if spec.IsOwn() { // it is known by its text
		spec.File = filepath.Base(spec.File)
	}
	spec.ValSource, spec.TestSource, spec.WeightsIn = "", "", ""
	spec.RecordEvery, spec.RecordEpochs, spec.NoGap = 0, 0, false
	type methodFile struct {
		ID   string `toml:"id"`
		Text string `toml:"text,multiline"`
	}
	var files []methodFile
	for _, lane := range spec.Lanes {
		if m := lane.Method.Method(); m.IsFile() && !slices.Contains(files, methodFile{m.ID, m.Source}) {
			files = append(files, methodFile{m.ID, m.Source})
		}
	}
	return toml.Marshal(struct {
		Version     int          `toml:"version"`
		Metric      Metric       `toml:"metric"`
		Grid        Grid         `toml:"grid,omitempty"`
		Race        config.Spec  `toml:"race"`
		MethodFiles []methodFile `toml:"method-file,omitempty"`
	}{FormatVersion, s.metric, s.grid, spec, files})
}

// Close stops the sweep's background work.
func (s *Sweep) Close() { s.lab.Close() }

// Lab is the problem being swept.
func (s *Sweep) Lab() *labs.Lab { return s.lab }

// Folder is where the sweep is kept.
func (s *Sweep) Folder() string { return s.folder.path }
