package canvas

import (
	"image/color"
	"math"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"sgdtui/themes"
)

// terminalColor is nil for the terminal's own colour. It makes its own choice among 256 colours:
// the nearest one to a tint is mostly a grey, and the tints of two classes must stay apart.
func terminalColor(c themes.Color, colors colorprofile.Profile) color.Color {
	switch {
	case c == 0:
		return nil
	case colors == colorprofile.TrueColor:
		return c
	}
	return colors.Convert(ansi.IndexedColor(nearest256(c)))
}

// nearest256 searches the xterm palette's 6×6×6 cube and its greys.
func nearest256(c themes.Color) int {
	r, g, b := c.Channels()
	high, low := max(r, g, b), min(r, g, b)
	const leastChroma = 30 // below it a colour passes for a grey
	if high-low < leastChroma {
		if light := (r + g + b) / 3; light < 247 {
			return 232 + min(max((light-3)/10, 0), 23)
		}
		return 231
	}
	levels := [6]int{0, 95, 135, 175, 215, 255}
	best, least := 0, math.Inf(1)
	for i := range 216 {
		r2, g2, b2 := levels[i/36], levels[i/6%6], levels[i%6]
		if r2 == g2 && g2 == b2 {
			continue
		}
		turn := math.Remainder(hue(r, g, b)-hue(r2, g2, b2), 2*math.Pi) * 60
		distance := float64((r-r2)*(r-r2)+(g-g2)*(g-g2)+(b-b2)*(b-b2)) + turn*turn
		if distance < least {
			best, least = i, distance
		}
	}
	return 16 + best
}

func hue(r, g, b int) float64 { return math.Atan2(math.Sqrt(3)*float64(g-b), float64(2*r-g-b)) }
