package terminaltest

import (
	"compress/zlib"
	"encoding/base64"
	"fmt"
	"image"
	"io"
	"math"
	"slices"
	"strings"
)

func (e *Emulator) kitty(command string, at image.Point) error {
	control, payload, _ := strings.Cut(command, ";")
	keys := map[string]string{}
	for pair := range strings.SplitSeq(control, ",") {
		key, value, _ := strings.Cut(pair, "=")
		keys[key] = value
	}
	switch {
	case keys["a"] == "q":
		if e.Protocol == "kitty" {
			e.Answers.WriteString("\x1b_Gi=" + keys["i"] + ";OK\x1b\\")
		} else if e.Multiplexes {
			e.Title = "G" + command
		}
		return nil
	case e.Protocol != "kitty" || keys["q"] != "2" || len(payload) > 4096 || e.keys != nil && keys["a"] != "":
		return fmt.Errorf("a %s terminal got the command %s with %d bytes", e.Protocol, control, len(payload))
	case keys["a"] == "d" && keys["d"] == "I":
		id := number(keys["i"])
		e.removeNamesakes(number(keys["p"]))
		e.remove(func(p *placement) bool { return p.id == id })
		if !e.KeepsData {
			delete(e.stored, id)
		}
		return nil
	case keys["a"] == "T":
		e.keys, e.payload = keys, ""
	}
	e.payload += payload
	if keys["m"] == "1" {
		return nil
	}
	keys, e.keys = e.keys, nil
	return e.showKitty(keys, at)
}

func (e *Emulator) removeNamesakes(number int) {
	if e.SharesPlacementIDs && number != 0 {
		e.remove(func(p *placement) bool { return p.number == number })
	}
}

// showKitty places the image that has just been received.
func (e *Emulator) showKitty(keys map[string]string, at image.Point) error {
	id, img := number(keys["i"]), image.NewRGBA(image.Rect(0, 0, number(keys["s"]), number(keys["v"])))
	fitted := image.Pt(
		int(math.Round(float64(number(keys["c"]))*e.Cell.X)),
		int(math.Round(float64(number(keys["r"]))*e.Cell.Y)))
	stretched := keys["c"] != "" && fitted != img.Rect.Size()
	onShow := slices.ContainsFunc(e.placements, func(p *placement) bool { return p.id == id })
	if stretched || keys["f"] != "32" || keys["o"] != "z" || onShow {
		return fmt.Errorf("the image %v would be stretched, misread or blink", keys)
	}
	unpacked, err := zlib.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(e.payload)))
	if err != nil {
		return err
	}
	pix, err := io.ReadAll(unpacked)
	if err != nil {
		return err
	} else if len(pix) != len(img.Pix) {
		return fmt.Errorf("the image %v has %d bytes", keys, len(pix))
	}
	img.Pix, e.stored[id] = pix, len(pix)
	e.removeNamesakes(number(keys["p"]))
	_, err = e.place(&placement{id: id, number: number(keys["p"]), pixels: img, origin: at})
	return err
}
