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

	"sgdtui/internal/format"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/statement"
)

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// progress is a status line on standard error. It keeps quiet about quick work, and then speaks on
// its own clock, so that no wait is silent. On a terminal it redraws itself; in a log it adds a line
// now and then.
type progress struct {
	out      io.Writer
	terminal bool

	mu    sync.Mutex
	doing string
	share float64
	since time.Time   // when doing last changed
	timer *time.Timer // nil while there is nothing to show
	shown bool
}

func newProgress(out io.Writer) *progress { return &progress{out: out, terminal: isTerminal(out)} }

// pauses gives the wait before the first line, and between lines.
func (p *progress) pauses() (first, next time.Duration) {
	if p.terminal {
		return 200 * time.Millisecond, 100 * time.Millisecond
	}
	return time.Second, 5 * time.Second
}

// show reports what is being done, and the share done unless that is negative. Follow it with clear.
func (p *progress) show(doing string, share float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if doing != p.doing {
		p.doing, p.since = doing, time.Now()
	}
	p.share = share
	if p.timer == nil {
		first, _ := p.pauses()
		p.timer = time.AfterFunc(first, p.draw)
	}
}

func (p *progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	_, next := p.pauses()
	p.timer.Reset(next)
	line := ansi.Truncate(p.doing, 48, "…")
	if p.share >= 0 {
		const width = 24
		filled := int(min(p.share, 1) * width)
		line += fmt.Sprintf(" %s%s %3.0f%%",
			strings.Repeat("█", filled), strings.Repeat("░", width-filled), 100*p.share)
	} else {
		line += fmt.Sprintf(", %.0f s", time.Since(p.since).Seconds())
	}
	p.shown = p.terminal
	if p.terminal {
		fmt.Fprint(p.out, "\r"+line+ansi.EraseLineRight)
	} else {
		fmt.Fprintln(p.out, line)
	}
}

// clear removes the line until the next show, so that other output can follow.
func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
	if p.shown {
		fmt.Fprint(p.out, "\r"+ansi.EraseLineRight)
		p.shown = false
	}
}

// hooks connect a race to a command with no screen.
func (std streams) hooks() labs.Hooks {
	return labs.Hooks{Stdin: func() io.Reader { return std.in }, Progress: std.status.show}
}

// stateProblem says what is being learnt.
func (p *progress) stateProblem(lab *labs.Lab) { p.say(statement.Of(lab).Lines()...) }

// note prints remarks that stay.
func (p *progress) note(notes ...string) { p.say(statement.Statement{Notes: notes}.Lines()...) }

// say prints lines that stay.
func (p *progress) say(lines ...string) {
	p.clear()
	for _, line := range lines {
		fmt.Fprintln(p.out, format.PlainText(line))
	}
}
