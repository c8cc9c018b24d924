package export

import (
	"io"
	"time"

	"sgdtui/internal/race/config"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/race/output"
)

// Snapshot writes the rows to a new CSV file in the folder, and the race to a TOML file beside it.
// It returns their path without its ending.
func Snapshot(
	folder string, now time.Time, spec config.Spec, records []metrics.Record, bounds labs.Bounds, logs metrics.Logs,
) (stem string, err error) {
	settings, err := spec.Marshal(folder)
	if err != nil {
		return "", err
	}
	return output.WriteStamped(folder, now, []string{".csv", ".toml"}, func(ending string, w io.Writer) error {
		if ending == ".csv" {
			return NewCSV(w, bounds, logs).Write(records)
		}
		return output.Bytes(settings)(w)
	})
}
