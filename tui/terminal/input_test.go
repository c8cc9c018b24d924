package terminal

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"

	"sgdtui/themes"
	"sgdtui/tui/graphics"
)

// decode feeds the pieces in turn. A short wait after one runs out before the next comes.
func decode(pieces ...string) string {
	var d decoder
	var words []string
	for _, piece := range pieces {
		messages := d.feed([]byte(piece))
		if d.patience() == escapeWait {
			messages = append(messages, d.giveUp()...)
		}
		for _, message := range messages {
			switch message := message.(type) {
			case uv.KeyPressEvent:
				words = append(words, message.String())
			case uv.MouseEvent:
				kind := strings.TrimSuffix(strings.TrimPrefix(fmt.Sprintf("%T", message), "uv.Mouse"), "Event")
				mouse := message.Mouse()
				words = append(words, fmt.Sprintf("%v %s@%d,%d", mouse, kind, mouse.X, mouse.Y))
			case uv.PasteEvent:
				words = append(words, "["+message.Content+"]")
			default:
				words = append(words, "answer")
			}
		}
	}
	return strings.Join(words, "|")
}

func TestKeysAndTheMouse(t *testing.T) {
	for input, want := range map[string]string{
		"++Té \r\t\x7f\x03\x1a":                 "+|+|T|é|space|enter|tab|backspace|ctrl+c|ctrl+z",
		"\x1b[A\x1bOD\x1b[1;2C\x1b[Z\x1b[6~":    "up|left|shift+right|shift+tab|pgdown",
		"\x1b[H\x1b[4~\x1b[3~\x1b":              "home|end|delete|esc",
		"\x1bq\x1b\x1b[B\x1b]]":                 "esc|q|esc|down|esc|]|]",
		"\x1b[200~a q\x1b[201~q":                "[a q]|q",
		"\x1b[<0;5;3M\x1b[<32;6;3M\x1b[<0;6;3m": "left Click@4,2|left Motion@5,2|left Release@5,2",
		"\x1b[<64;1;1M\x1b[M %#":                "wheelup Wheel@0,0|left Click@4,2",
		"\x1b[99z\xff\x1b[[Ea":                  "answer|answer|answer|a",
	} {
		if got := decode(input); got != want {
			t.Errorf("%q gives %s, want %s", input, got, want)
		}
	}
}

func TestAnAnswerIsNeverKeysWhereverItIsCut(t *testing.T) {
	for _, sequence := range []string{
		"\x1b[?62;4;22c", "\x1b[?1;0;256S", "\x1b[6;16;7t", "\x1b[4;576;840t", "\x1b_Gi=31;OK\x1b\\",
		"\x1b]11;rgb:1414/1616/1b1b\x1b\\", "\x1b]10;rgb:eeee/eeee/eeee\a",
	} {
		for cut := range len(sequence) {
			want := "x|answer|q"
			if cut == 1 { // by itself, its first byte is a key
				want = "x|esc|answer|q"
			}
			if got := decode("x"+sequence[:cut], sequence[cut:]+"q"); got != want {
				t.Errorf("%q cut at %d gives %s", sequence, cut, got)
			}
		}
	}
	if got := decode("\x1b[<0;", "5;3M\xc3", "\xa9\x1b[200~a", "b\x1b[2", "01~"); got != "left Click@4,2|é|[ab]" {
		t.Errorf("input in pieces gives %s", got)
	}
}

func TestAnswersToOtherProgramsAreNeverKeys(t *testing.T) {
	for _, sequence := range []string{
		"\x1bP>|kitty(0.26.5)\x1b\\", "\x1bP1+r696e646e\x1b\\", "\x1bP1$r0m\x1b\\",
		"\x1b]4;1;rgb:cdcd/0000/0000\a", "\x1b]52;c;eHF4\x1b\\",
		"\x1b[?2026;2$y", "\x1b[?0u", "\x1b[12;1R", "\x1b[>41;379;0c", "\x1b[I",
	} {
		for cut := range len(sequence) {
			got := decode("x"+sequence[:cut], sequence[cut:]+"q")
			if cut != 1 && strings.Replace(got, "answer|", "", 1) != "x|q" {
				t.Errorf("%q cut at %d gives %s", sequence, cut, got)
			}
		}
	}
}

// Read as keys, the rest would halve the batch, change the method and more.
func TestAKeyOrClickThatComesLateAfterItsFirstByteIsWhole(t *testing.T) {
	for rest, want := range map[string]string{
		"[A": "up", "OD": "left", "[1;2C": "shift+right", "[6~": "pgdown",
		"[<0;5;3M": "left Click@4,2", "[M %#": "left Click@4,2",
		"[200~x\x1b[201~": "[x]", "[": "[", "[[": "[|[", "]1": "]|1",
	} {
		if got := decode("\x1b", rest); got != "esc|"+want {
			t.Errorf("%q gives %s, want esc|%s", rest, got, want)
		}
	}
}

func TestBackground(t *testing.T) {
	for _, c := range []struct {
		answer, variable string
		want             themes.Background
	}{
		{"\x1b]11;rgb:fdfd/f6f6/e3e3\a", "15;0", themes.Light},
		{"\x1b]11;rgb:0000/0000/0000\a", "", themes.Dark},
		{"\x1b]10;rgb:0000/0000/0000\a", "", themes.Unknown},
		{"", "0;default;15", themes.Light},
		{"", "15;0", themes.Dark},
	} {
		t.Setenv("COLORFGBG", c.variable)
		var a graphics.Abilities
		for _, event := range new(decoder).feed([]byte(c.answer)) {
			a.Hear(event)
		}
		if (Facts{Paper: a.Paper}).Background() != c.want {
			t.Errorf("%q with COLORFGBG=%s is not background %d", c.answer, c.variable, c.want)
		}
	}
}

// console gives a key at each read, and for ctrl+z the end of the input, as Go does on Windows.
type console struct{ keys string }

func (c *console) Read(p []byte) (int, error) {
	if c.keys == "" {
		return 0, errors.New("the console has closed")
	}
	key := c.keys[:1]
	c.keys = c.keys[1:]
	if key == "\x1a" {
		return 0, io.EOF
	}
	return copy(p, key), nil
}

func TestCtrlZDoesNotEndAConsolesInput(t *testing.T) {
	for isConsole, want := range map[bool]string{true: "ab", false: "a"} {
		chunks, got := make(chan []byte), ""
		go read(&console{"a\x1ab"}, isConsole, chunks)
		for chunk := range chunks {
			got += string(chunk)
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
