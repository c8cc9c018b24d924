package lesson

import (
	"cmp"
	"errors"
	"fmt"

	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race/metrics"
)

// Display is how a stage's race is first shown. Each zero value leaves the choice to the dashboard.
type Display struct {
	View    string    `toml:"view"`
	Panel   int       `toml:"panel"` // the one that is enlarged
	Select  int       `toml:"select"`
	Column  string    `toml:"column"`
	Beside  *[]string `toml:"beside"`
	X       string    `toml:"x"`
	LogX    bool      `toml:"log-x"`
	LinearY bool      `toml:"linear-y"`
	XRange  []float64 `toml:"x-range"`
	YRange  []float64 `toml:"y-range"`
}

// Views are the dashboard's views, as a stage names them.
var Views = []string{"overview", "lanes", "model", "theory", "iteration", "memory", "geometry", "descent", "proximal"}

// columnNames lists the measured columns from one on.
func columnNames(from metrics.Column) (names []string) {
	for c := from; c <= metrics.Nonzeros; c++ {
		names = append(names, c.String())
	}
	return names
}

func (s *Stage) checkDisplay() error {
	columns := columnNames(metrics.StepSize)
	err := cmp.Or(
		oneOf("view", s.View, Views), oneOf("column", s.Column, columns),
		oneOf("x", s.X, []string{"iteration", "epochs", "seconds"}),
		checkRange("x-range", s.XRange), checkRange("y-range", s.YRange))
	if s.Beside != nil {
		for _, name := range *s.Beside {
			err = cmp.Or(err, oneOf("beside", cmp.Or(name, "nothing"), columns))
		}
	}
	switch {
	case s.Panel < 0:
		return errors.New("panel counts from 1")
	case s.Select != 0 && !s.mayHaveLane(s.Select):
		return fmt.Errorf("select names lane %d, and the race has none", s.Select)
	case s.LogX && len(s.XRange) > 0 && s.XRange[0] <= 0:
		return errors.New("x-range reaches 0, which log-x cannot show")
	}
	return err
}

func checkRange(key string, ends []float64) error {
	if ends != nil && !(len(ends) == 2 && ends[0] < ends[1] && number.IsFinite(ends[1]-ends[0])) {
		return fmt.Errorf("%s takes its low and its high end, as in [0.001, 10]", key)
	}
	return nil
}
