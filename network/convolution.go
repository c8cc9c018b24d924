package network

import (
	"slices"

	"sgdtui/internal/kernel"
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
	rowPixels  int     // in the frame
	padded     int     // the channels of ∂ℓ/∂a in a frame, and of the filters that add to it
	places     []int32 // of each value of a window, from its top left
	pooled     []T     // the pixels, block by block
	everyBlock []int32 // the number of blocks, once for each filter

	winners  []T // rows × Outputs: the pixel that each output came from
	whole    []T // rows × parameters: each filter's weights in turn, and then the biases
	merged   int // how many samples in a row add their gradients to one row of whole
	samples  int
	filters  []T // the weights, filter by filter
	summed   []T // the samples' gradients to be summed
	total    []T
	unpooled []T         // room for along
	frames   []*frame[T] // one for each part
}

// frame is the room for one image.
type frame[T kernel.Float] struct {
	a, below []T // pixels × channels
	room     []T // for Convolve

	// For each filter in turn, a list of the winners whose δ is not 0, and of their δ.
	pixels, deltas []T
	lengths        []int32

	windows kernel.Windows // kept here, or each call would allocate it
}

// wholeChannels fill whole vectors. Overlapping windows then meet vector to vector, and a load need not
// wait for the stores before it to finish.
const wholeChannels = 8

func newConvolution[T kernel.Float](l Layer) *convolution[T] {
	c := &convolution[T]{Layer: l, Set: kernel.SetOf[T](), rowPixels: l.In.Width + l.Side/2, merged: 1}
	c.padded = (l.In.Channels + wholeChannels - 1) / wholeChannels * wholeChannels
	windowRow := l.Side * l.In.Channels
	for i := range l.Inputs {
		c.places = append(c.places, int32(i/windowRow*c.rowPixels*l.In.Channels+i%windowRow))
	}
	c.pooled = byBlock[T](l.In, l.Pool, c.rowPixels)
	c.everyBlock = slices.Repeat([]int32{int32(c.blocks())}, l.Units)
	return c
}

func (c *convolution[T]) blocks() int { return c.Out.Height * c.Out.Width }

func (c *convolution[T]) parameters() int { return c.rows() * c.Units }

func (c *convolution[T]) reserve(rows, parts int) {
	c.samples = rows
	c.winners, c.whole = resized(c.winners, rows*c.Outputs()), resized(c.whole, rows*c.parameters())
	for len(c.frames) < parts {
		pixels := (c.In.Height+c.Side-1)*c.rowPixels + c.Side
		c.frames = append(c.frames, &frame[T]{
			a:      make([]T, pixels*c.In.Channels),
			below:  make([]T, pixels*c.padded),
			room:   make([]T, kernel.ConvolveRoom(c.Inputs, c.Units)),
			pixels: make([]T, c.Outputs()), deltas: make([]T, c.Outputs()), lengths: make([]int32, c.Units),
		})
	}
}

// framed is where row y of an image lies in a frame.
func (c *convolution[T]) framed(frame []T, y, channels int) []T {
	r := c.Side / 2
	return frame[((y+r)*c.rowPixels+r)*channels:][:c.In.Width*channels]
}

// load copies sample i of a to a frame.
func (c *convolution[T]) load(frame, a []T, i int) {
	image := a[i*c.In.Size():]
	for y := range c.In.Height {
		image = image[copy(c.framed(frame, y, c.In.Channels), image):]
	}
}

// filter sets z and winners from sample i of a, for blocks of so many pixels.
func (c *convolution[T]) filter(z, winners []T, f *frame[T], a, weights, bias []T, i, block int) {
	c.load(f.a, a, i)
	c.Convolve(z, winners, f.a, c.pooled, c.places, weights, bias, f.room, block, c.Units, c.In.Channels)
}

func (c *convolution[T]) forward(z, a, weights, bias []T, rows part) {
	outputs := c.Outputs()
	for i := rows.from; i < rows.to; i++ {
		winners := c.winners[i*outputs:][:outputs]
		c.filter(z[i*outputs:][:outputs], winners, c.frames[rows.number], a, weights, bias, i, c.Pool*c.Pool)
	}
}

// along filters every pixel, and keeps z where that one won. It takes one part at a time.
func (c *convolution[T]) along(z, a, weights, bias []T, rows part) {
	size, block := len(c.pooled)*c.Units, c.Pool*c.Pool
	c.unpooled = resized(c.unpooled, 2*size)
	every := c.unpooled[:size]
	for i := rows.from; i < rows.to; i++ {
		c.filter(every, c.unpooled[size:], c.frames[rows.number], a, weights, bias, i, 1)
		for p, pixel := range c.pooled {
			first := i*c.Outputs() + p/block*c.Units
			for f, winner := range c.winners[first:][:c.Units] {
				if winner == pixel {
					z[first+f] = every[p*c.Units+f]
				}
			}
		}
	}
}

