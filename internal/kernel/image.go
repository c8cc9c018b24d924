package kernel

// The kernels of a convolution. An image is a row for each pixel, with a column for each channel.
// Their assembly trusts the places that it is given, which must lie within their slices. Places that
// a kernel computes with are floats, so that they can share a vector's lanes with the values.

// ConvolveRoom is the length of the room that Convolve needs, for n filters of k weights.
func ConvolveRoom(k, n int) int {
	const widestPanel = 4 * 2 * mostLanes
	return (k+1)*widestPanel + n
}

// convolveGo filters an image and pools the result. The n filters' outputs at pixel q are
//
//	z[q] = bias + Σ a[q·pitch + places[p]]·(row p of b).
//
// pixels lists whole blocks, each of so many rising numbers. A block's row of best gets the greatest z of each
// filter, and its row of winners the first pixel that has it. A NaN may be passed over.
func convolveGo[T Float](best, winners, a, pixels []T, places []int32, b, bias, room []T, block, n, pitch int) {
	window, z := room[:len(places)], span(room, len(places), n)
	for i, pixel := range pixels {
		for p, place := range places {
			window[p] = a[int(pixel)*pitch+int(place)]
		}
		startRow(z, bias)
		addRows(z, 1, window, 1, b, len(window))
		top, leaders := rowOf(best, i/block, n), rowOf(winners, i/block, n)
		for j, x := range z {
			if i%block == 0 || x > top[j] {
				top[j], leaders[j] = x, pixel
			}
		}
	}
}

// Windows says where the operands of AddWindows and SpreadWindows lie. A window is Rows rows of Width entries, both at
// least 1. A pitch is the distance between windows, lists or entries, and a stride that between a
// window's rows.
type Windows struct {
	Rows, Width           int
	DstPitch, DstStride   int
	SrcPitch, SrcStride   int
	ListPitch, EntryPitch int
}

// addWindowsGo adds to window j of dst, for each of the lengths[j] entries of list j, its value times
// the window of src that its index names.
func addWindowsGo[T Float](dst, src, indices, values []T, lengths []int32, s *Windows) {
	for j, length := range lengths {
		for e := range int(length) {
			place := j*s.ListPitch + e*s.EntryPitch
			if values[place] == 0 {
				continue
			}
			for row := range s.Rows {
				to := span(dst, j*s.DstPitch+row*s.DstStride, s.Width)
				addScaledGo(to, values[place], src[int(indices[place])*s.SrcPitch+row*s.SrcStride:])
			}
		}
	}
}

// spreadWindowsGo goes the other way. For each of the lengths[j] entries of list j, it adds its value times
// window j of src to the window of dst that its index names.
func spreadWindowsGo[T Float](dst, src, indices, values []T, lengths []int32, s *Windows) {
	for j, length := range lengths {
		for e := range int(length) {
			place := j*s.ListPitch + e*s.EntryPitch
			for row := range s.Rows {
				to := span(dst, int(indices[place])*s.DstPitch+row*s.DstStride, s.Width)
				addScaledGo(to, values[place], src[j*s.SrcPitch+row*s.SrcStride:])
			}
		}
	}
}
