// Package export writes races to files.
package export

import (
	"encoding/csv"
	"io"
	"strconv"

	"sgdtui/data"
	"sgdtui/internal/kernel/number"
	"sgdtui/internal/race/labs"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/race/sheet"
	"sgdtui/network"
)

// The numeric columns before estimated, and those after event.
var (
	leading = []metrics.Column{
		metrics.Iteration, metrics.GradEvals, metrics.Epochs, metrics.Seconds, metrics.StepSize, metrics.BatchSize,
		metrics.Objective, metrics.TrainLoss, metrics.ValLoss, metrics.TrainAccuracy, metrics.ValAccuracy,
		metrics.GradNorm, metrics.GradVariance,
	}
	trailing = []metrics.Column{metrics.GradBias, metrics.Distance}
)

// CSV writes a race's rows.
type CSV struct {
	out    *csv.Writer
	bounds labs.Bounds
	logged []metrics.Column
	fields []string
}

// NewCSV starts a file with its header. bounds and logs may be nil.
func NewCSV(w io.Writer, bounds labs.Bounds, logs metrics.Logs) *CSV {
	header := []string{"lane", "method", "seed"}
	for _, c := range leading {
		header = append(header, c.String())
	}
	header = append(header, metrics.Estimated.String(), metrics.Gap.String(), metrics.Nonzeros.String(), "event")
	for _, c := range trailing {
		header = append(header, c.String())
	}
	file := &CSV{out: csv.NewWriter(w), bounds: bounds, logged: logs.Columns()}
	header = append(header, "bound", "bound_of", "label", metrics.VarianceSampled.String())
	header = append(header, metrics.TrainRMSE.String(), metrics.ValRMSE.String())
	_ = file.out.Write(append(header, logs...)) // Write reports any error
	return file
}

// Write adds rows, and flushes them so that the file is whole between calls.
func (f *CSV) Write(records []metrics.Record) error {
	for i := range records {
		r := &records[i]
		fields := f.fields[:0]
		fields = append(fields, strconv.Itoa(r.Lane), sheet.Text(r.Method), strconv.FormatInt(r.Seed, 10))
		for _, c := range leading {
			fields = append(fields, sheet.Number(r.Row[c]))
		}
		fields = append(fields, truth(r.Row[metrics.Estimated]))
		fields = append(fields, sheet.Number(r.Row[metrics.Gap]), sheet.Number(r.Row[metrics.Nonzeros]), r.Event)
		for _, c := range trailing {
			fields = append(fields, sheet.Number(r.Row[c]))
		}
		fields = append(fields, f.bound(r)...)
		fields = append(fields, sheet.Text(r.Label), truth(r.Row[metrics.VarianceSampled]))
		fields = append(fields, sheet.Number(r.Row[metrics.TrainRMSE]), sheet.Number(r.Row[metrics.ValRMSE]))
		for _, c := range f.logged {
			fields = append(fields, sheet.Number(r.Row[c]))
		}
		f.fields = fields
		if err := f.out.Write(fields); err != nil {
			return err
		}
	}
	f.out.Flush()
	return f.out.Error()
}

func (f *CSV) bound(r *metrics.Record) []string {
	if f.bounds != nil {
		if bound, of := f.bounds(r); of != "" {
			return []string{sheet.Number(bound), of}
		}
	}
	return []string{"", ""}
}

func truth(x float64) string {
	if number.IsAbsent(x) {
		return ""
	}
	return strconv.FormatBool(x == 1)
}

// Predictions writes a CSV row for each prediction, in the target's own words or units.
func Predictions(w io.Writer, target data.EncodedTarget, p *network.Prediction) error {
	out, fields := csv.NewWriter(w), []string{"prediction"}
	for i := 0; p.Probabilities != nil && i < len(target.Classes); i++ {
		fields = append(fields, "probability_"+sheet.Text(target.Classes[i]))
	}
	_ = out.Write(fields) // Error reports any failure
	for _, value := range p.Values {
		_ = out.Write([]string{sheet.Number(target.Value(value))})
	}
	for i, class := range p.Classes {
		fields[0] = sheet.Text(target.Classes[class])
		for c := range fields[1:] {
			fields[1+c] = sheet.Number(p.Probabilities[i*len(target.Classes)+c])
		}
		_ = out.Write(fields)
	}
	out.Flush()
	return out.Error()
}
