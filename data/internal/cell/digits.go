package cell

import (
	"encoding/binary"
	"math/bits"
)

// eightBytes is a piece of text, its first byte lowest, in which each digit has become its value.
// Digits are read eight at a time because a loop over them mispredicts its end in most numbers.
type eightBytes uint64

const eachByte = 0x0101010101010101

var wholePowers = [8]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}

func eightAt(text string, at int) eightBytes {
	return eightBytes(binary.LittleEndian.Uint64([]byte(text[at:at+8]))) ^ '0'*eachByte
}

// others has the top bit set in the first byte that is no digit, and in none before it.
func (b eightBytes) others() uint64 { return uint64((b+(0x80-10)*eachByte)|b) & (0x80 * eachByte) }

// leading counts the digits at the start, of which there must be fewer than eight.
func (b eightBytes) leading() int { return bits.TrailingZeros64(b.others()|1<<63) >> 3 & 7 }

// first keeps n digits, from 0 to 7, behind leading zeros.
func (b eightBytes) first(n int) eightBytes { return b << 8 << ((56 - 8*n) & 63) }

// value needs eight digits. It joins them into pairs, and then the four pairs.
func (b eightBytes) value() uint64 {
	const twoPairs = 0x000000ff000000ff
	pairs := uint64(b*10 + b>>8)
	return ((pairs&twoPairs)*(100+1e6<<32) + (pairs>>16&twoPairs)*(1+1e4<<32)) >> 32
}
