package terminal

import (
	"image"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"golang.org/x/term"

	"sgdtui/tui/graphics"
)

const (
	// firstAnswerWait is how long the first frame, or the first after a resize, waits for answers.
	firstAnswerWait = 100 * time.Millisecond
	// lastAnswerWait is how long leaving waits for answers, which the shell would take for keys.
	lastAnswerWait = 2 * time.Second
	// silence is how long after the first questions a terminal is taken never to answer.
	silence = time.Second
	// lostAnswer is when an answer that has not come is given up.
	lostAnswer = 10 * time.Second
	// shortestFrame spares the terminal frames that no display would show.
	shortestFrame = time.Second / 100

	// A frame is sent while earlier ones are on their way only if they are few and small.
	mostFramesUnderway = 3
	mostBytesUnderway  = 16 << 10
)

// presenter is the one goroutine that writes to the terminal.
//
// A link such as ssh buffers many seconds of frames, and a key's effect would queue behind them.
// So every frame ends in a question, whose answer says that the terminal has drawn it.
type presenter struct {
	*Terminal
	screen    graphics.Screen
	abilities graphics.Abilities
	told      Facts
	measuring bool // the answers to come will replace the sizes that are known
	invited   bool // Ready was sent, and its frame has not come

	answering bool      // the terminal has answered before
	underway  []int     // the bytes before each unanswered question
	waited    time.Time // since when the next answer is due
	notBefore time.Time // of the next frame
}

func (t *Terminal) present() {
	defer close(t.closed)
	defer enableEscapes(t.out)()
	resized, continued, stopWatching := watch(t.out)
	defer stopWatching()
	p := &presenter{Terminal: t}
	defer p.leave() // a picture may panic
	p.enter()
	for {
		select {
		case frame := <-t.frames:
			p.show(frame)
		case heard := <-t.answers:
			p.hear(heard)
		case <-resized:
			p.remeasure()
		case <-t.suspends:
			p.leave()
			stop(continued)
			p.resume()
		case <-continued: // after a stop that came from outside
			p.resume()
		case <-p.invite():
		case <-t.closing:
			return
		}
	}
}

// invite asks for a frame if one is welcome. Otherwise its channel says when to try again.
func (p *presenter) invite() <-chan time.Time {
	if p.invited {
		return nil
	}
	if p.isBehind() {
		if left := lostAnswer - time.Since(p.waited); left > 0 {
			return time.After(left)
		}
		p.underway, p.answering = nil, false
	}
	if left := time.Until(p.notBefore); left > 0 {
		return time.After(left)
	}
	p.invited = true
	p.send(Ready{})
	return nil
}

func (p *presenter) isBehind() bool {
	bytes := 0
	for _, size := range p.underway {
		bytes += size
	}
	return p.answering && (len(p.underway) >= mostFramesUnderway || bytes > mostBytesUnderway)
}

func (p *presenter) show(frame graphics.Frame) {
	p.invited, p.notBefore = false, time.Now().Add(shortestFrame)
	if frame.Size != p.size() { // its lines would land in the wrong places
		p.remeasure()
		return
	}
	if frame.Protocol != graphics.Cells && frame.Cell != p.told.Cell { // it was drawn before the last facts came
		return
	}
	update := p.screen.Update(frame)
	if len(update) == 0 {
		return
	}
	if p.answering {
		p.ask(update)
	} else {
		p.write(update)
	}
}

// write ignores a terminal that has gone: the end of its input, or its signal, ends the program.
func (p *presenter) write(output []byte) { _, _ = p.out.Write(output) }

// ask writes the output, and then the question that every terminal answers.
func (p *presenter) ask(output []byte) {
	if len(p.underway) == 0 {
		p.waited = time.Now()
	}
	p.underway = append(p.underway, len(output))
	p.write(append(output, graphics.AskLast...))
}

func (p *presenter) hear(heard uv.Event) {
	endsFrame := p.abilities.Hear(heard)
	if !endsFrame {
		return
	}
	if len(p.underway) > 0 {
		p.underway = p.underway[1:]
	}
	p.answering, p.waited = true, time.Now()
	if facts := p.facts(); facts != p.told && !p.measuring {
		p.tell(facts)
	}
}

func (p *presenter) size() image.Point {
	width, height, _ := term.GetSize(int(p.out.Fd()))
	if width == 0 || height == 0 { // a serial line, or a container's terminal, may never have been told
		return image.Pt(80, 24)
	}
	return image.Pt(width, height)
}

func (p *presenter) facts() Facts {
	facts := Facts{Size: p.size(), Paper: p.abilities.Paper, Ink: p.abilities.Ink}
	facts.Protocol, facts.Cell = p.abilities.Choose(p.wish, p.abilities.CellSize(facts.Size, cellSize(p.out)))
	return facts
}

func (p *presenter) tell(facts Facts) {
	p.told = facts
	p.send(facts)
}

// await hears answers until all have come or the time is up.
func (p *presenter) await(limit time.Duration) {
	for late := time.After(limit); len(p.underway) > 0; {
		select {
		case heard := <-p.answers:
			p.hear(heard)
		case <-p.hungUp:
			return
		case <-late:
			return
		}
	}
}

// remeasure follows a change of the window or of its font.
func (p *presenter) remeasure() {
	p.screen.Forget()
	if p.answering && p.wish != graphics.Cells {
		p.measure(graphics.AskCellSize)
	} else {
		p.tell(p.facts())
	}
}

// measure asks questions, and tells the facts once it has the answers or has waited long enough.
func (p *presenter) measure(questions string) {
	p.abilities.Window, p.measuring = image.Point{}, true
	p.ask([]byte(questions))
	p.await(firstAnswerWait)
	p.measuring = false
	p.tell(p.facts())
}

func (p *presenter) enter() {
	questions := graphics.AskColors
	if p.wish != graphics.Cells {
		questions += graphics.AskCellSize
	}
	if p.wish == graphics.Auto {
		questions += graphics.AskName + graphics.AskKitty + graphics.AskSixel
	}
	p.screen.Forget()
	p.measure(enterModes + questions)
}

func (p *presenter) leave() {
	p.write(p.screen.Clear())
	p.write([]byte(leaveModes))
	if p.answering {
		p.ask(nil) // reports of the mouse may be on their way too
		p.await(lastAnswerWait)
	} else {
		p.await(silence - time.Since(p.waited))
	}
	p.underway = nil
	p.restore()
}

func (p *presenter) resume() {
	_, _ = term.MakeRaw(int(p.in.Fd())) // it worked before, unless the terminal has gone
	p.enter()
}
