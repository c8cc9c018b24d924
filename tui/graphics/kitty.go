package graphics

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"fmt"
	"image"
	"math"

	"github.com/charmbracelet/x/ansi"
)

// kittyTile is the cells in one of kitty's images. A curve that grows changes few of them.
var kittyTile = image.Pt(12, 6)

// kittyChunk is the bytes that make the protocol's longest payload, 4096 characters of base64.
const kittyChunk = 3072

// noAnswer goes with every command.
const noAnswer = "q=2"

// kitty speaks the kitty graphics protocol. It packs the pixels itself: x/ansi's encoder, which
// converts each pixel and starts a compressor for each image, makes a frame take twice as long.
type kitty struct {
	ids    uint32   // how many have been used
	spare  []uint32 // those that have been freed
	packed bytes.Buffer
	packer *zlib.Writer
}

// update replaces the tiles that have changed. Sending to an id in use would blank its tile for a
// moment, so the new image is placed before the old one is freed.
func (k *kitty) update(out *bytes.Buffer, p *panel) {
	// Where cells have fractions of pixels, tiles would overlap or leave seams, so there is only one.
	size := kittyTile
	fractional := p.cell.X != math.Trunc(p.cell.X) || p.cell.Y != math.Trunc(p.cell.Y)
	if fractional {
		size = p.visible.Size()
	}
	for _, tile := range p.cutInto(size) {
		if !p.changed(tile) {
			continue
		}
		id, piece := k.takeID(), p.piece(tile)
		moveTo(out, tile.Min)
		// C=1 leaves the cursor alone. The image lies over the text, which shows through its holes:
		// with any image under the text, kitty 0.26 on a software renderer garbles the whole window.
		keys := fmt.Sprintf("a=T,i=%d,f=32,o=z,s=%d,v=%d,C=1", id, piece.Dx(), piece.Dy())
		if !fractional { // the terminal fits the image to its cells, in case their size is only a guess
			keys += fmt.Sprintf(",c=%d,r=%d", tile.Dx(), tile.Dy())
		}
		transmit(out, k.pack(p, piece), keys)
		if old, placed := p.tiles[tile.Min]; placed {
			k.free(out, old)
		}
		p.tiles[tile.Min] = id
	}
}

// transmit sends an image's data in chunks, of which only the first has the keys.
func transmit(out *bytes.Buffer, data []byte, keys ...string) {
	for len(data) > 0 {
		chunk := data[:min(len(data), kittyChunk)]
		data = data[len(chunk):]
		more := fmt.Sprintf("m=%d", min(len(data), 1))
		payload := base64.StdEncoding.AppendEncode(nil, chunk)
		out.WriteString(ansi.KittyGraphics(payload, append(keys, noAnswer, more)...))
		keys = nil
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
	if k.packer == nil {
		k.packer, _ = zlib.NewWriterLevel(nil, zlib.BestSpeed) // fails only on an unknown level
	}
	k.packed.Reset()
	k.packer.Reset(&k.packed)
	for from, to := range p.rows(piece) {
		_, _ = k.packer.Write(p.now.Pix[from:to]) // a buffer takes everything
	}
	_ = k.packer.Close()
	return k.packed.Bytes()
}

// free deletes an image with its data.
func (k *kitty) free(out *bytes.Buffer, id uint32) {
	k.spare = append(k.spare, id)
	out.WriteString(ansi.KittyGraphics(nil, fmt.Sprintf("a=d,d=I,i=%d", id), noAnswer))
}
