package terminal

import (
	"bytes"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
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
	// answerPattern matches the answers to graphics' questions, and every answer that is a string.
	answerPattern = regexp.MustCompile(`^\x1b(\[\?[\d;]*[cS]|\[[46];\d+;\d+t|(` + stringStart + `)[^\a\x1b]*(\a|\x1b\\))`)
	// unfinished matches the start of an answer, a key or a report of the mouse.
	unfinished = regexp.MustCompile(`^\x1b(\[[0-?]*|\[[\d?;]+;\d+\$|\[M(?s:.{0,2})|\[\[|O|\]\d*|_|P([>!]|[01][$+]?)?|(` + stringStart + `)[ -~]*\x1b?)?$`)
	// restOfSequence matches what follows esc in a sequence, and what nobody types within one read.
	restOfSequence = regexp.MustCompile(`^(\[[?<]\d|\[\d+[;~]|\[[A-DFHZ]|\[M(?s:...)|O[A-DFH]|` + stringStart + `)`)
)

// answer is a sequence that the terminal sent of its own, and the user did not.
type answer string

// decoder splits a terminal's input into keys, mouse events and answers, however it is cut up on
// the way. Bubble Tea's own would turn an answer into keys.
type decoder struct {
	events  uv.EventDecoder
	held    []byte
	escaped bool // the last byte was given out as esc
	pasting bool
}

// feed returns the messages that are complete with these bytes.
func (d *decoder) feed(input []byte) (messages []tea.Msg) {
	if d.escaped && restOfSequence.Match(input) {
		d.held = append(d.held, ansi.ESC)
	}
	d.held, d.escaped = append(d.held, input...), false
	for len(d.held) > 0 {
		n, message := d.next()
		if n == 0 {
			break
		}
		if d.held = d.held[n:]; message != nil {
			messages = append(messages, message)
		}
	}
	return messages
}

// patience is how long to wait for more input before calling giveUp.
func (d *decoder) patience() time.Duration {
	if string(d.held) == "\x1b" && !d.pasting {
		return escapeWait
	}
	return sequenceWait
}

// giveUp drops what is held, unless that is the key esc.
func (d *decoder) giveUp() []tea.Msg {
	d.held, d.escaped, d.pasting = nil, string(d.held) == "\x1b", false
	if d.escaped {
		return []tea.Msg{tea.KeyMsg{Type: tea.KeyEsc}}
	}
	return nil
}

// next decodes the start of what is held. It takes no bytes if that is unfinished.
func (d *decoder) next() (int, tea.Msg) {
	if d.pasting {
		text, _, ended := bytes.Cut(d.held, []byte(ansi.BracketedPasteEnd))
		if d.pasting = !ended; d.pasting {
			return 0, nil
		}
		return len(text) + len(ansi.BracketedPasteEnd), tea.KeyMsg{Type: tea.KeyRunes, Runes: bytes.Runes(text), Paste: true}
	}
	if found := answerPattern.Find(d.held); found != nil {
		return len(found), answer(found)
	}
	if unfinished.Match(d.held) || !utf8.FullRune(d.held) {
		return 0, nil
	}
	if bytes.HasPrefix(d.held, []byte("\x1b[[")) { // F1 to F5 on the Linux console, which end in A to E
		return len("\x1b[[A"), nil
	}
	// No key uses alt, so anything but a sequence after esc was typed quickly after it.
	if d.held[0] == ansi.ESC && d.held[1] != '[' && d.held[1] != 'O' {
		return 1, tea.KeyMsg{Type: tea.KeyEsc}
	}
	n, event := d.events.Decode(d.held)
	_, d.pasting = event.(uv.PasteStartEvent)
	return max(n, 1), teaMessage(event)
}

// keyTypes is Bubble Tea's special keys by their names.
var keyTypes = func() map[string]tea.KeyType {
	types := map[string]tea.KeyType{}
	for key := tea.KeyF20; key <= tea.KeyBackspace; key++ {
		types[key.String()] = key
	}
	return types
}()

// teaMessage is nil for an event that Bubble Tea has no message for.
func teaMessage(event uv.Event) tea.Msg {
	action := tea.MouseActionPress
	switch event := event.(type) {
	case uv.KeyPressEvent:
		name, alt := strings.CutPrefix(event.String(), "alt+")
		if name == "space" {
			return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{' '}}
		} else if event.Text != "" {
			return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(event.Text)}
		} else if key, known := keyTypes[name]; known {
			return tea.KeyMsg{Type: key, Alt: alt}
		}
	case uv.MouseReleaseEvent:
		action = tea.MouseActionRelease
	case uv.MouseMotionEvent:
		action = tea.MouseActionMotion
	}
	if event, isMouse := event.(uv.MouseEvent); isMouse {
		mouse := event.Mouse() // both number the buttons as X11 does
		return tea.MouseMsg{X: mouse.X, Y: mouse.Y, Button: tea.MouseButton(mouse.Button), Action: action}
	}
	return nil
}
