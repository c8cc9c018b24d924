package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"sgdtui/data"
	"sgdtui/internal/race"
	"sgdtui/internal/theory"
)

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// progress is a status line on standard error. It keeps quiet about quick work. On a terminal it
// redraws itself; in a log it adds a line now and then.
type progress struct {
	out      io.Writer
	terminal bool

	mu    sync.Mutex
	next  time.Time
	shown bool
}

func newProgress(out io.Writer) *progress {
	p := &progress{out: out, terminal: isTerminal(out)}
	p.next = time.Now().Add(2 * p.interval())
	return p
}

func (p *progress) interval() time.Duration {
	if p.terminal {
		return 100 * time.Millisecond
	}
	return 5 * time.Second
}

// show reports what is being done, and the share done unless that is negative.
func (p *progress) show(doing string, share float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Now().Before(p.next) {
		return
	}
	p.next = time.Now().Add(p.interval())
	line := ansi.Truncate(doing, 48, "…")
	if share >= 0 {
		const width = 24
		filled := int(min(share, 1) * width)
		line += fmt.Sprintf(" %s%s %3.0f%%", strings.Repeat("█", filled), strings.Repeat("░", width-filled), 100*share)
	}
	if p.shown = p.terminal; p.terminal {
		_, _ = fmt.Fprint(p.out, "\r"+line+ansi.EraseLineRight)
	} else {
		_, _ = fmt.Fprintln(p.out, line)
	}
}

// clear removes the line, so that other output can follow.
func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shown {
		_, _ = fmt.Fprint(p.out, "\r"+ansi.EraseLineRight)
		p.shown = false
	}
}

// hooks connect a race to a command with no screen.
func (p *progress) hooks(stdin io.Reader) race.Hooks {
	return race.Hooks{Stdin: func() io.Reader { return stdin }, Progress: p.show, Theory: theory.StepRule}
}

// mention says what is being learnt.
func (p *progress) mention(lab *race.Lab) { p.say(lab.Statement().Lines()...) }

// say prints lines that stay.
func (p *progress) say(lines ...string) {
	p.clear()
	for _, line := range lines {
		fmt.Fprintln(p.out, data.PlainText(line))
	}
}
