package terminal

import (
	"bytes"
	"regexp"
	"time"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

const (
	// escapeWait is how long the key esc waits to see whether it was the start of a sequence.
	escapeWait = 25 * time.Millisecond
	// sequenceWait is how long any other start of a sequence waits for the rest.
	sequenceWait = 5 * time.Second
)

// stringStart follows esc in an answer that is a string: OSC, APC or DCS. Some are to questions that
// a shell or an editor asked before the dashboard began.
const stringStart = `\]\d+;|_G|P(>\||!\||[01][$+]r)`

var (
	// sequenceStart matches the start of a sequence. No key uses alt, so anything else after esc was
	// typed quickly after it.
	sequenceStart = regexp.MustCompile(`^\x1b(\[|O|` + stringStart + `)`)
	// unfinished matches an answer, a key or a report of the mouse that lacks its end.
	unfinished = regexp.MustCompile(`^\x1b(` +
		`\[[0-?]*|\[[\d?;]+;\d+\$|` + // a control sequence
		`\[M(?s:.{0,2})|\[\[|O|` + // an old report of the mouse, or a function key
		`\]\d*|_|P([>!]|[01][$+]?)?|(` + stringStart + `)[ -~]*\x1b?` + // a string
		`)?$`)
	// restOfSequence matches what follows esc in a sequence, and what nobody types within one read.
	restOfSequence = regexp.MustCompile(`^(\[[?<]\d|\[\d+[;~]|\[[A-DFHZ]|\[M(?s:...)|O[A-DFH]|` + stringStart + `)`)
)

var escapeKey = uv.KeyPressEvent{Code: uv.KeyEscape}

// decoder finds where the sequences in a terminal's input end, however they were cut up on the way.
// Ultraviolet's decoder then reads each one whole.
type decoder struct {
	events  uv.EventDecoder
	held    []byte
	escaped bool // the last byte was given out as esc
}

// feed returns the events that are complete with these bytes.
func (d *decoder) feed(input []byte) (events []uv.Event) {
	if d.escaped && restOfSequence.Match(input) {
		d.held = append(d.held, ansi.ESC)
	}
	d.held = append(d.held, input...)
	d.escaped = false
	for len(d.held) > 0 {
		n, event := d.next()
		if n == 0 {
			break
		}
		d.held = d.held[n:]
		events = append(events, event)
	}
	return events
}

// patience is how long to wait for more input before calling giveUp.
func (d *decoder) patience() time.Duration {
	if string(d.held) == "\x1b" {
		return escapeWait
	}
	return sequenceWait
}

// giveUp drops what is held, unless that is the key esc.
func (d *decoder) giveUp() []uv.Event {
	d.escaped = string(d.held) == "\x1b"
	d.held = nil
	if d.escaped {
		return []uv.Event{escapeKey}
	}
	return nil
}

// next decodes the start of what is held. It takes no bytes if that is unfinished.
func (d *decoder) next() (int, uv.Event) {
	if pasted, isPaste := bytes.CutPrefix(d.held, []byte(ansi.BracketedPasteStart)); isPaste {
		text, rest, ended := bytes.Cut(pasted, []byte(ansi.BracketedPasteEnd))
		if !ended {
			return 0, nil
		}
		return len(d.held) - len(rest), uv.PasteEvent{Content: string(text)}
	}
	switch {
	case unfinished.Match(d.held) || !utf8.FullRune(d.held):
		return 0, nil
	case bytes.HasPrefix(d.held, []byte("\x1b[[")): // F1 to F5 on the Linux console, which end in A to E
		return len("\x1b[[A"), nil
	case d.held[0] == ansi.ESC && !sequenceStart.Match(d.held):
		return 1, escapeKey
	}
	n, event := d.events.Decode(d.held)
	return max(n, 1), event
}
