package pixels

import (
	"math"

	"sgdtui/internal/picture"
)

// shortestSegment is in pixels. A shorter one is joined to the next.
const shortestSegment = 0.4

// line covers each pixel by its distance from the nearest segment, and only then lays the ink. So
// joins are round, and a translucent line is no darker where it crosses itself.
func (p *painter) line(line picture.Line) {
	radius, opacity := line.Width*p.Scale/2, line.Opacity
	if radius < 0.5 { // a hairline is a pixel wide, and paler
		radius, opacity = 0.5, opacity*2*radius
	}
	for _, piece := range line.Pieces {
		x0, y0 := p.place(piece[0])
		for i := min(1, len(piece)-1); i < len(piece); i++ {
			x1, y1 := p.place(piece[i])
			if i == len(piece)-1 || math.Abs(x1-x0)+math.Abs(y1-y0) > shortestSegment {
				p.segment(x0, y0, x1, y1, radius)
				x0, y0 = x1, y1
			}
		}
	}
	ink := p.ink(line.Color, opacity)
	for _, at := range p.touched {
		ink.blend(p.dst.Pix[4*at:], p.mask[at])
		p.mask[at] = 0
	}
	p.touched = p.touched[:0]
}

func (p *painter) segment(x0, y0, x1, y1, radius float64) {
	if y0 > y1 {
		x0, y0, x1, y1 = x1, y1, x0, y0
	}
	// From here on a pixel's middle has whole coordinates.
	x0, y0, x1, y1 = x0-0.5, y0-0.5, x1-0.5, y1-0.5
	dx, dy, reach := x1-x0, y1-y0, radius+0.5
	length := math.Sqrt(dx*dx + dy*dy)
	alongX, alongY := 1.0, 0.0
	if length > 0 {
		alongX, alongY = dx/length, dy/length
	}
	// Each row meets the line in a run of this half width, as far as the segment goes.
	slope, half := 0.0, math.Inf(1)
	if alongY > 1e-6 {
		slope, half = dx/dy, reach/alongY
	}
	left, right := max(min(x0, x1)-reach, -0.5), min(max(x0, x1)+reach, float64(p.dst.Rect.Dx()-1))
	stride, mask, touched := p.dst.Stride/4, p.mask, p.touched
	top, bottom := max(int(math.Ceil(y0-reach)), 0), min(int(math.Floor(y1+reach)), p.dst.Rect.Dy()-1)
	for y := top; y <= bottom; y++ {
		down := float64(y) - y0
		from, to := x0+slope*down-half, x0+slope*down+half
		if from < left {
			from = left
		}
		if to > right {
			to = right
		}
		for x := int(from + 1); float64(x) <= to; x++ {
			across := float64(x) - x0
			along, distance := across*alongX+down*alongY, math.Abs(across*alongY-down*alongX)
			if along > length {
				distance = math.Sqrt(distance*distance + (along-length)*(along-length))
			} else if along < 0 {
				distance = math.Sqrt(distance*distance + along*along)
			}
			covered, at := min(int(255*(reach-distance)+0.5), 255), y*stride+x
			if before := int(mask[at]); covered > before {
				mask[at] = uint8(covered)
				if before == 0 {
					touched = append(touched, int32(at))
				}
			}
		}
	}
	p.touched = touched
}
