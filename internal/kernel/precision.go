package kernel

import (
	"sync"
	"unsafe"
)

// Float is a precision that a network computes in.
type Float interface{ float32 | float64 }

// IsFloat32 reports which of the two T is.
func IsFloat32[T Float]() bool { return unsafe.Sizeof(T(0)) == 4 }

// SetOf returns the kernels of a precision.
func SetOf[T Float]() *Set[T] {
	if set, ok := any(&float32Set).(*Set[T]); ok {
		return set
	}
	return any(&float64Set).(*Set[T])
}

// As returns x as the slice of U that it must be.
func As[U, T Float](x []T) []U {
	if IsFloat32[U]() != IsFloat32[T]() {
		panic("kernel: wrong precision")
	}
	return *(*[]U)(unsafe.Pointer(&x))
}

// wholeVectors rounds a length down to what the conversions' assembly takes.
func wholeVectors(n int) int { return n &^ (2*mostLanes - 1) }

// Convert sets y to x, rounded if need be.
func Convert[U, T Float](y []U, x []T) {
	n := wholeVectors(len(y))
	x = span(x, 0, len(y))
	switch {
	case IsFloat32[U]() == IsFloat32[T]():
		copy(y, As[U](x))
	case IsFloat32[U]():
		round(As[float32](y[:n]), As[float64](x))
		roundGo(As[float32](y[n:]), As[float64](x[n:]))
	default:
		widen(As[float64](y[:n]), As[float32](x))
		widenGo(As[float64](y[n:]), As[float32](x[n:]))
	}
}

func roundGo(y []float32, x []float64) {
	for i := range y {
		y[i] = float32(x[i])
	}
}

func widenGo(y []float64, x []float32) {
	for i := range y {
		y[i] = float64(x[i])
	}
}

// AddWidened adds x to y.
func AddWidened(y []float64, x []float32) {
	n := wholeVectors(len(y))
	addWidened(y[:n], x)
	addWidenedGo(y[n:], x[n:])
}

func addWidenedGo(y []float64, x []float32) {
	for i := range y {
		y[i] += float64(x[i])
	}
}

// FromBytes sets y to (x − shift)/divisor.
func (s *Set[T]) FromBytes(y []T, x []byte, shift, divisor []T) {
	n := wholeVectors(len(y))
	s.ScaleBytes(y[:n], x, shift, divisor)
	scaleBytesGo(y[n:], x[n:], shift[n:], divisor[n:])
}

func scaleBytesGo[T Float](y []T, x []byte, shift, divisor []T) {
	for i := range y {
		y[i] = (T(x[i]) - shift[i]) / divisor[i]
	}
}

// InPrecision adapts a kernel that has only float64, and sets y to f(x).
func InPrecision[T Float](f func(y, x []float64)) func(y, x []T) {
	if same, ok := any(f).(func(y, x []T)); ok {
		return same
	}
	return func(y, x []T) {
		room := wideRooms.Get().(*wideRoom)
		defer wideRooms.Put(room)
		for from := 0; from < len(y); from += len(room) {
			wide := room[:min(len(room), len(y)-from)]
			Convert(wide, x[from:])
			f(wide, wide)
			Convert(y[from:from+len(wide)], wide)
		}
	}
}

type wideRoom [1024]float64

var wideRooms = sync.Pool{New: func() any { return new(wideRoom) }}
