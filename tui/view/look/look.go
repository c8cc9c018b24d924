// Package look tells the packages that draw a view's panels how the screen in hand shows things.
package look

import (
	"slices"

	"sgdtui/themes"
	"sgdtui/tui/view/charts"
)

// Look is all that a panel depends on besides what it shows.
type Look struct {
	Theme    *themes.Theme
	Lanes    []charts.Lane // the frame's, in its order
	Selected *charts.Lane  // one of those

	InCells  bool // pictures are drawn in dots and blocks
	InPrint  bool
	Enlarged bool // one panel has all the view's room
	// HidesOptimum says that a lesson's question is waiting, which the optimum's place might answer.
	HidesOptimum bool
}

// Lane is the one with this number, or nil if it has gone. A study may be older than the frame.
func (l *Look) Lane(number int) *charts.Lane {
	if at := slices.IndexFunc(l.Lanes, func(lane charts.Lane) bool { return lane.Number == number }); at >= 0 {
		return &l.Lanes[at]
	}
	return nil
}

// Tints reports whether an area can be tinted. If not, it is outlined or stippled.
func (l *Look) Tints() bool { return !l.InCells || l.Theme.Washes }
