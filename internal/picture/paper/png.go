package paper

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image/png"
	"io"
	"math"
	"slices"
)

// pngHeader is the bytes of a PNG's signature and first chunk.
const pngHeader = 8 + 25

// writePNG adds the resolution, which image/png leaves out. Without it a figure opens four times as wide.
func (p *Page) writePNG(w io.Writer) error {
	var file bytes.Buffer
	if err := png.Encode(&file, p.Image(printResolution)); err != nil {
		return err
	}
	const metresInAnInch, unitIsMetre = 0.0254, 1
	perMetre := bigEndian(uint32(math.Round(printResolution / metresInAnInch)))
	chunk := pngChunk("pHYs", slices.Concat(perMetre, perMetre, []byte{unitIsMetre}))
	_, err := w.Write(slices.Insert(file.Bytes(), pngHeader, chunk...))
	return err
}

func pngChunk(name string, data []byte) []byte {
	body := append([]byte(name), data...)
	return slices.Concat(bigEndian(uint32(len(data))), body, bigEndian(crc32.ChecksumIEEE(body)))
}

func bigEndian(n uint32) []byte { return binary.BigEndian.AppendUint32(nil, n) }
