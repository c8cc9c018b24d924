// Package model draws a lane's model: what it predicts, its weights, a small network unit by unit with
// backpropagation worked out, and the filters and feature maps of a convolutional one.
package model

import (
	"slices"

	"sgdtui/internal/format"
	"sgdtui/internal/picture"
	"sgdtui/tui/scene"
	"sgdtui/tui/view/look"
)

const classWidth = 12

// Predictions is a classifier's decision regions or, with no classes, a regression's predictions with the
// line on which they would be right. It is empty until there is a boundary.
func Predictions(l *look.Look, b *scene.Boundary, classes []string) *picture.Panel {
	p := &picture.Panel{Title: "Decision boundary", Note: l.Selected.Name}
	if classes == nil {
		p.Title = "Predicted against true"
	}
	switch {
	case b == nil:
		p.Bare = true
	case b.Trouble != nil:
		p.Bare, p.Note = true, b.Trouble.Error()
	case classes == nil:
		addRegression(p, l, b)
	default:
		addClasses(p, l, b, classes)
	}
	return p
}

func addRegression(p *picture.Panel, l *look.Look, b *scene.Boundary) {
	p.X, p.Y = picture.Axis{Span: b.X, Label: "true"}, picture.Axis{Span: b.Y}
	diagonal := []picture.Point{{X: b.X.Min, Y: b.X.Min}, {X: b.X.Max, Y: b.X.Max}}
	cloud := picture.Points{Color: l.Selected.Color, Size: 1.1, Opacity: 0.75}
	for _, dot := range b.Dots {
		cloud.Points = append(cloud.Points, dot.Point)
	}
	p.Add(picture.Path{Points: diagonal, Color: l.Theme.Dim, Stroke: picture.Dashed}, cloud)
}

const mostKeyedClasses = 10

func addClasses(p *picture.Panel, l *look.Look, b *scene.Boundary, classes []string) {
	t := l.Theme
	p.X = picture.Axis{Span: b.X, Label: format.PlainText(b.XName)}
	p.Y = picture.Axis{Span: b.Y, Label: format.PlainText(b.YName)}
	if b.Movable {
		p.Y.Label += ", at " + format.PlainText(b.Note)
	}
	p.Add(picture.Regions{Grid: b.Grid, Class: b.Class, Lead: b.Confidence, Colors: t.Classes[:]})
	var far, right, wrong []picture.Shape
	for _, dot := range b.Dots {
		color, marker := t.Class(dot.Class)
		switch {
		case dot.Far:
			speck := picture.Points{Points: []picture.Point{dot.Point}, Color: color, Size: 0.85, Opacity: 0.45}
			far = append(far, speck)
		case dot.Wrong:
			wrong = append(wrong, picture.Marker(dot.Point, '×', color, 1.1))
		default:
			right = append(right, picture.Marker(dot.Point, marker, color, 0.85))
		}
	}
	p.Add(slices.Concat(far, right, wrong)...) // those that matter lie on top
	if len(classes) <= mostKeyedClasses {
		for class, name := range format.ShortenAll(classes, classWidth) {
			color, marker := t.Class(class)
			p.AddKey(string(marker), name, color)
		}
	}
	p.AddKey("×", "wrong", t.Dim)
}
