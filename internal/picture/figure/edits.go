package figure

import (
	"cmp"
	"image/color"
	"regexp"
	"slices"
	"strconv"

	"gonum.org/v1/plot/vg"

	"sgdtui/internal/format"
)

// edit is a change made to a lane during the race.
type edit struct {
	x    float64
	text string
	ink  color.NRGBA
}

// edits lists the lanes' edits from left to right. One made to several lanes at once appears once.
func edits(table *Table, x axis) (list []edit) {
	for _, l := range table.lanes {
		rows := l.furthest(x.column).rows
		for i := range rows {
			if r := &rows[i]; r.event != "" && r.event != divergedEvent && x.shows(r.values[x.column]) {
				list = append(list, edit{r.values[x.column], shortened(r.event), l.ink()})
			}
		}
	}
	slices.SortStableFunc(list, func(a, b edit) int { return cmp.Or(cmp.Compare(a.x, b.x), cmp.Compare(a.text, b.text)) })
	for i := len(list) - 1; i > 0; i-- {
		if list[i].x == list[i-1].x && list[i].text == list[i-1].text {
			list[i-1].ink = grey
			list = slices.Delete(list, i, i+1)
		}
	}
	return list
}

// shortened rounds the numbers in an event, which the file holds to the last bit.
func shortened(event string) string {
	return regexp.MustCompile(`\d*\.\d+(e[-+]?\d+)?`).ReplaceAllStringFunc(event, func(number string) string {
		x, _ := strconv.ParseFloat(number, 64)
		return format.Number(x)
	})
}

// editLabel is an edit's text, placed above a panel.
type editLabel struct {
	edit
	row  int
	from vg.Length // from the panel's left edge
}

// placeEditLabels gives each label the lowest row that has room. One that finds none is left out,
// and its line remains.
func placeEditLabels(list []edit, x axis, p pen, width vg.Length) (labels []editLabel, rows int) {
	var taken [3]vg.Length
	for _, e := range list {
		size := p.width(e.text)
		from := max(min(vg.Length(x.share(e.x))*width-size/2, width-size), 0)
		if row := slices.IndexFunc(taken[:], func(end vg.Length) bool { return end <= from }); row >= 0 && size <= width {
			labels, rows, taken[row] = append(labels, editLabel{e, row, from}), max(rows, row+1), from+size+p.em/2
		}
	}
	return labels, rows
}
