package terminal

import (
	"io"
	"runtime"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
)

// listen decodes the input. The end of it ends the program.
func (t *Terminal) listen() {
	defer t.CloseOnPanic()
	chunks := make(chan []byte)
	go read(t.reader, runtime.GOOS == "windows", chunks)
	var d decoder
	for {
		var events []uv.Event
		var late <-chan time.Time
		if len(d.held) > 0 {
			late = time.After(d.patience())
		}
		select {
		case chunk, open := <-chunks:
			if !open {
				close(t.hungUp)
				t.send(tea.QuitMsg{})
				return
			}
			events = d.feed(chunk)
		case <-late:
			events = d.giveUp()
		}
		for _, event := range events {
			t.pass(event)
		}
	}
}

// read passes the input on until its end. Go takes ctrl+z on Windows' console for that end, which
// a console never has.
func read(in io.Reader, console bool, chunks chan<- []byte) {
	defer close(chunks)
	for {
		chunk := make([]byte, 1024)
		n, err := in.Read(chunk)
		chunks <- chunk[:n]
		isKey := console && err == io.EOF
		if err != nil && !isKey {
			return
		}
	}
}

// pass gives what the user did to the dashboard, and the terminal's own answers to the presenter.
func (t *Terminal) pass(event uv.Event) {
	switch event.(type) {
	case uv.KeyPressEvent, uv.MouseEvent, uv.PasteEvent:
		t.send(event) // Bubble Tea makes its own message of it
	default:
		select {
		case t.answers <- event:
		case <-t.closed:
		}
	}
}
