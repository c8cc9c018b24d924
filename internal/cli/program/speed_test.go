//go:build unix

package program_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"sgdtui/tui/graphics"
)

// meter is a terminal that answers at once and draws nothing, so that the program alone is timed.
type meter struct {
	*terminal

	mu            sync.Mutex
	frame         []byte
	frames, bytes int
	images, most  int // that kitty holds
	awaited       string
	arrived       chan time.Time
}

func newMeter(b *testing.B, protocol string, args ...string) *meter {
	m := &meter{terminal: newTerminal(b, protocol), arrived: make(chan time.Time, 1)}
	m.resize(160, 45)
	cmd := command(b.TempDir(), append(args, "--graphics", protocol, "--theme", "dark")...)
	cmd.Env = append(cmd.Env, "COLORTERM=truecolor")
	m.startInto(m, cmd)
	return m
}

func (m *meter) Write(output []byte) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.bytes += len(output)
	from := max(len(m.frame)-len(graphics.AskLast), 0)
	for m.frame = append(m.frame, output...); ; from = 0 {
		end := bytes.Index(m.frame[from:], []byte(graphics.AskLast))
		if end < 0 {
			return len(output), nil
		}
		m.count(m.frame[:from+end])
		m.frame = m.frame[from+end+len(graphics.AskLast):]
	}
}

func (m *meter) count(frame []byte) {
	answer := "\x1b[?62c"
	if bytes.Contains(frame, []byte(graphics.AskCellSize)) {
		answer = "\x1b]11;rgb:1414/1616/1b1b\a\x1b[6;17;8t" + answer
	}
	_, _ = m.keys.WriteString(answer) // the program may have ended
	m.frames++
	m.images += bytes.Count(frame, []byte("_Ga=T")) - bytes.Count(frame, []byte("_Ga=d"))
	m.most = max(m.most, m.images)
	if m.awaited != "" && strings.Contains(ansi.Strip(string(frame)), m.awaited) {
		m.awaited = ""
		m.arrived <- time.Now()
	}
}

// during is what arrives while some time passes.
func (m *meter) during(d time.Duration) (frames, bytes float64) {
	m.mu.Lock()
	m.frames, m.bytes = 0, 0
	m.mu.Unlock()
	time.Sleep(d)
	m.mu.Lock()
	defer m.mu.Unlock()
	return float64(m.frames), float64(m.bytes)
}

// answerTo is the time from a key to the end of the first frame that holds some text.
func (m *meter) answerTo(key, text string) time.Duration {
	m.mu.Lock()
	m.awaited = text
	m.mu.Unlock()
	began := time.Now()
	m.press(key, "")
	select {
	case at := <-m.arrived:
		return at.Sub(began)
	case <-time.After(10 * time.Second):
		m.Fatalf("%q never showed %q", key, text)
		return 0
	}
}

func (m *meter) reportKeys(b *testing.B) {
	var waits []time.Duration
	for i := range 40 {
		waits = append(waits, m.answerTo("?", "mouse"))
		m.press("?", "")
		time.Sleep(time.Duration(80+i) * time.Millisecond) // out of step with the frames
	}
	slices.Sort(waits)
	b.ReportMetric(waits[len(waits)/2].Seconds()*1e3, "key-ms")
	b.ReportMetric(waits[len(waits)-1].Seconds()*1e3, "worst-key-ms")
}

var protocols = []string{"cells", "kitty", "sixel"}

// BenchmarkDemoOnScreen runs the demo at 160×45, with cells of 8×17 pixels. Give it -benchtime 1x.
func BenchmarkDemoOnScreen(b *testing.B) {
	for _, protocol := range protocols {
		b.Run(protocol, func(b *testing.B) {
			const seconds = 8
			m := newMeter(b, protocol)
			frames, bytes := m.during(seconds * time.Second)
			b.ReportMetric(frames/seconds, "frames/s")
			b.ReportMetric(bytes/frames/1e3, "kB/frame")
			m.reportKeys(b)
			m.press(" ", "")
			m.during(time.Second)
			_, bytes = m.during(time.Second)
			b.ReportMetric(bytes, "B/s-paused")
			m.press("q", "")
			m.check(m.cmd.Wait())
			m.during(0)
			b.ReportMetric(float64(m.most), "most-images")
			b.ReportMetric(0, "ns/op")
		})
	}
}

// BenchmarkRaceOnScreen is the same at --speed max, and counts the first lane's iterations.
func BenchmarkRaceOnScreen(b *testing.B) {
	for _, protocol := range protocols {
		b.Run(protocol, func(b *testing.B) {
			m, began := newMeter(b, protocol, "--speed", "max"), time.Now()
			m.during(5 * time.Second)
			m.press("q", "")
			seconds := time.Since(began).Seconds()
			m.check(m.cmd.Wait())
			saved, _ := filepath.Glob(filepath.Join(m.cmd.Dir, "state", "sgdtui", "*.toml"))
			text, err := os.ReadFile(strings.Join(saved, ""))
			m.check(err)
			reached, err := strconv.ParseFloat(string(regexp.MustCompile(`reached = (\d+)`).FindSubmatch(text)[1]), 64)
			m.check(err)
			b.ReportMetric(reached/seconds, "ticks/s")
			m = newMeter(b, protocol, "--speed", "max")
			m.during(time.Second)
			m.reportKeys(b)
			b.ReportMetric(0, "ns/op")
		})
	}
}
