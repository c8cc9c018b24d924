package network

import (
	"slices"

	"sgdtui/internal/kernel"
	"sgdtui/internal/kernel/hugepage"
)

// convolution is a layer of filters and the pool after it. With K the filters' side and r = K/2,
//
//	z[y, x, f] = b[f] + Σ W[i, j, c, f]·a[y + i − r, x + j − r, c],
//
// where a is 0 outside the image, and each block passes on its largest z. Only that winner has a δ,
// so the way back visits one window of a for each block and filter. A convolution has few weights,
// so each sample's gradient is held whole.
//
// An image is copied to a frame, with r rows of zeros above and below it, and r zeros between its rows.
// Pixels are numbered through the frame, and z's pixel q has the window whose top left is pixel q.
type convolution[T kernel.Float] struct {
	Layer
	*kernel.Set[T]
	rowPixels       int     // in the frame
	places          []int32 // of each value of a window, from its top left
	corners, others []T     // of the blocks
	everyBlock      []int32 // their number, once for each filter

	winners []T // rows × Outputs: the pixel that each output came from
	whole   []T // rows × parameters: each filter's weights in turn, and then the biases
	merged  int // how many samples in a row add their gradients to one row of whole
	samples int
	filters []T // the weights, filter by filter
	summed  []T // the samples' gradients to be summed
	total   []T
	frames  []*frame[T] // one for each part
}

// frame is the room for one image.
type frame[T kernel.Float] struct {
	a, below []T // pixels × channels
	z        []T // pixels × filters

	// For each pixel of a row of blocks, the filters that it won, and their δ.
	won, deltas []T
	wins        []int32
}

func newConvolution[T kernel.Float](l Layer) *convolution[T] {
	c := &convolution[T]{Layer: l, Set: kernel.SetOf[T](), rowPixels: l.In.Width + l.Side/2, merged: 1}
	windowRow := l.Side * l.In.Channels
	for i := range l.Inputs + 1 {
		c.places = append(c.places, int32(i/windowRow*c.rowPixels*l.In.Channels+i%windowRow))
	}
	c.corners, c.others = blocks[T](l.In, l.Pool, c.rowPixels)
	c.everyBlock = slices.Repeat([]int32{int32(len(c.corners))}, l.Units)
	return c
}

func (c *convolution[T]) parameters() int { return c.rows() * c.Units }

func (c *convolution[T]) reserve(rows, parts int) {
	c.samples = rows
	c.winners, c.whole = resized(c.winners, rows*c.Outputs()), resized(c.whole, rows*c.parameters())
	for len(c.frames) < parts {
		values, strip := ((c.In.Height+c.Side-1)*c.rowPixels+c.Side)*c.In.Channels, c.Pool*c.rowPixels
		c.frames = append(c.frames, &frame[T]{
			a: hugepage.Aligned[T](values), below: hugepage.Aligned[T](values),
			z:   hugepage.Aligned[T](c.In.Height * c.rowPixels * c.Units),
			won: make([]T, strip*c.Units), deltas: make([]T, strip*c.Units), wins: make([]int32, strip),
		})
	}
}

// framed is where row y of an image lies in a frame.
func (c *convolution[T]) framed(frame []T, y int) []T {
	r := c.Side / 2
	return frame[((y+r)*c.rowPixels+r)*c.In.Channels:][:c.In.Width*c.In.Channels]
}

// load copies sample i of a to a frame.
func (c *convolution[T]) load(frame, a []T, i int) {
	image := a[i*c.In.Size():]
	for y := range c.In.Height {
		image = image[copy(c.framed(frame, y), image):]
	}
}

// filter sets the frame's z from sample i of a.
func (c *convolution[T]) filter(f *frame[T], a, weights, bias []T, i int) {
	c.load(f.a, a, i)
	pixels := (c.Out.Height*c.Pool-1)*c.rowPixels + c.Out.Width*c.Pool
	c.Convolve(f.z, f.a, c.places, weights, bias, pixels, c.Inputs, c.Units, c.In.Channels)
}

func (c *convolution[T]) forward(z, a, weights, bias []T, rows part) {
	f, outputs := c.frames[rows.number], c.Outputs()
	for i := rows.from; i < rows.to; i++ {
		c.filter(f, a, weights, bias, i)
		c.MaxPool(z[i*outputs:], c.winners[i*outputs:], f.z, c.corners, c.others, c.Units)
	}
}

