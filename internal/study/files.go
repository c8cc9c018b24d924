package study

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"

	"sgdtui/internal/race/output"
	"sgdtui/internal/race/sheet"
	"sgdtui/internal/sweep"
)

// What a study's folder holds, beside its problems.
const (
	RowsFile    = "study.csv"
	SummaryFile = "summary.csv"
	PairsFile   = "pairs.csv"
	TableFile   = "study.tex"
	CurvesFile  = "curves.pdf"
	ProfileFile = "profile.pdf"
)

var reportFiles = []string{RowsFile, SummaryFile, PairsFile, TableFile, CurvesFile, ProfileFile}

// save writes the tables. The figures are drawn from them, as they would be at any later time.
func (s *Study) save() error {
	return cmp.Or(
		sheet.WriteFile(filepath.Join(s.folder, RowsFile), s.rows()),
		sheet.WriteFile(filepath.Join(s.folder, SummaryFile), s.summaryRows()),
		sheet.WriteFile(filepath.Join(s.folder, PairsFile), s.pairRows()),
		output.WriteBytes(filepath.Join(s.folder, TableFile), []byte(s.latex())))
}

func (s *Study) rows() [][]string {
	rows := [][]string{slices.Concat([]string{"problem"}, sweep.RankingColumns, []string{"ratio", "name", "folder"})}
	for p, c := range s.Problems {
		add := func(lane int, ranking []string) {
			m, folder := s.Methods[lane-1], ""
			if c.Outcome != nil {
				folder = filepath.ToSlash(c.Folder)
			}
			own := sheet.Cells(m.Work.Ratios[p], m.Name, folder)
			rows = append(rows, slices.Concat(sheet.Cells(c.Name), ranking, own))
		}
		if c.Outcome != nil {
			for i, ranking := range c.Outcome.RankingRows()[1:] {
				add(c.Outcome.Standings[i].Lane, ranking)
			}
		}
		for _, m := range s.Methods {
			if why := c.Unsuited[m.Number]; why != "" {
				add(m.Number, unsuitedRow(m, why))
			}
		}
	}
	return rows
}

func unsuitedRow(lane *Method, why string) (row []string) {
	cells := map[string]string{
		"lane": strconv.Itoa(lane.Number), "method": lane.Settings.Method().Name, "settings": lane.Settings.String(),
		"label": lane.Settings.Label(), "verdict": "unsuited", "fault": why,
	}
	for _, column := range sweep.RankingColumns {
		row = append(row, sheet.Text(cells[column]))
	}
	return row
}

func (s *Study) summaryRows() [][]string {
	rows := [][]string{{
		"lane", "method", "label", "name", "problems", "solved", "wins", "score", "seconds_score",
		"failed", "unsuited", "tied_with",
	}}
	for _, m := range s.Ranked() {
		rows = append(rows, sheet.Cells(
			m.Number, m.Settings.Method().Name, m.Settings.Label(), m.Name, len(s.Problems),
			m.Work.Solved(), m.Work.Wins(), m.Work.Score(), m.Time.Score(), m.Failed, m.Unsuited, s.tiedWith(m)))
	}
	return rows
}

func (s *Study) pairRows() [][]string {
	rows := [][]string{{"lane", "other_lane", "won", "lost", "p", "p_holm", "separated"}}
	for _, p := range s.Pairs {
		rows = append(rows, sheet.Cells(p.Ahead.Number, p.Behind.Number, p.Won, p.Lost, p.P, p.Adjusted, p.Separated()))
	}
	return rows
}

// Saved is what figures need of a finished study's folder.
type Saved struct {
	Problems []Problem // that have a sweep
	Profiles []Profile
}

// ReadSaved reads a study's folder.
func ReadSaved(folder string) (*Saved, error) {
	saved, seen := &Saved{}, map[string]bool{"": true}
	needed := []string{"problem", "lane", "name", "ratio", "folder"}
	return saved, sheet.ReadFile(filepath.Join(folder, RowsFile), needed, func(row *sheet.Row) error {
		if own := row.Cell("folder"); !seen[own] {
			saved.Problems = append(saved.Problems, Problem{Name: row.Text("problem"), Folder: own})
			seen[own] = true
		}
		lane := int(row.Whole("lane"))
		if lane < 1 {
			row.Refuse("lane", "and lanes count from 1")
		}
		at, found := slices.BinarySearchFunc(saved.Profiles, lane, func(p Profile, lane int) int {
			return cmp.Compare(p.Lane, lane)
		})
		if !found {
			saved.Profiles = slices.Insert(saved.Profiles, at, Profile{Lane: lane, Name: row.Text("name")})
		}
		saved.Profiles[at].Ratios = append(saved.Profiles[at].Ratios, row.Number("ratio"))
		return nil
	})
}
