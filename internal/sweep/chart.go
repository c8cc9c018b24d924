package sweep

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"sgdtui/internal/picture"
	"sgdtui/internal/picture/paper"
	"sgdtui/themes"
)

// Sensitivity is each method's final loss against its step, under the settings that won, with a
// marker at the chosen step. It has no curves if no method has a step that works.
func (o *Outcome) Sensitivity(theme *themes.Theme) *picture.Panel {
	nearZero := o.nearZero()
	quantity, height := string(o.Metric), func(loss float64) float64 { return max(loss, nearZero) }
	if o.ByGap() {
		quantity, height = "gap", o.Gap
	}
	p := &picture.Panel{
		Title: "Step sensitivity", X: picture.Axis{Log: true, Label: "step"}, Y: picture.Axis{Log: true},
	}
	if o.Metric == ValAccuracy {
		quantity, p.Y = "validation error rate", picture.Axis{Percent: true}
	}
	isNegative := func(s Standing) bool {
		return slices.ContainsFunc(s.Sensitivity, func(at Point) bool { return at.Loss < 0 })
	}
	if !o.ByGap() && slices.ContainsFunc(o.Standings, isNegative) {
		height, p.Y.Log = func(loss float64) float64 { return loss }, false
	}
	shown := slices.DeleteFunc(slices.Clone(o.Standings), func(s Standing) bool {
		return !slices.ContainsFunc(s.Sensitivity, func(at Point) bool { return at.Loss < math.Inf(1) })
	})
	slices.SortFunc(shown, func(a, b Standing) int { return a.Lane - b.Lane })
	// Steps that blow up must not flatten the rest, so the chart ends a little above the smallest steps' losses.
	ceiling := math.Inf(-1)
	for _, s := range shown {
		first := slices.IndexFunc(s.Sensitivity, func(at Point) bool { return at.Loss < math.Inf(1) })
		untrained := height(s.Sensitivity[first].Loss)
		ceiling = max(ceiling, untrained+math.Abs(untrained)/2)
	}
	for _, s := range shown {
		color, marker := theme.Lane(s.Lane - 1)
		curve, chosen := picture.Curve{Color: color}, picture.Points{Color: color, Marker: marker, Size: 1.3}
		last := len(s.Sensitivity) - 1
		step := s.Settings.Number("step")
		for last > 1 && !(height(s.Sensitivity[last-1].Loss) <= ceiling) && s.Sensitivity[last].Step > step {
			last--
		}
		for _, at := range s.Sensitivity[:last+1] {
			curve.X, curve.Y = append(curve.X, at.Step), append(curve.Y, height(at.Loss))
			if at.Step == step {
				chosen.Points = []picture.Point{{X: at.Step, Y: height(at.Loss)}}
			}
		}
		p.Curves, p.Shapes = append(p.Curves, curve), append(p.Shapes, chosen)
		text := o.paperName(s) + ", " + s.Settings.Text("schedule")
		p.Keys = append(p.Keys, picture.Key{Symbol: string(marker), Text: text, Color: color})
		seeds := seedRange(o.Winners.Seed-int64(o.Winners.Seeds), s.SensitivitySeeds)
		p.Note = fmt.Sprintf("final %s on %s", quantity, seeds)
	}
	if _, y := p.Ranges(); ceiling > y.Min {
		p.Y.Min, p.Y.Max = y.Min, min(y.Max, ceiling)
	}
	return p
}

func (o *Outcome) sensitivityFigure() ([]byte, error) {
	theme := themes.Print()
	panel, note := o.Sensitivity(theme), "A marker shows the step that did best on all the tuning seeds."
	if panel.Curves == nil {
		note = "No method has a step with which it finishes."
	}
	page, err := paper.Figure{Panels: []*picture.Panel{panel}, Notes: []string{note}}.Page()
	if err != nil {
		return nil, err
	}
	var svg bytes.Buffer
	err = page.Write(&svg, "svg")
	return svg.Bytes(), err
}
