package tui

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"sgdtui/internal/format"
	"sgdtui/internal/picture/figure"
	"sgdtui/internal/race"
	"sgdtui/internal/race/export"
	"sgdtui/internal/race/output"
	"sgdtui/tui/view"
)

// export gathers the race's rows and hands them to write, which returns what to tell the user.
func (m *Model) export(what string, write func(race.Spec, []race.Record, export.Bounds) (string, error)) {
	var told string
	m.start(&job{
		doing: "writing the " + what, exports: true,
		run: func(ctx context.Context, r *race.Race) error {
			records, err := r.Records(ctx)
			if err != nil {
				return err
			}
			bounds, err := r.Lab().Bounds(ctx, r.Spec())
			if err == nil {
				told, err = write(r.Spec(), records, bounds)
			}
			return err
		},
		done: func() {
			m.say(told)
			m.written = append(m.written, told)
		},
		failed: func(err error) {
			if why := "The " + what + " was not written: " + sentence(err); m.leaving == staying {
				m.complain(why + ". The race goes on.")
			} else {
				m.failure = fmt.Errorf("the %s was not written: %w", what, err)
			}
		},
	})
}

// located names a file, then its folder in full.
func located(path, also string) string {
	folder, _ := filepath.Abs(filepath.Dir(path))
	return filepath.Base(path) + also + " in " + folder
}

func (m *Model) exportSnapshot() {
	folder := m.options.Folder
	m.export("snapshot", func(spec race.Spec, records []race.Record, bounds export.Bounds) (string, error) {
		stem, err := export.Snapshot(folder, time.Now(), spec, records, bounds)
		return fmt.Sprintf("Wrote %s (%s rows).", located(stem+".csv", " and .toml"), format.Count(len(records))), err
	})
}

// exportFigure writes the main chart, as it is set up on screen, in each of the figure formats.
func (m *Model) exportFigure() {
	folder, column := m.options.Folder, m.MainColumn()
	options := figure.Options{
		Columns: []string{column.String()}, X: m.XColumn().String(),
		LogX: new(m.LogX), LogY: new(view.IsLogarithmic(column) && !m.LinearY),
	}
	if m.Enlarged == 0 && m.Page == view.Overview && column != race.StepSize && column != race.GradVariance {
		options.Columns = append(options.Columns, race.StepSize.String(), race.GradVariance.String())
	}
	m.export("figure", func(_ race.Spec, records []race.Record, bounds export.Bounds) (string, error) {
		var rows bytes.Buffer
		if err := export.NewCSV(&rows, bounds).Write(records); err != nil {
			return "", err
		}
		table, err := figure.Read(&rows)
		if err != nil {
			return "", err
		}
		stem, err := output.WriteStamped(folder, time.Now(), []string{".svg", ".pdf", ".png"}, func(ending string, w io.Writer) error {
			return figure.Write(w, ending[1:], table, options)
		})
		return "Wrote " + located(stem+".svg", ", .pdf and .png") + ".", err
	})
}
