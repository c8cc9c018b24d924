package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"sgdtui/internal/picture"
	"sgdtui/internal/picture/paper"
	"sgdtui/internal/race/config"
	"sgdtui/internal/race/metrics"
	"sgdtui/internal/study"
	"sgdtui/internal/sweep"
	"sgdtui/tui/view/charts"
)

// The views of a folder.
const curvesView, profileView = "curves", "profile"

// A study's figures are as wide as the text of a two-column page, and as one of its columns.
const pageWidth, columnWidth, studyFontSize = 6.75 * paper.Inch, 3.25 * paper.Inch, 7

// mostPanels is the problems that fit on a page that is still of some use.
const mostPanels = 120

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isStudy(folder string) bool { return isFolder(filepath.Join(folder, study.ProblemsFolder)) }

// plotFolders draws the judged runs of sweeps and studies, or a study's profile.
func (f *plotFlags) plotFolders(std streams, folders []string, w io.Writer) error {
	if slices.ContainsFunc(folders, isStudy) && f.size == "" {
		f.width, f.fontSize = pageWidth, cmp.Or(f.fontSize, studyFontSize)
	}
	if f.view == profileView {
		return f.plotProfile(folders, w)
	}
	var tables []*charts.Table
	for _, folder := range folders {
		own, err := readFolder(std, folder, mostPanels-len(tables))
		if err != nil {
			return err
		}
		tables = append(tables, own...)
	}
	f.X = cmp.Or(f.X, new(metrics.Epochs))
	f.Raw = f.Raw || !f.set.Changed("trend") // a trend would cross the target elsewhere than the table says
	if len(tables) > 1 || isStudy(folders[0]) {
		f.Panels = cmp.Or(f.Panels, new(true))
	}
	return f.drawTables(tables, w)
}

// readFolder gives a table for each problem in a sweep's or a study's folder, if there is room for them.
func readFolder(std streams, folder string, room int) (tables []*charts.Table, err error) {
	saved := &study.Saved{Problems: []study.Problem{{}}} // a sweep is its own one problem
	if isStudy(folder) {
		if saved, err = study.ReadSaved(folder); err != nil {
			return nil, err
		}
	}
	if len(saved.Problems) == 0 || len(saved.Problems) > room {
		return nil, config.Wrongf("a figure takes 1 to %d problems that have runs: name some of the folders in %s",
			mostPanels, study.ProblemsFolder)
	}
	names := map[int]string{}
	for _, p := range saved.Profiles {
		names[p.Lane] = p.Name
	}
	for _, p := range saved.Problems {
		path := filepath.Join(folder, p.Folder)
		table, err := readSweep(std, path)
		if err != nil {
			return nil, err
		}
		table.Name, table.Title, table.LaneNames = path, p.Name, names
		tables = append(tables, table)
	}
	return tables, nil
}

// readSweep reads a sweep's judged runs, with what they were judged by.
func readSweep(std streams, folder string) (*charts.Table, error) {
	table, err := readTable(std, filepath.Join(folder, sweep.CurvesFile), nil)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has no %s, which a finished sweep or study of this sgdtui has: "+
			"finish it, or draw its %s",
			folder, sweep.CurvesFile, sweep.BestFile)
	} else if err != nil {
		return nil, err
	}
	aim, err := sweep.ReadAim(folder)
	table.Column, table.Target, table.Epochs = &aim.Column, aim.Reach, aim.Epochs
	return table, err
}

func (f *plotFlags) plotProfile(folders []string, w io.Writer) error {
	if len(folders) > 1 || !isStudy(folders[0]) {
		return config.Wrongf("--view %s takes the folder of one study", profileView)
	}
	saved, err := study.ReadSaved(folders[0])
	if err != nil {
		return err
	}
	shown, err := f.chosen(saved.Profiles, func(p study.Profile) int { return p.Lane })
	if err != nil {
		return err
	}
	for i, label := range f.Labels {
		shown[i].Name = label
	}
	panel := study.ProfilePanel(shown, f.Theme)
	if f.size == "" {
		f.width = columnWidth
	}
	return f.drawFigure(paper.Figure{Panels: []*picture.Panel{panel}, Theme: f.Theme, Shared: true}, w)
}
