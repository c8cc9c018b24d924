package tui

import (
	"image"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/solvers"
	"sgdtui/themes"
	"sgdtui/tui/terminal"
)

// driver plays Bubble Tea's part: it runs the model's commands and feeds it their messages.
type driver struct {
	testing.TB
	*Model
	messages chan tea.Msg
}

func specOf(t testing.TB, source string, methods ...string) config.Spec {
	spec := config.Default()
	spec.Source = source
	for _, method := range methods {
		settings, err := solvers.Parse(method)
		must(t, err)
		spec = spec.Added(settings)
	}
	return spec
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func drive(t testing.TB, options Options, width, height int) *driver {
	options.Colors = colorprofile.TrueColor
	options.Hooks = labs.Hooks{}
	if options.Folder == "" {
		options.Folder = t.TempDir()
	}
	d := &driver{t, New(t.Context(), options), make(chan tea.Msg)}
	t.Cleanup(func() { _ = d.Close() })
	d.dispatch(d.Init())
	d.send(sized(width, height))
	d.settle()
	return d
}

func (d *driver) dispatch(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	go func() {
		select {
		case d.messages <- cmd():
		case <-d.ctx.Done():
		}
	}()
}

func (d *driver) send(msg tea.Msg) {
	batch, isBatch := msg.(tea.BatchMsg)
	if !isBatch {
		batch = tea.BatchMsg{d.Update(msg)}
	}
	for _, cmd := range batch {
		d.dispatch(cmd)
	}
}

func (d *driver) until(done func() bool) {
	d.Helper()
	for hung := time.After(time.Minute); !done(); {
		select {
		case msg := <-d.messages:
			d.send(msg)
		case <-hung:
			d.Fatalf("the dashboard hangs:\n%s", d.screen())
		}
	}
}

// settle waits until every key has had its effect.
func (d *driver) settle() {
	d.Helper()
	d.until(func() bool {
		return len(d.waiting) == 0 && (d.running == nil || d.running.doing == "" && !d.Status.Paused) &&
			(!d.Status.Paused || !d.studying())
	})
}

func (d *driver) studying() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(d.studies)), func(in *studyState) bool { return in.busy })
}

func sized(width, height int) terminal.Facts {
	return terminal.Facts{Size: image.Pt(width, height), Paper: themes.RGB(0)}
}

var namedKeys = map[string]tea.KeyPressMsg{
	"space": {Code: tea.KeySpace, Text: " "}, "backspace": {Code: tea.KeyBackspace},
	"tab": {Code: tea.KeyTab}, "enter": {Code: tea.KeyEnter}, "esc": {Code: tea.KeyEsc},
	"up": {Code: tea.KeyUp}, "down": {Code: tea.KeyDown}, "left": {Code: tea.KeyLeft}, "right": {Code: tea.KeyRight},
	"pgdown": {Code: tea.KeyPgDown}, "pgup": {Code: tea.KeyPgUp}, "home": {Code: tea.KeyHome},
}

func keyNamed(name string) tea.KeyPressMsg {
	if key, named := namedKeys[name]; named {
		return key
	}
	return tea.KeyPressMsg{Code: []rune(name)[0], Text: name}
}

// keys types keys separated by spaces. A word that names no key is its letters, typed quickly.
func (d *driver) keys(keys string) {
	d.Helper()
	for name := range strings.FieldsSeq(keys) {
		if _, named := namedKeys[name]; named {
			d.send(keyNamed(name))
			continue
		}
		for _, letter := range name {
			d.send(keyNamed(string(letter)))
		}
	}
	d.settle()
}

// tick runs a paused race on.
func (d *driver) tick(ticks int64) {
	to := d.Lane().Iteration() + ticks
	for left := ticks; left > 0 && !d.Lane().Done; left = to - d.Lane().Iteration() {
		d.advance(left)
		d.dispatch(d.flush())
		d.settle()
	}
}

func (d *driver) screen() string { return ansi.Strip(d.render()) }

func (d *driver) shows(fragments ...string) {
	d.Helper()
	screen := d.screen()
	for _, fragment := range fragments {
		if !strings.Contains(strings.Join(strings.Fields(screen), " "), fragment) {
			d.Fatalf("the screen lacks %q:\n%s", fragment, screen)
		}
	}
}
