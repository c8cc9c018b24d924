package study

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"sgdtui/internal/race/config"
)

// FormatVersion is the version of the study files that this program reads.
const FormatVersion = 1

const maxFileBytes = 16 << 20

//go:embed suites/*.toml
var suites embed.FS

// Suite is a built-in study.
type Suite struct{ Name, Summary, Text string }

// Suites lists the built-in studies. The first line of each is a comment that sums it up.
func Suites() (all []Suite) {
	entries, _ := suites.ReadDir("suites") // they are part of the program
	for _, entry := range entries {
		text, _ := suites.ReadFile("suites/" + entry.Name())
		first, _, _ := strings.Cut(string(text), "\n")
		all = append(all,
			Suite{strings.TrimSuffix(entry.Name(), ".toml"), strings.TrimPrefix(first, "# "), string(text)})
	}
	return all
}

// LookupSuite finds a built-in study.
func LookupSuite(name string) (Suite, error) {
	var names []string
	for _, suite := range Suites() {
		names = append(names, suite.Name)
		if suite.Name == name {
			return suite, nil
		}
	}
	return Suite{}, fmt.Errorf("%q is neither a study's file nor a built-in one: those are %s",
		name, strings.Join(names, " and "))
}

func readText(nameOrPath string) ([]byte, error) {
	suite, unknown := LookupSuite(nameOrPath)
	if unknown == nil {
		return []byte(suite.Text), nil
	}
	file, err := os.Open(nameOrPath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, unknown
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := config.ReadText(file, maxFileBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", nameOrPath, err)
	}
	return text, nil
}

// entry is a key of the file with its value, or with those of its list, as a flag would be given them.
type entry struct {
	key    string
	values []string
	line   int // 0 if it comes from the command line
}

// table is the top of the file, or one of its problems.
type table struct {
	entries []entry
	line    int
}

// take removes a key from the table.
func (t *table) take(key string) entry {
	at := slices.IndexFunc(t.entries, func(e entry) bool { return e.key == key })
	if at < 0 {
		return entry{}
	}
	taken := t.entries[at]
	t.entries = slices.Concat(t.entries[:at], t.entries[at+1:])
	return taken
}

func faultAt(line int, pattern string, args ...any) error {
	if line == 0 {
		return fmt.Errorf(pattern, args...)
	}
	return &config.LineError{Line: line, Cause: fmt.Sprintf(pattern, args...)}
}

// parse gives the top of the file and then each problem, with their keys in the order written.
func parse(text []byte) ([]table, error) {
	var decoded map[string]any
	if err := config.DecodeTOML(bytes.NewReader(text), &decoded); err != nil {
		return nil, err
	}
	problems, _ := decoded["problem"].([]any)
	tables, values := []table{{line: 1}}, decoded
	// Decoding keeps neither the order of the keys nor their lines, so the text is walked again.
	var parser unstable.Parser
	parser.Reset(text)
	for line, counted := 1, 0; parser.NextExpression(); {
		expression := parser.Expression()
		var parts []string
		for keys := expression.Key(); keys.Next(); {
			offset := int(keys.Node().Raw.Offset)
			line += bytes.Count(text[counted:offset], []byte("\n"))
			parts = append(parts, string(keys.Node().Data))
			counted = offset
		}
		key := strings.Join(parts, ".")
		switch {
		case expression.Kind == unstable.ArrayTable && key == "problem":
			values, _ = problems[len(tables)-1].(map[string]any)
			tables = append(tables, table{line: line})
		case expression.Kind != unstable.KeyValue, len(tables) == 1 && key == "problem":
			return nil, faultAt(line, "a study has no %q here: start each problem with the line [[problem]]", key)
		case len(parts) > 1:
			return nil, faultAt(line,
				`unknown key %q: a method's values go in the grid, as in grid = ["momentum.beta=0.5..0.99"]`, key)
		default:
			texts, ok := textsOf(values[key])
			if !ok {
				return nil, faultAt(line, "%s takes a number, a text, true or false, or a list of those", key)
			}
			last := &tables[len(tables)-1]
			last.entries = append(last.entries, entry{key, texts, line})
		}
	}
	return tables, parser.Error()
}

func textsOf(value any) (texts []string, ok bool) {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	for _, item := range list {
		switch item := item.(type) {
		case string, int64, bool:
			texts = append(texts, fmt.Sprint(item))
		case float64:
			texts = append(texts, numberText(item))
		default:
			return nil, false
		}
	}
	return texts, true
}

// numberText writes 1e4 as a flag for whole numbers takes it, and 0.0001 as people write it.
func numberText(x float64) string {
	plain := strconv.FormatFloat(x, 'f', -1, 64)
	if x >= 1 && x < 1e15 || len(plain) <= len("0.001") {
		return plain
	}
	return powerText(x)
}

func powerText(x float64) string {
	return strings.Replace(strconv.FormatFloat(x, 'e', -1, 64), "e-0", "e-", 1)
}