func (c *convolution[T]) turn(weights []T) {
	size := c.Side * c.Side * c.padded
	c.filters = resized(c.filters, c.Units*size) // whose padding stays 0
	for input := range c.Inputs {
		place := input/c.In.Channels*c.padded + input%c.In.Channels
		for f, weight := range weights[input*c.Units:][:c.Units] {
			c.filters[f*size+place] = weight
		}
	}
}

// wins are one sample's winners and their δ, as a list for each filter.
type wins[T kernel.Float] struct {
	pixels, deltas        []T
	lengths               []int32
	listPitch, entryPitch int
}

// leastToList is the size of a window from which it costs more to visit than its δ does to look at.
const leastToList = 64

// winsOf leaves out those whose δ is 0, as about half are under a ReLU, if that pays.
func (c *convolution[T]) winsOf(f *frame[T], winners, delta []T) wins[T] {
	if c.Inputs < leastToList {
		return wins[T]{winners, delta, c.everyBlock, 1, c.Units}
	}
	blocks := c.blocks()
	for filter := range c.Units {
		first := filter * blocks
		f.lengths[filter] = listNonZeros(f.pixels[first:], f.deltas[first:], winners[filter:], delta[filter:], c.Units)
	}
	return wins[T]{f.pixels, f.deltas, f.lengths, blocks, 1}
}

// listNonZeros copies every nth δ that is not 0, and its winner, with no branch to mispredict.
func listNonZeros[T kernel.Float](pixels, deltas, winners, delta []T, n int) int32 {
	length := 0
	winners, pixels = winners[:len(delta)], pixels[:len(deltas)]
	for i := uint(0); i < uint(len(delta)); i += uint(n) {
		d := delta[i]
		pixels[length], deltas[length] = winners[i], d
		length += kernel.NonZero(d)
	}
	return int32(length)
}

// backward takes the last sample first.
func (c *convolution[T]) backward(below, a, delta []T, rows part) {
	f, outputs := c.frames[rows.number], c.Outputs()
	for i := rows.to - 1; i >= rows.from; i-- {
		deltas := delta[i*outputs:][:outputs]
		wins := c.winsOf(f, c.winners[i*outputs:], deltas)
		if a != nil {
			c.load(f.a, a, i)
			c.findGradient(f, wins, deltas, i)
		}
		if below != nil {
			c.findBelow(f, wins, below[i*c.In.Size():])
		}
	}
}

// findGradient adds δ times each winner's window of a to its filter's gradient, for sample i.
func (c *convolution[T]) findGradient(f *frame[T], w wins[T], deltas []T, i int) {
	gradient, channels := c.whole[i/c.merged*c.parameters():][:c.parameters()], c.In.Channels
	if (i+1)%c.merged == 0 || i+1 == c.samples {
		clear(gradient)
	}
	f.windows = kernel.Windows{
		Rows: c.Side, Width: c.Side * channels, ListPitch: w.listPitch, EntryPitch: w.entryPitch,
		DstPitch: c.Inputs, DstStride: c.Side * channels, SrcPitch: channels, SrcStride: c.rowPixels * channels,
	}
	c.AddWindows(gradient, f.a, w.pixels, w.deltas, w.lengths, &f.windows)
	if c.Biased {
		c.AddColumnSums(gradient[c.Inputs*c.Units:], 1, deltas, c.blocks(), c.Units)
	}
}

// findBelow adds δ times its filter to each winner's window of ∂ℓ/∂a, and copies that to image.
func (c *convolution[T]) findBelow(f *frame[T], w wins[T], image []T) {
	width := c.Side * c.padded
	f.windows = kernel.Windows{
		Rows: c.Side, Width: width, ListPitch: w.listPitch, EntryPitch: w.entryPitch,
		DstPitch: c.padded, DstStride: c.rowPixels * c.padded, SrcPitch: c.Side * width, SrcStride: width,
	}
	clear(f.below)
	c.SpreadWindows(f.below, c.filters, w.pixels, w.deltas, w.lengths, &f.windows)
	for y := range c.In.Height {
		row := c.framed(f.below, y, c.padded)
		if c.padded == c.In.Channels {
			image = image[copy(image, row):]
			continue
		}
		for pixel := range slices.Chunk(row, c.padded) {
			image = image[copy(image, pixel[:c.In.Channels]):]
		}
	}
}

func (c *convolution[T]) factor([]T) []T { return c.whole }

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
	if to > c.Inputs {
		weights := c.Inputs * c.Units
		c.AddScaled(dst[weights:][:c.Units], 1, c.total[weights:])
	}
}
