package terminaltest

// Habits are ways in which real terminals depart from the protocols, or read them differently.
type Habits struct {
	// KeepsData: deleting an image leaves its data, until another image takes its id.
	KeepsData bool
	// SixelsFloat: a sixel wipes the text under it and one cell beyond, and no text erases it.
	// Its last band is filled up with colour 0.
	SixelsFloat bool
	// TextErases: writing a cell erases the image there, unless that has a placement id.
	TextErases bool
	// SharesPlacementIDs: placing or deleting one removes all with its number, whatever their image.
	SharesPlacementIDs bool
	// CellsNameImages: a cell shows the last image or text that it got, and grey once that image is deleted.
	CellsNameImages bool
	// FractionalCells: a cell has fractions of pixels, which its answer about one cell rounds away.
	FractionalCells bool
	// EraseDeletes: erasing the screen deletes every image, with its data.
	EraseDeletes bool
	// VirtualCells: a cell counts as 10 by 20 pixels, and nothing is said of colour registers.
	VirtualCells bool
	// Multiplexes: it claims sixels but shows none, and takes a command of kitty's for its title.
	Multiplexes bool
}

// Kind is a terminal in one protocol: "kitty", "sixel" or "cells".
type Kind struct {
	Name, Protocol string
	Habits
}

var (
	konsole = Habits{KeepsData: true, SixelsFloat: true}
	xtermJS = Habits{CellsNameImages: true, FractionalCells: true}
)

// Kinds are the terminals that people have.
var Kinds = []Kind{
	{"plain", "cells", Habits{}},
	{"tmux", "cells", Habits{Multiplexes: true}},
	{"kitty", "kitty", Habits{}},
	{"Konsole", "kitty", konsole},
	{"WezTerm", "kitty", Habits{TextErases: true}},
	{"iTerm2", "kitty", Habits{SharesPlacementIDs: true}},
	{"Ghostty", "kitty", Habits{EraseDeletes: true}},
	{"xterm.js", "kitty", xtermJS},
	{"xterm", "sixel", Habits{}},
	{"Konsole", "sixel", konsole},
	{"xterm.js", "sixel", xtermJS},
	{"Windows Terminal", "sixel", Habits{VirtualCells: true}},
}

func (k Kind) String() string { return k.Name + " in " + k.Protocol }

// Plain is a terminal with the same protocol and cells, and no other habit.
func (k Kind) Plain() Kind {
	return Kind{"plain", k.Protocol, Habits{FractionalCells: k.FractionalCells, VirtualCells: k.VirtualCells}}
}
