package sweep

import (
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"sgdtui/internal/race/metrics"
	"sgdtui/internal/race/sheet"
)

// Aim is what a finished sweep tuned for.
type Aim struct {
	Column metrics.Column
	Reach  *float64 // a value of the column; nil if it tuned for the end
	Epochs float64  // the budget; 0 if that was in iterations
}

// ReadAim reads it from a sweep's ranking.
func ReadAim(folder string) (aim Aim, err error) {
	hasGap := false
	path := filepath.Join(folder, RankingFile)
	err = sheet.ReadFile(path, []string{"metric", "gap", "reach"}, func(row *sheet.Row) error {
		aim.Column, _ = metrics.Named(row.Cell("metric"))
		hasGap = hasGap || row.Cell("gap") != ""
		if row.Cell("reach") != "" {
			aim.Reach = new(row.Number("reach"))
		}
		return metrics.CheckMetric(row.Cell("metric"))
	})
	if hasGap && aim.Column == metrics.Objective {
		aim.Column = metrics.Gap
	}
	var defined struct{ Race struct{ Epochs float64 } }
	text, _ := os.ReadFile(filepath.Join(folder, definitionFile)) // a figure can do without
	_ = toml.Unmarshal(text, &defined)
	aim.Epochs = defined.Race.Epochs
	return aim, err
}
