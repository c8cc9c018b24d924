package tui

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"sgdtui/internal/format"
	"sgdtui/internal/race"
)

// watchEvery is how often method files are looked at. Looking by name, unlike a subscription,
// also follows an editor that saves by renaming, and works on a network's file system.
const watchEvery = time.Second / 10

// watcher notices when the race's method files are saved.
type watcher struct {
	looking bool
	files   map[string]*watchedFile
	saved   []string // paths that wait to be read again
}

// watchedFile holds nil for a file that is not there.
type watchedFile struct{ taken, latest os.FileInfo }

func sameVersion(a, b os.FileInfo) bool {
	return a != nil && b != nil && os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// see reports whether the file has been saved. It must look the same twice, since an editor may
// empty it, or move it away, before writing it.
func (f *watchedFile) see(now os.FileInfo) (saved bool) {
	saved = sameVersion(now, f.latest) && !sameVersion(now, f.taken)
	if f.latest = now; saved {
		f.taken = now
	}
	return saved
}

// keepWatching looks at the method files for as long as the race has any.
func (m *Model) keepWatching(paths []string) {
	w := &m.watcher
	if w.looking || len(paths) == 0 {
		return
	}
	w.looking = true
	m.spawnErrand(func() errand {
		seen := make([]os.FileInfo, len(paths))
		for i, path := range paths {
			seen[i], _ = os.Stat(path) // a hand-in's file need not be there
		}
		return func() {
			for i, path := range paths {
				if w.files[path] == nil {
					w.files[path] = &watchedFile{seen[i], seen[i]}
				} else if w.files[path].see(seen[i]) && !slices.Contains(w.saved, path) {
					w.saved = append(w.saved, path)
				}
			}
			if j := m.running; len(w.saved) > 0 && m.form == nil && j != nil && j.doing == "" {
				j.cancel() // the step in hand may be the endless one that was just mended
			}
			m.later(watchEvery, func() { w.looking = false })
		}
	})
}

// reload makes the next saved file an edit of the lanes that run it.
func (m *Model) reload() {
	path, spec := m.watcher.saved[0], m.Frame.Spec
	m.watcher.saved = m.watcher.saved[1:]
	keepsOld := func(err error) { m.complain(closed(sentence(err)) + " The lane keeps the rule that it had.") }
	var next race.Spec
	var lanes []int
	m.start(&job{
		doing: "reading " + format.PlainText(path), failed: keepsOld,
		run: func(context.Context, *race.Race) (err error) {
			if slices.Contains(spec.Watched(), path) {
				next, lanes, err = spec.Reloaded(path)
			}
			return err
		},
		done: func() {
			if lanes == nil {
				m.say(format.PlainText(path) + " was saved, and changes no lane.")
				return
			}
			m.become(change{name: "the change to " + format.PlainText(path), spec: next, failed: keepsOld, done: func() {
				m.say(fmt.Sprintf("%s was saved: %s with the new rule. u undoes it.", format.PlainText(path), goOn(lanes)))
			}})
		},
	})
}

// goOn says that lanes go on.
func goOn(lanes []int) string {
	last := len(lanes) - 1
	if last == 0 {
		return fmt.Sprintf("lane %d goes on", lanes[0])
	}
	return fmt.Sprintf("lanes %s and %d go on", strings.ReplaceAll(strings.Trim(fmt.Sprint(lanes[:last]), "[]"), " ", ", "), lanes[last])
}

// staleFiles says which method files differ on disk from the text that a saved race runs.
func staleFiles(spec race.Spec) (text string) {
	for _, path := range spec.Watched() {
		if _, lanes, _ := spec.Reloaded(path); lanes != nil { // one that is gone or broken is no news
			text += " " + format.PlainText(path) + " is not the version that this race ran; saving it brings it in."
		}
	}
	return text
}
