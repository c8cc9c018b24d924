package tui

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"sgdtui/internal/format"
	"sgdtui/internal/race"
	"sgdtui/internal/race/export"
	"sgdtui/internal/race/output"
	"sgdtui/tui/view"
)

// export hands the race to write, which returns what to tell the user.
func (m *Model) export(what string, write func(context.Context, *race.Race) (string, error)) {
	var told string
	m.start(&job{
		doing: "writing the " + what, exports: true,
		run: func(ctx context.Context, r *race.Race) (err error) {
			told, err = write(ctx, r)
			return err
		},
		done: func() {
			m.say(told)
			m.written = append(m.written, told)
		},
		failed: func(err error) {
			if m.leaving == staying {
				m.complain("The " + what + " was not written: " + withFullStop(errorText(err)) + " The race goes on.")
			} else {
				m.failure = fmt.Errorf("the %s was not written: %w", what, err)
			}
		},
	})
}

// nameAndFolder names a file, then its folder in full.
func nameAndFolder(path, also string) string {
	folder, _ := filepath.Abs(filepath.Dir(path))
	return filepath.Base(path) + also + " in " + folder
}

func (m *Model) exportSnapshot() {
	folder := m.options.Folder
	m.export("snapshot", func(ctx context.Context, r *race.Race) (string, error) {
		records, err := r.Records(ctx)
		if err != nil {
			return "", err
		}
		bounds, err := r.Lab().Bounds(ctx, r.Spec())
		if err != nil {
			return "", err
		}
		stem, err := export.Snapshot(folder, time.Now(), r.Spec(), records, bounds, r.Lab().Logs())
		files := nameAndFolder(stem+".csv", " and .toml")
		return fmt.Sprintf("Wrote %s (%s rows).", files, format.Count(len(records))), err
	})
}

// exportFigure writes the view on screen in each of the figure formats.
func (m *Model) exportFigure() {
	folder, state, size := m.options.Folder, m.Copy(), m.facts.Size
	m.export("figure", func(ctx context.Context, _ *race.Race) (string, error) {
		page, err := view.Figure(ctx, state, size.X, size.Y)
		if err != nil {
			return "", err
		}
		endings, also := []string{".svg", ".pdf", ".png"}, ", .pdf and .png"
		if lacking := page.CheckGlyphs(); lacking != nil {
			endings, also = endings[:1], " alone, as only SVG can have all its letters,"
		}
		stem, err := output.WriteStamped(folder, time.Now(), endings, func(ending string, w io.Writer) error {
			return page.Write(w, ending[1:])
		})
		return "Wrote " + nameAndFolder(stem+".svg", also) + ".", err
	})
}
