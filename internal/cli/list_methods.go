package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"sgdtui/internal/format"
	"sgdtui/internal/race/config"
	"sgdtui/solvers"
	"sgdtui/solvers/engine"
)

func allMethodLines() []string {
	lines := append(familyLines(solvers.Methods()), "The options that most methods share:")
	plain, _ := solvers.Lookup("sgd")
	for _, o := range plain.Options {
		lines = append(lines, optionLine(o))
	}
	return append(lines, "",
		"sgdtui list methods NAME prints a method as a file to read, run and change; --search WORDS finds one.")
}

func searchMethods(out io.Writer, words string) error {
	found := slices.DeleteFunc(solvers.Methods(), func(m *solvers.Method) bool {
		text := strings.ToLower(strings.Join([]string{m.Name, string(m.Family), m.Summary, m.Paper}, " "))
		return slices.ContainsFunc(strings.Fields(strings.ToLower(words)),
			func(word string) bool { return !strings.Contains(text, word) })
	})
	if len(found) == 0 {
		return fmt.Errorf("no method's name, family, summary or paper has %q", words)
	}
	return printColumns(out, familyLines(found))
}

// familyLines describes methods that are in the order of their families.
func familyLines(methods []*solvers.Method) (lines []string) {
	for i, m := range methods {
		if i == 0 || m.Family != methods[i-1].Family {
			lines = append(lines, "── "+string(m.Family)+" ──", "")
		}
		lines = slices.Concat(lines, methodLines(m), []string{""})
	}
	return lines
}

func methodLines(m *solvers.Method) []string {
	var common, own []string
	for _, o := range m.Options {
		switch {
		case !o.IsCommon():
			own = append(own, optionLine(o))
		case o.Default != "":
			common = append(common, o.Name+"="+o.Default)
		}
	}
	traits := "takes no penalty"
	if m.Prox {
		traits = "takes a penalty"
	}
	if m.Cost != "" {
		traits = "costs " + m.Cost + "; " + traits
	}
	lines := []string{format.PlainText(m.Name + ": " + m.Summary)}
	for _, detail := range []string{m.Paper, traits, strings.Join(common, " ")} {
		if detail != "" {
			lines = append(lines, "    "+format.PlainText(detail))
		}
	}
	return append(lines, own...)
}

func optionLine(o engine.Option) string {
	return "    " + format.PlainText(o.Name+"="+o.Default) + "\t" + format.PlainText(o.Summary+" ("+o.Accepts()+")")
}

// showMethod prints a built-in method as a method file, or else its equations. Of a user's file it
// prints what the file declares.
func showMethod(out io.Writer, name string) error {
	spec, settings, err := config.Default().ParseMethod(name)
	if err != nil {
		return config.Wrong(err)
	}
	m := settings.Method()
	if len(spec.MethodFiles) > 0 {
		if _, _, err := spec.Reloaded(spec.MethodFiles[0].Path); err != nil {
			return err
		}
		return printColumns(out, methodLines(m))
	}
	if m.Source != "" {
		_, err := io.WriteString(out, m.Source)
		return err
	}
	_, err = fmt.Fprintf(out, "%s: %s\n%s\n\n%s\n\nA method file cannot say this method, "+
		"so these are its equations.\n", m.Name, m.Summary, m.Paper, strings.TrimSpace(m.Equations))
	return err
}
