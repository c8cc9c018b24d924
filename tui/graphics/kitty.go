package graphics

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"fmt"
	"image"
	"math"
)

// kittyTile is the cells in one of kitty's images. A curve that grows changes few of them.
var kittyTile = image.Pt(12, 6)

// kittyChunk is the bytes that make the protocol's longest payload, 4096 characters of base64.
const kittyChunk = 3072

// kitty speaks the kitty graphics protocol. Every command asks for no answer, with q=2.
type kitty struct {
	ids    uint32   // how many have been used
	spare  []uint32 // those that have been freed
	raw    []byte
	packed bytes.Buffer
	packer *zlib.Writer
}

// update replaces the tiles that have changed. Sending to an id in use would blank its tile for a
// moment, so the new image is placed before the old one is freed.
func (k *kitty) update(out *bytes.Buffer, p *panel) {
	// Where cells have fractions of pixels, tiles would overlap or leave seams, so there is only one.
	size, fractional := kittyTile, p.cell.X != math.Trunc(p.cell.X) || p.cell.Y != math.Trunc(p.cell.Y)
	if fractional {
		size = p.visible.Size()
	}
	for tile := range p.cutInto(size) {
		if !p.changed(tile) {
			continue
		}
		id, piece := k.takeID(), p.piece(tile)
		moveTo(out, tile.Min)
		// C=1 leaves the cursor alone. The image lies over the text, which shows through its holes:
		// with any image under the text, kitty 0.26 on a software renderer garbles the whole window.
		keys := fmt.Sprintf("a=T,i=%d,f=32,o=z,s=%d,v=%d,C=1,", id, piece.Dx(), piece.Dy())
		if !fractional { // the terminal fits the image to its cells, in case their size is only a guess
			keys += fmt.Sprintf("c=%d,r=%d,", tile.Dx(), tile.Dy())
		}
		for data := k.pack(p, piece); len(data) > 0; keys = "" {
			chunk := data[:min(len(data), kittyChunk)]
			data = data[len(chunk):]
			fmt.Fprintf(out, "\x1b_G%sq=2,m=%d;", keys, min(len(data), 1))
			out.Write(base64.StdEncoding.AppendEncode(out.AvailableBuffer(), chunk))
			out.WriteString("\x1b\\")
		}
		if old, placed := p.tiles[tile.Min]; placed {
			k.free(out, old)
		}
		p.tiles[tile.Min] = id
	}
}

// takeID uses ids again, since Konsole frees an image's data only when another takes its id.
func (k *kitty) takeID() uint32 {
	if len(k.spare) == 0 {
		k.ids++
		return k.ids
	}
	id := k.spare[len(k.spare)-1]
	k.spare = k.spare[:len(k.spare)-1]
	return id
}

func (k *kitty) pack(p *panel, piece image.Rectangle) []byte {
	k.raw = k.raw[:0]
	for from, to := range p.rows(piece) {
		k.raw = append(k.raw, p.now.Pix[from:to]...)
	}
	if k.packer == nil {
		k.packer, _ = zlib.NewWriterLevel(nil, zlib.BestSpeed) // fails only on an unknown level
	}
	k.packed.Reset()
	k.packer.Reset(&k.packed)
	_, _ = k.packer.Write(k.raw) // a buffer takes everything
	_ = k.packer.Close()
	return k.packed.Bytes()
}

// free deletes an image with its data.
func (k *kitty) free(out *bytes.Buffer, id uint32) {
	k.spare = append(k.spare, id)
	fmt.Fprintf(out, "\x1b_Ga=d,d=I,i=%d,q=2\x1b\\", id)
}
