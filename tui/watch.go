package tui

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"sgdtui/internal/format"
	"sgdtui/internal/race"
	"sgdtui/internal/race/config"
	"sgdtui/solvers"
)

// watchEvery is how often the race's files are looked at. Looking by name, unlike a subscription,
// also follows an editor that saves by renaming, and works on a network's file system.
const watchEvery = time.Second / 10

// watcher notices when the race's method files or its problem file are saved.
type watcher struct {
	looking bool
	files   map[string]*watchedFile
	saved   []string // paths that wait to be read again
	// versions has the method that each saved file last gave. A rewind drops the edit that brought it
	// in, so every change applies it again. The map is replaced, and never changed.
	versions  map[string]*solvers.Method
	cautioned map[string]bool
}

// watchedFile holds nil for a file that is not there.
type watchedFile struct {
	taken, latest os.FileInfo
	changed       bool // since the dashboard opened
}

func sameVersion(a, b os.FileInfo) bool {
	return a != nil && b != nil && os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// see reports whether the file has been saved. It must look the same twice, since an editor may
// empty it, or move it away, before writing it.
func (f *watchedFile) see(now os.FileInfo) (saved bool) {
	saved = sameVersion(now, f.latest) && !sameVersion(now, f.taken)
	f.latest = now
	if saved {
		f.taken, f.changed = now, true
	}
	return saved
}

// keepWatching looks at the files for as long as the race has any.
func (m *Model) keepWatching(paths []string) {
	w := &m.watcher
	if w.looking {
		return
	}
	if l := m.options.Lesson; l != nil {
		for i := range l.Stages {
			paths = append(paths, l.Stages[i].Race.Watched()...)
		}
		paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	}
	if len(paths) == 0 {
		return
	}
	w.looking = true
	m.spawn(func() quietEvent {
		seen := make([]os.FileInfo, len(paths))
		for i, path := range paths {
			seen[i], _ = os.Stat(path) // a hand-in's file need not be there
		}
		return func() {
			for i, path := range paths {
				if w.files[path] == nil {
					w.files[path] = &watchedFile{taken: seen[i], latest: seen[i]}
				} else if w.files[path].see(seen[i]) && !slices.Contains(w.saved, path) {
					w.saved = append(w.saved, path)
				}
			}
			if j := m.running; len(w.saved) > 0 && m.form == nil && j != nil && j.isTicks() {
				j.cancel() // the step in hand may be the endless one that was just mended
			}
			m.after[quietEvent](watchEvery, func() { w.looking = false })
		}
	})
}

// reload brings the next saved file into the race.
func (m *Model) reload() {
	path := m.watcher.saved[0]
	m.watcher.saved = m.watcher.saved[1:]
	if path == m.Frame.Spec.ProblemPath() {
		m.reloadProblem()
	} else {
		m.reloadMethod(path)
	}
}

// reloadMethod makes a saved method file an edit of the lanes that run it.
func (m *Model) reloadMethod(path string) {
	spec, name := m.Frame.Spec, format.PlainText(path)
	keepsOld := func(err error) { m.complainOf(err, "The lane keeps the rule that it had.") }
	var method *solvers.Method
	m.start(&job{
		doing: "reading " + name, failed: keepsOld,
		run: func(context.Context, *race.Race) (err error) {
			if slices.Contains(spec.Watched(), path) {
				method, err = spec.Reread(path)
			}
			return err
		},
		done: func() {
			versions := map[string]*solvers.Method{}
			maps.Copy(versions, m.watcher.versions)
			var lanes []int
			if method != nil {
				versions[path] = method
				_, lanes = spec.Updated(method)
			}
			if lanes == nil {
				m.watcher.versions = versions
				m.say(name + " was saved, and changes no lane.")
				return
			}
			m.makeChange(change{
				name: "the change to " + name, spec: spec, versions: versions, failed: keepsOld,
				done: func() { m.say(name + " was saved: " + lanesGoOn(lanes) + " with the new rule. u undoes it.") },
			})
		},
	})
}

// reloadProblem restarts the race on its problem file, which has been saved.
func (m *Model) reloadProblem() {
	spec, name := m.Frame.Spec, format.PlainText(m.Frame.Spec.ProblemPath())
	keepsOld := func(err error) { m.complainOf(err, "The race keeps the problem that it had.") }
	var changed bool
	m.start(&job{
		doing: "reading " + name, failed: keepsOld,
		run: func(context.Context, *race.Race) (err error) {
			spec, changed, err = spec.WithProblemReread()
			return err
		},
		done: func() {
			if !changed {
				m.say(name + " was saved, and changes nothing.")
				return
			}
			m.makeChange(change{
				name: "the change to " + name, spec: spec, leavesGhosts: true, failed: keepsOld,
				done: func() { m.say(name + " was saved: the race restarts on it. u undoes it.") },
			})
		},
	})
}

// withVersions has every lane that runs one of the files go on with the given version of it.
func withVersions(spec config.Spec, versions map[string]*solvers.Method) config.Spec {
	for _, method := range versions {
		spec, _ = spec.Updated(method)
	}
	return spec
}

// changedFiles lists the race's files that have been saved since the dashboard opened.
func (w *watcher) changedFiles(spec config.Spec) []string {
	unchanged := func(path string) bool { return w.files[path] == nil || !w.files[path].changed }
	return slices.DeleteFunc(spec.Watched(), unchanged)
}

// startedFromDisk starts the race with the files as they now are. A method that does not load stops
// its lane, and a problem that does not stays as it was.
func startedFromDisk(spec config.Spec, paths []string) config.Spec {
	for _, path := range paths {
		if path == spec.ProblemPath() {
			spec, _, _ = spec.WithProblemReread()
		} else if method, _ := spec.Reread(path); method != nil {
			spec = spec.StartedWith(method)
		}
	}
	return spec
}

// tellCautions says once what would mislead about the problem's file, or a lane's.
func (m *Model) tellCautions() {
	problem := m.Frame.Spec.Text + m.Frame.Spec.Options
	if wrong := m.Frame.CheckLeast(); wrong != nil && !m.watcher.cautioned[problem] {
		m.watcher.cautioned[problem] = true
		m.complain(withFullStop(errorText(wrong)))
	}
	for i := range m.Frame.Lanes {
		lane := &m.Frame.Lanes[i]
		for n, caution := range m.Frame.Cautions(lane) {
			key := fmt.Sprint(lane.Settings.Method().ID, n)
			if !m.watcher.cautioned[key] && !m.Message.Trouble {
				m.watcher.cautioned[key] = true
				m.say(strings.TrimSpace(m.Message.Text + " Note: " + caution + "."))
			}
		}
	}
}

func lanesGoOn(lanes []int) string {
	if len(lanes) == 1 {
		return fmt.Sprintf("lane %d goes on", lanes[0])
	}
	var numbers []string
	for _, lane := range lanes {
		numbers = append(numbers, fmt.Sprint(lane))
	}
	return "lanes " + format.List(numbers, "and") + " go on"
}

// staleFiles says which files differ on disk from the text that a saved race runs.
func staleFiles(spec config.Spec) (text string) {
	for _, path := range spec.Watched() {
		_, lanes, _ := spec.Reloaded(path)
		stale := lanes != nil
		if path == spec.ProblemPath() {
			_, stale, _ = spec.WithProblemReread()
		}
		if stale { // one that is gone or broken is no news
			text += " " + format.PlainText(path) + " is not the version that this race ran; saving it brings it in."
		}
	}
	return text
}
