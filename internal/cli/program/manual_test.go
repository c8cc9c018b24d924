//go:build unix

package program_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var runsManual = flag.Bool("manual", false, "run the manual's commands, which takes about a minute")

const root = "../../.."

func manualPages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob(filepath.Join(root, "docs", "*.md")) // the pattern is sound
	pages := map[string]string{}
	for _, path := range append(paths, filepath.Join(root, "README.md"), filepath.Join(root, "CHANGELOG.md")) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

var (
	codeBlock = regexp.MustCompile("(?s)```(\\w+)\n(.*?)```")
	savedAs   = regexp.MustCompile("Save (?:it|this) as `([^`]+)`")
	// A command with no verb opens the dashboard, and so does a named lesson with no --out.
	opensDashboard = regexp.MustCompile(`^sgdtui($| -| lesson [\w.-]+$)`)
)

// Each page's commands run in order in one folder, with the files that it says to save.
func TestTheManualsCommandsRun(t *testing.T) {
	if !*runsManual {
		t.Skip("give -manual")
	}
	for path, page := range manualPages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			folder, prose := folderWithUsersFiles(t), codeBlock.Split(page, -1)
			for i, block := range codeBlock.FindAllStringSubmatch(page, -1) {
				if name := savedAs.FindStringSubmatch(prose[i]); name != nil {
					save(t, filepath.Join(folder, name[1]), block[2])
				}
				for line := range strings.Lines(strings.ReplaceAll(block[2], "\\\n", "")) {
					line, _, _ = strings.Cut(line, "#")
					if block[1] == "sh" && strings.HasPrefix(line, "sgdtui") && !strings.Contains(line, "--slurm") {
						runTyped(t, folder, strings.TrimSpace(line))
					}
				}
			}
		})
	}
}

func runTyped(t *testing.T, folder, line string) {
	t.Log(line)
	cmd := script(folder, `sgdtui() { "$SGDTUI" "$@"; }; `+line)
	if opensDashboard.MatchString(line) {
		screen := newTerminal(t, "cells").start(cmd)
		screen.press("", `iteration \d|pgdown goes on`)
		screen.press("q", "")
		screen.endsRestored()
		return
	}
	cmd.Args = slices.DeleteFunc(cmd.Args, func(arg string) bool { return arg == "-m" }) // job control needs a terminal
	output, err := cmd.CombinedOutput()
	stubFailed := strings.HasSuffix(line, "my-svrg.star") && strings.Contains(string(output), "0 of 1 file passed")
	if err != nil && !stubFailed {
		t.Errorf("%s: %v\n%s", line, err, output)
	}
}

// folderWithUsersFiles has the files that the manual takes a reader to have.
func folderWithUsersFiles(t *testing.T) string {
	folder := t.TempDir()
	var table strings.Builder
	table.WriteString("age,ward,shift_id,outcome\n")
	for row := range 60 {
		fmt.Fprintf(&table, "%d,%d,%d,%t\n", row*37%50, row%4, row*7%3, row*37%50+row%9 > 28)
	}
	save(t, filepath.Join(folder, "mine.csv"), table.String())
	save(t, filepath.Join(folder, "new.csv"), table.String())
	answer, err := command(folder, "list", "methods", "svrg").Output()
	if err != nil {
		t.Fatal(err)
	}
	save(t, filepath.Join(folder, "hand-ins", "first.star"), string(answer))
	return folder
}

func save(t *testing.T, path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages, link := manualPages(t), regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	for path, page := range pages {
		for _, found := range link.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
			target, anchor := filepath.Join(filepath.Dir(path), found[1]), found[2]
			if found[1] == "" {
				target = path
			}
			_, err := os.Stat(target)
			if err != nil || anchor != "" && !slices.Contains(anchorsOf(pages[target]), anchor) {
				t.Errorf("%s: %s leads nowhere", filepath.Base(path), found[0])
			}
		}
	}
}

func anchorsOf(page string) (anchors []string) {
	plain := strings.NewReplacer(" ", "-", "`", "", ",", "", "'", "", "(", "", ")", "")
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		anchors = append(anchors, plain.Replace(strings.ToLower(heading[1])))
	}
	return anchors
}

func TestTheManualNamesEveryFlag(t *testing.T) {
	var manual strings.Builder
	for path, page := range manualPages(t) {
		if filepath.Base(path) != "CHANGELOG.md" {
			manual.WriteString(page)
		}
	}
	for verb := range strings.FieldsSeq("run inspect list predict plot sweep study lesson check") {
		help, err := command(t.TempDir(), verb, "--help").Output()
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range regexp.MustCompile(`(?m)^      (--[\w-]+)`).FindAllSubmatch(help, -1) {
			if !regexp.MustCompile(string(found[1]) + `[^\w-]`).MatchString(manual.String()) {
				t.Errorf("%s takes %s, which the manual never names", verb, found[1])
			}
		}
	}
}
