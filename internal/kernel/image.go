package kernel

// The kernels of a convolution. An image is a row for each pixel, with a column for each channel.
// Their assembly trusts the places that it is given, which must lie within their slices. Places that
// a kernel computes with are floats, so that they can share a vector's lanes with the values.

// convolveGo is Affine, where entry p of row i of the m×k matrix is a[i·pitch + places[p]]. So each row
// is a window of an image. places has one entry more, which is not used.
func convolveGo[T Float](c, a []T, places []int32, b, bias []T, m, k, n, pitch int) {
	for i := range m {
		row := rowOf(c, i, n)
		startRow(row, bias)
		for p := 0; p < k; {
			run := 1
			for p+run < k && int(places[p+run]-places[p]) == run {
				run++
			}
			addRows(row, 1, a[i*pitch+int(places[p]):], 1, b[p*n:], run)
			p += run
		}
	}
}

// maxPoolGo has a row of best and of winners for each block of z's rows, which are n wide. A block is
// its corner, and the rows that lie the rising others further on. best gets the greatest of each
// column, and winners the first row that has it. A NaN may be passed over.
func maxPoolGo[T Float](best, winners, z, corners, others []T, n int) {
	for i, corner := range corners {
		top, leaders := rowOf(best, i, n), rowOf(winners, i, n)
		copy(top, rowOf(z, int(corner), n))
		for j := range leaders {
			leaders[j] = corner
		}
		for _, offset := range others {
			for j, x := range rowOf(z, int(corner+offset), n) {
				if x > top[j] {
					top[j], leaders[j] = x, corner+offset
				}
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
