package race

import "sgdtui/solvers"

// Migrated is a race in today's format. One of version 1 keeps the objective and schedules that it
// had: biases count in l2 and the penalty, and the target, l2 and periods that it left to
// defaults get those of version 1. They depend on the data, so they are written out when the race is prepared.
func (s Spec) Migrated() Spec {
	if s.Version != 1 && s.Version != 2 {
		return s
	}
	s.olderFormat, s.fromVersion1, s.Version = s.Version, s.Version == 1, FormatVersion
	if s.fromVersion1 && s.PenalizeBias == nil {
		s.PenalizeBias = new(true)
	}
	return s
}

// Notes say how a race that was opened from an older format differs from a new one, and from what it
// once was. The statement has them too.
func (lab *Lab) Notes() []string { return lab.notes }

// migrationNotes say how a race of version 1 differs from a new one on the same data.
func (lab *Lab) migrationNotes() (notes []string) {
	p := lab.Problem
	regularised := *p.L2 > 0 || p.Penalty.Kind != solvers.NoPenalty
	if *p.PenalizeBias && !p.defaultPenalizeBias() && !*p.NoBias && regularised {
		notes = append(notes, "this race has format version 1, or names none, so it keeps that version's objective, "+
			"in which biases are penalised; write version = 3 in its file for today's defaults")
	}
	for _, change := range lab.Report.ChangedSince(1) {
		notes = append(notes, "the data is now read differently, so this race will not end on the numbers that it once did: "+change)
	}
	return notes
}
