package labs

import (
	"slices"

	"sgdtui/data"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/weights"
)

// unmarkedRevision is the [data.Revision] of a weights file that names none.
const unmarkedRevision = 2

// revisionFor is the earlier [data.Revision] by which the race's data is to be read, or 0 for today's. Formats 1
// and 2 had those revisions. Weights, which may be nil, bring theirs unless the race has settled its reading.
func revisionFor(s config.Spec, starts *weights.File) int {
	if s.OlderFormat() == 0 && !s.IsOwn() && s.Checksum == "" && starts != nil && starts.Revision == 0 {
		return unmarkedRevision
	}
	return s.OlderFormat()
}

// WeightsRevision is what the lab's weights are to be marked with: 0 if they need no mark.
func (lab *Lab) WeightsRevision() int {
	if lab.Report.ChangedSince(unmarkedRevision) == nil {
		return 0
	}
	return data.Revision
}

// Notes say how a race that was opened from an older format differs from a new one, and from what it
// once was. The statement has them too.
func (lab *Lab) Notes() []string { return lab.notes }

func (lab *Lab) migrationNotes(asked config.Spec, revision int) (notes []string) {
	p := lab.Problem
	if p.IsOwn() {
		return nil
	}
	if asked.Version == 1 && *p.PenalizeBias && !p.DefaultPenalizeBias() && !*p.NoBias && p.Regularised() {
		notes = append(notes, "this race has format version 1, or names none, so it keeps that version's objective, "+
			"in which biases are penalised; write version = 3 in its file for today's defaults")
	}
	isOneHot := func(c data.EncodedColumn) bool { return len(c.Categories) > 1 }
	if revision > 0 && asked.Scale == data.ScaleAuto && slices.ContainsFunc(lab.Encoding().Columns, isOneHot) {
		notes = append(notes, "the race or its weights are in an older format, so one-hot features are standardised "+
			"as they were; --scale numbers leaves them 0 or 1, as is now the default")
	}
	since, what := asked.OlderFormat(), "this race will not end on the numbers that it once did"
	if since == 0 && lab.starts != nil && lab.starts.Revision == 0 {
		since, what = unmarkedRevision, "weights from the second version will not fit it"
	}
	if since == 0 {
		return notes
	}
	for _, change := range lab.Report.ChangedSince(since) {
		notes = append(notes, "the data is now read differently, so "+what+": "+change)
	}
	return notes
}
