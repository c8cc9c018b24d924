package view

import (
	"context"

	"sgdtui/internal/picture"
	"sgdtui/internal/picture/canvas"
	"sgdtui/internal/race/metrics"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/charts"
	"sgdtui/tui/view/look"
	"sgdtui/tui/view/step"
	"sgdtui/tui/view/styled"
)

const rehearsing = "Rehearsing the next iteration…"

// Steps reports whether the view shows the next iteration, so that stepping is the thing to do.
func (s *State) Steps() bool {
	return s.ShowsRace() && (s.shown() >= IterationPage || s.showsNetwork())
}

// rests reports whether the race stands still, so that what it draws next can be read.
func (s *State) rests() bool { return s.Status.Paused || s.Frame.Done }

func iterationStudies(s *State) []Study {
	frame, lane, before := s.Frame, s.Lane().Number, s.studied[scene.Iteration]()
	return []Study{newStudy([2]any{frame.Lab, lane}, func(ctx context.Context) *scene.Iteration {
		return scene.NewIteration(ctx, frame, lane, before)
	})}
}

func (d *drawing) iterationPage(body canvas.Area) {
	it := d.studied[scene.Iteration]()
	if it == nil || d.look.Lane(it.Lane) == nil {
		d.notice(body, rehearsing)
		return
	}
	left, right := body.SplitLeft(body.Width()/2-2, 2)
	listing, chart := left, left.Sub(0, 0, 0, 0)
	if spare := left.Height() - step.ListingHeight(d.look, it, left.Width()) - 1; spare >= sideChartHeight {
		listing, chart = left.SplitBottom(min(spare, left.Height()/2))
	}
	d.panel(listing, func(area canvas.Area) { styled.Draw(area, step.Listing(d.look, it, area.Size())...) })
	d.panel(right, func(area canvas.Area) {
		if it.Step == nil {
			d.notice(area, "There is no step to draw: the iteration fails, or its numbers are not finite.")
			return
		}
		legend := step.GradientsLegend(d.look, it, d.withoutReplacement(), area.Width())
		d.plot(styled.Beneath(area, legend), step.Gradients(d.look, it))
	})
	if d.Has(metrics.GradVariance) {
		d.panel(chart, func(area canvas.Area) { d.plotRace(area, d.chart(metrics.GradVariance, d.stacked())) })
	}
}

// iterationTerms are left out of print, where the listing has them.
func (d *drawing) iterationTerms() styled.Glossary {
	it := d.studied[scene.Iteration]()
	if it == nil || d.look.InPrint {
		return nil
	}
	return append(step.Names(it), styled.Term{Symbol: "∇F", Meaning: "the true gradient, from all rows"})
}

func memoryStudies(s *State) []Study {
	frame, lane := s.Frame, s.laneThat(scene.Remembers)
	return []Study{newStudy([2]any{frame.Lab, lane.Number}, func(ctx context.Context) *scene.Memory {
		return scene.NewMemory(ctx, frame, lane)
	})}
}

func (d *drawing) memoryPage(body canvas.Area) {
	m := d.studied[scene.Memory]()
	if m == nil || d.look.Lane(m.Lane) == nil {
		d.notice(body, rehearsing)
		return
	}
	if !m.Finite {
		d.notice(body, "There is no estimate to draw: its numbers are not finite.")
		return
	}
	main, side := body.SplitLeft(body.Width()*62/100, 2)
	upper, lower := side.SplitTop(side.Height() / 2)
	d.panel(main, func(area canvas.Area) {
		d.plot(styled.Beneath(area, step.ChainLegend(d.look, m, area.Width())), step.HeadToTail(d.look, m))
	})
	d.panel(upper, func(area canvas.Area) { d.plot(area, step.ChainsEnd(d.look, m)) })
	d.panel(lower, func(area canvas.Area) {
		if !m.Anchored {
			d.plot(area, step.Ages(d.Theme, m, area.Width()))
			return
		}
		lines := step.Anchor(d.Theme, m) // over the variance that grows with its age
		heading, chart := area.SplitTop(len(lines))
		styled.Draw(heading, lines...)
		d.plotRace(chart, quiet(d.chart(metrics.GradVariance, []charts.Lane{*d.look.Lane(m.Lane)})))
	})
}

func proximalStudies(s *State) []Study {
	frame, lane, pick := s.Frame, s.Lane(), s.Unit
	detail := [3]any{frame.Lab, lane.Number, pick}
	return []Study{newStudy(detail, func(ctx context.Context) *scene.Proximal {
		return scene.NewProximal(ctx, frame, lane, pick)
	})}
}

func (d *drawing) proximalPage(body canvas.Area) {
	found := d.studied[scene.Proximal]()
	if found == nil || d.look.Lane(found.Lane) == nil {
		d.notice(body, rehearsing)
		return
	}
	if found.V == nil {
		d.notice(body, "There is no proximal step to draw: this lane has no listing that calls s.prox, "+
			"or its numbers are not finite.")
		return
	}
	above := styled.Beneath(body, step.ProximalWorking(d.look, found, body.Width()))
	main, side := above.SplitLeft(body.Width()*60/100, 2)
	type drawer = func(*look.Look, *scene.Proximal) *picture.Panel
	pictures := []drawer{step.TwoParts, step.Operator, step.LocalModel}
	if len(found.W) == 1 {
		pictures = []drawer{step.LocalModel, step.Operator}
	}
	for i, part := range append([]canvas.Area{main}, side.Rows(len(pictures)-1, body.Height()/24)...) {
		d.panel(part, func(area canvas.Area) { d.plot(area, pictures[i](d.look, found)) })
	}
}
