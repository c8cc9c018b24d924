package study

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/race/naming"
	"sgdtui/internal/sweep"
)

// ProblemsFolder holds each problem's sweep, within a study's folder.
const ProblemsFolder = "problems"

// crossed is one problem: a table of the file, with one value from each of its lists.
type crossed struct {
	name     string // as the file gives it; may be empty
	settings []entry
	line     int
}

// cross gives each table the defaults that it lacks, and makes a problem of each combination of its lists' values.
func cross(top table, tables []table, overrides map[string]string, flags Flags) (all []crossed, err error) {
	var given table
	for _, key := range slices.Sorted(maps.Keys(overrides)) {
		given.entries = append(given.entries, entry{key: key, values: []string{overrides[key]}})
	}
	lines := map[string]int{} // by folder
	for _, t := range tables {
		name := strings.Join(t.take("name").values, "")
		cases := []crossed{{name: name, line: t.line}}
		for _, e := range given.over(t.over(top).inTermsOf(overrides["metric"])).entries {
			_, whole := flags.Lookup(e.key)
			choices := [][]string{e.values}
			if !whole {
				choices = slices.Collect(slices.Chunk(e.values, 1))
			}
			if len(all)+len(cases)*len(choices) > MaxProblems {
				return nil, faultAt(t.line, "with this one's lists crossed, there are over %s problems: give "+
					"fewer values", format.Count(MaxProblems))
			}
			var longer []crossed
			for _, c := range cases {
				for _, values := range choices {
					longer = append(longer,
						crossed{name, append(slices.Clip(c.settings), entry{e.key, values, e.line}), t.line})
				}
			}
			cases = longer
		}
		for _, c := range cases {
			if first, twice := lines[c.folder()]; twice {
				return nil, faultAt(t.line, `the problem %s comes twice, first from line %d: name each, or `+
					`write layers as hidden = "8,8", since lists are crossed`,
					format.PlainText(c.baseName()), first)
			}
			lines[c.folder()] = t.line
		}
		all = append(all, cases...)
	}
	return all, nil
}

// inTermsOf leaves out a target that was written for another metric, so that the baselines set one.
func (t table) inTermsOf(metric string) table {
	own := t
	written := cmp.Or(strings.Join(own.take("metric").values, ","), string(sweep.Objective))
	if metric != "" && metric != written {
		t.take("reach")
	}
	return t
}

// over is a table with those of the defaults that it leaves open.
func (t table) over(defaults table) table {
	rival := map[string]string{"iters": "epochs", "epochs": "iters", "test": "test-data", "test-data": "test"}
	for _, e := range t.entries {
		defaults.take(e.key)
		defaults.take(rival[e.key])
	}
	return table{slices.Concat(defaults.entries, t.entries), t.line}
}

func (c crossed) value(key string) string {
	if at := slices.IndexFunc(c.settings, func(e entry) bool { return e.key == key }); at >= 0 {
		return strings.Join(c.settings[at].values, ",")
	}
	return ""
}

// baseName is what the problem is called, before it is told from others.
func (c crossed) baseName() string {
	data, own := shortPath(c.value("data")), shortPath(c.value("problem"))
	if data != "" && own != "" {
		return cmp.Or(c.name, own+" with "+data)
	}
	return cmp.Or(c.name, data, own, shortPath(c.value("config")), "demo")
}

func shortPath(value string) string { return value[strings.LastIndexAny(value, `/\`)+1:] }

var notPortable = regexp.MustCompile(`[^a-zA-Z0-9_]+`)

// folder follows from the problem's own settings, so it stays the same when other problems come and go.
func (c crossed) folder() string {
	settings := []string{c.name}
	for _, e := range c.settings {
		if e.key != "grid" && e.key != "seeds" { // they add trials, and change none
			settings = append(settings, fmt.Sprintf("%s=%q", e.key, e.values))
		}
	}
	slices.Sort(settings)
	sum := sha256.Sum256(fmt.Append(nil, settings))
	readable := strings.Trim(notPortable.ReplaceAllString(c.baseName(), "-"), "-")
	return filepath.Join(ProblemsFolder, fmt.Sprintf("%.32s-%x", cmp.Or(readable, "problem"), sum[:5]))
}

// caseNames gives each problem its name or its data, and the settings in which it differs from others so called.
func caseNames(cases []crossed) []string {
	names, twins := make([]string, len(cases)), map[string][]int{}
	for i, c := range cases {
		names[i] = c.baseName()
		twins[names[i]] = append(twins[names[i]], i)
	}
	for _, group := range twins {
		var keys []string
		for _, i := range group {
			for _, e := range cases[i].settings {
				if !slices.Contains(keys, e.key) {
					keys = append(keys, e.key)
				}
			}
		}
		for _, key := range keys {
			first := cases[group[0]].value(key)
			if !slices.ContainsFunc(group, func(i int) bool { return cases[i].value(key) != first }) {
				continue
			}
			asPowers := slices.ContainsFunc(group, func(i int) bool {
				return strings.Contains(cases[i].value(key), "e-")
			})
			for _, i := range group {
				names[i] += trait(key, cases[i], asPowers)
			}
		}
	}
	for i := range names {
		names[i] = naming.Plain(names[i])
	}
	return names
}

// trait is a setting as it shows in a name. Some values speak for themselves.
func trait(key string, c crossed, asPower bool) string {
	value := c.value(key)
	if x, err := strconv.ParseFloat(value, 64); err == nil && asPower && x > 0 && x < 1 {
		value = powerText(x)
	}
	switch {
	case value == "":
		return ""
	case key == "data" && c.name != "":
		return " " + value
	case slices.Contains([]string{"loss", "activation", "penalty", "sampling"}, key):
		return " " + value
	default:
		return ", " + key + "=" + value
	}
}