func (c *convolution[T]) along(z, a, weights, bias []T, rows part) {
	f, outputs := c.frames[rows.number], c.Outputs()
	for i := rows.from; i < rows.to; i++ {
		c.filter(f, a, weights, bias, i)
		for j, winner := range c.winners[i*outputs:][:outputs] {
			z[i*outputs+j] = f.z[int(winner)*c.Units+j%c.Units]
		}
	}
}

func (c *convolution[T]) turn(weights []T) {
	c.filters = resized(c.filters, len(weights))
	for input := range c.Inputs {
		for f, weight := range weights[input*c.Units:][:c.Units] {
			c.filters[f*c.Inputs+input] = weight
		}
	}
}

// backward adds δ times its filter to each winner's window of ∂ℓ/∂a.
func (c *convolution[T]) backward(below, delta []T, rows part) {
	f, channels, strip := c.frames[rows.number], c.In.Channels, c.Out.Width*c.Units
	windows := kernel.Windows{
		Rows: c.Side, Width: c.Side * channels, ListPitch: c.Units, EntryPitch: 1,
		DstPitch: channels, DstStride: c.rowPixels * channels, SrcPitch: c.Inputs, SrcStride: c.Side * channels,
	}
	for i := rows.from; i < rows.to; i++ {
		clear(f.below)
		for y := range c.Out.Height {
			first, at := y*c.Pool*c.rowPixels, (i*c.Out.Height+y)*strip
			f.listWins(c.winners[at:at+strip], delta[at:at+strip], first, c.Units)
			c.AddWindows(f.below[first*channels:], c.filters, f.won, f.deltas, f.wins, &windows)
		}
		image := below[i*c.In.Size():]
		for y := range c.In.Height {
			image = image[copy(image, c.framed(f.below, y)):]
		}
	}
}

// listWins sorts a row of blocks' δ by pixel, counted from first, and leaves out the zeros.
func (f *frame[T]) listWins(winners, delta []T, first, filters int) {
	clear(f.wins)
	wins, won, deltas := f.wins, f.won, f.deltas
	for ; len(delta) > 0; winners, delta = winners[filters:], delta[filters:] {
		filter := T(0)
		for j, d := range delta[:filters] {
			pixel := int(winners[j]) - first
			place := pixel*filters + int(wins[pixel])
			won[place], deltas[place] = filter, d
			wins[pixel] += int32(kernel.NonZero(d))
			filter++
		}
	}
}

func (c *convolution[T]) factor([]T) []T { return c.whole }

// findFactor adds δ times each winner's window of a to its filter's gradient. It takes the last sample first.
func (c *convolution[T]) findFactor(a, delta []T, rows part) {
	f, channels, outputs := c.frames[rows.number], c.In.Channels, c.Outputs()
	windows := kernel.Windows{
		Rows: c.Side, Width: c.Side * channels, ListPitch: 1, EntryPitch: c.Units,
		DstPitch: c.Inputs, DstStride: c.Side * channels, SrcPitch: channels, SrcStride: c.rowPixels * channels,
	}
	for i := rows.to - 1; i >= rows.from; i-- {
		gradient, deltas := c.whole[i/c.merged*c.parameters():][:c.parameters()], delta[i*outputs:][:outputs]
		if (i+1)%c.merged == 0 || i+1 == c.samples {
			clear(gradient)
		}
		c.load(f.a, a, i)
		c.AddWindows(gradient, f.a, c.winners[i*outputs:], deltas, c.everyBlock, &windows)
		if c.Biased {
			c.AddColumnSums(gradient[c.Inputs*c.Units:], 1, deltas, len(c.corners), c.Units)
		}
	}
}

func (c *convolution[T]) begin(_, whole []T, rows int) {
	c.summed = whole[:(rows+c.merged-1)/c.merged*c.parameters()]
}

func (*convolution[T]) grain() int { return 0 }

// addRows gives all the weights at once.
func (c *convolution[T]) addRows(dst []T, s T, _, to int) {
	c.total = resized(c.total, c.parameters())
	clear(c.total)
	for gradient := range slices.Chunk(c.summed, c.parameters()) {
		c.AddScaled(c.total, s, gradient)
	}
	for f := range c.Units {
		for input, sum := range c.total[f*c.Inputs:][:c.Inputs] {
			dst[input*c.Units+f] += sum
		}
	}
	if weights := c.Inputs * c.Units; to > c.Inputs {
		c.AddScaled(dst[weights:][:c.Units], 1, c.total[weights:])
	}
}
