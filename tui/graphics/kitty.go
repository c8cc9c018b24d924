package graphics

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"fmt"
	"image"
)

// kittyTile is the cells in one of kitty's images. A curve that grows changes few of them.
var kittyTile = image.Pt(12, 6)

// kittyChunk is the bytes that make the protocol's longest payload, 4096 characters of base64.
const kittyChunk = 3072

// kitty speaks the kitty graphics protocol. Every command asks for no answer, with q=2.
type kitty struct {
	lastID uint32
	raw    []byte
	packed bytes.Buffer
	packer *zlib.Writer
}

// update replaces the tiles that have changed. Sending to an id in use would blank its tile for a
// moment, so the new image is placed before the old one is freed.
func (k *kitty) update(out *bytes.Buffer, p *panel) {
	for tile := range p.cutInto(kittyTile) {
		if !p.changed(tile) {
			continue
		}
		k.lastID = max(k.lastID+1, 1)
		size := p.pixels(tile).Size()
		moveTo(out, tile.Min)
		// C=1 leaves the cursor alone. The image lies over the text, which shows through its holes:
		// with any image under the text, kitty 0.26 on a software renderer garbles the whole window.
		keys := fmt.Sprintf("a=T,i=%d,f=32,o=z,s=%d,v=%d,c=%d,r=%d,C=1,", k.lastID, size.X, size.Y, tile.Dx(), tile.Dy())
		for data := k.pack(p, tile); len(data) > 0; keys = "" {
			chunk := data[:min(len(data), kittyChunk)]
			data = data[len(chunk):]
			fmt.Fprintf(out, "\x1b_G%sq=2,m=%d;", keys, min(len(data), 1))
			out.Write(base64.StdEncoding.AppendEncode(out.AvailableBuffer(), chunk))
			out.WriteString("\x1b\\")
		}
		if old, placed := p.tiles[tile.Min]; placed {
			k.free(out, old)
		}
		p.tiles[tile.Min] = k.lastID
	}
}

func (k *kitty) pack(p *panel, tile image.Rectangle) []byte {
	k.raw = k.raw[:0]
	for from, to := range p.rows(tile) {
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
func (*kitty) free(out *bytes.Buffer, id uint32) {
	fmt.Fprintf(out, "\x1b_Ga=d,d=I,i=%d,q=2\x1b\\", id)
}
