package study

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sgdtui/internal/race/export"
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

// Unsuited is the verdict on a method that cannot run on a problem.
const Unsuited = "unsuited"

// save writes the tables. The figures are drawn from them, as they would be at any later time.
func (r *Result) save(folder string) error {
	return cmp.Or(
		sweep.WriteCSV(filepath.Join(folder, RowsFile), r.rows()),
		sweep.WriteCSV(filepath.Join(folder, SummaryFile), r.summaryRows()),
		sweep.WriteCSV(filepath.Join(folder, PairsFile), r.pairRows()),
		output.WriteBytes(filepath.Join(folder, TableFile), []byte(r.latex())))
}

func (r *Result) rows() [][]string {
	rows := [][]string{slices.Concat([]string{"problem"}, sweep.RankingColumns, []string{"ratio", "name", "folder"})}
	for p, c := range r.Contests {
		add := func(lane int, ranking []string) {
			m, folder := r.Methods[lane-1], ""
			if c.Outcome != nil {
				folder = filepath.ToSlash(c.Folder)
			}
			own := []string{export.Cell(m.Work.Ratios[p]), sheet.Text(m.Name), folder}
			rows = append(rows, slices.Concat([]string{sheet.Text(c.Name)}, ranking, own))
		}
		if c.Outcome != nil {
			for i, ranking := range c.Outcome.RankingRows()[1:] {
				add(c.Outcome.Standings[i].Lane, ranking)
			}
		}
		for _, m := range r.Methods {
			if why := c.Unsuited[m.Number]; why != "" {
				add(m.Number, unsuitedRow(m.Lane, why))
			}
		}
	}
	return rows
}

func unsuitedRow(lane Lane, why string) (row []string) {
	cells := map[string]string{
		"lane": strconv.Itoa(lane.Number), "method": lane.Settings.Method().Name, "settings": lane.Settings.String(),
		"label": lane.Settings.Label(), "verdict": Unsuited, "fault": why,
	}
	for _, column := range sweep.RankingColumns {
		row = append(row, sheet.Text(cells[column]))
	}
	return row
}

func (r *Result) summaryRows() [][]string {
	rows := [][]string{{
		"lane", "method", "label", "name", "problems", "solved", "wins", "score", "seconds_score",
		"failed", "unsuited", "tied_with",
	}}
	for _, m := range r.Ranked() {
		var tied []string
		for _, other := range r.TiedWith(m) {
			tied = append(tied, strconv.Itoa(other.Number))
		}
		rows = append(rows, []string{
			strconv.Itoa(m.Number), sheet.Text(m.Settings.Method().Name), sheet.Text(m.Settings.Label()),
			sheet.Text(m.Name),
			strconv.Itoa(len(r.Contests)), strconv.Itoa(m.Work.Solved()), strconv.Itoa(m.Work.Wins()),
			export.Cell(m.Work.Score()), export.Cell(m.Time.Score()),
			strconv.Itoa(m.Failed), strconv.Itoa(m.Unsuited), strings.Join(tied, " "),
		})
	}
	return rows
}

func (r *Result) pairRows() [][]string {
	rows := [][]string{{"lane", "other_lane", "won", "lost", "p", "p_holm", "separated"}}
	for _, p := range r.Pairs {
		rows = append(rows, []string{
			strconv.Itoa(p.Ahead.Number), strconv.Itoa(p.Behind.Number), strconv.Itoa(p.Won), strconv.Itoa(p.Lost),
			export.Cell(p.P), export.Cell(p.Adjusted), strconv.FormatBool(p.Separated()),
		})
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
	path := filepath.Join(folder, RowsFile)
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	saved, seen := &Saved{}, map[string]bool{"": true}
	err = sheet.Read(file, []string{"problem", "lane", "name", "ratio", "folder"}, func(row *sheet.Row) error {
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
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return saved, nil
}
