package sweep

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"sgdtui/internal/format"
)

// latexHead keeps the table free of packages. With booktabs loaded, it gets that package's rules.
const latexHead = `% The ranking of an sgdtui sweep. \input this file; it needs no package.
\begin{table}
\providecommand{\toprule}{\hline}\providecommand{\midrule}{\hline}\providecommand{\bottomrule}{\hline}
\centering\footnotesize\setlength{\tabcolsep}{4pt}
`

// latexFit centres the table. With graphicx loaded, one that is wider than the text is shrunk.
const latexFit = `\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi
\makebox[\linewidth]{\usebox0}
`

// latex is the ranking as a table for a paper.
func (o *Outcome) latex() []byte {
	columns := slices.DeleteFunc(o.columns(), func(c column) bool { return c.paperTitle == "" })
	var alignment, titles []string
	for _, c := range columns {
		alignment, titles = append(alignment, map[bool]string{true: "l", false: "r"}[c.isText]), append(titles, latexText(c.paperTitle))
	}
	text := fmt.Appendf([]byte(latexHead), "\\sbox0{\\begin{tabular}{@{}%s@{}}\n\\toprule\n%s \\\\\n\\midrule\n", strings.Join(alignment, ""), strings.Join(titles, " & "))
	for _, s := range o.Standings {
		var cells []string
		for _, c := range columns {
			switch {
			case c.paperTitle == "method":
				cells = append(cells, latexText(o.paperName(s)))
			case c.isText:
				cells = append(cells, latexText(c.cell(s)))
			default:
				cells = append(cells, latexNumbers(c.cell(s)))
			}
		}
		text = fmt.Appendf(text, "%s \\\\\n", strings.Join(cells, " & "))
	}
	return fmt.Appendf(text, "\\bottomrule\n\\end{tabular}}\n%s\\caption{%s}\n\\end{table}\n", latexFit, o.caption())
}

// paperName has the lane's number only where its name alone would not do.
func (o *Outcome) paperName(s Standing) string {
	unnumbered := func(s Standing) string { return strings.TrimSuffix(s.Name(), fmt.Sprint(" #", s.Lane)) }
	if slices.ContainsFunc(o.Standings, func(t Standing) bool { return t.Lane != s.Lane && unnumbered(t) == unnumbered(s) }) {
		return s.Name()
	}
	return unnumbered(s)
}

// paperSetting is the schedule, and what else the sweep chose beside the step.
func paperSetting(s Standing) string {
	var parts []string
	if schedule := s.Settings.Text("schedule"); schedule != "" && s.Chosen != "" {
		parts = append(parts, schedule)
	}
	for pair := range strings.SplitSeq(s.Chosen, ",") {
		if key, _, _ := strings.Cut(pair, "="); key != "" && key != "step" && key != "schedule" {
			parts = append(parts, pair)
		}
	}
	return cmp.Or(strings.Join(parts, ", "), format.None)
}

func (o *Outcome) caption() string {
	opening := fmt.Sprintf("Methods on %s after %s, ranked by %s. %s", format.PlainText(filepath.Base(o.Winners.Source)), o.Budget(), o.RankedBy(), o.Seeds())
	legend := scientific.ReplaceAllStringFunc(latexText(strings.Join(o.Legend(), " ")), func(number string) string {
		return latexNumbers(strings.ReplaceAll(number, "{}", ""))
	})
	var closing []string
	if slices.ContainsFunc(o.Standings, func(s Standing) bool { return s.Verdict() == Tie }) {
		closing = append(closing, "A method that ties with the first of a group shares its rank.")
	}
	for _, s := range o.Standings {
		if s.Fault != "" {
			closing = append(closing, o.paperName(s)+" stopped with an error.")
		} else if s.Diverged > 0 {
			closing = append(closing, fmt.Sprintf("%s diverged on %d of %d seeds.", o.paperName(s), s.Diverged, len(s.results)))
		}
	}
	for _, caution := range o.Cautions() {
		closing = append(closing, "Note that "+caution+".")
	}
	return strings.Join([]string{latexText(opening), legend, latexText(strings.Join(closing, " "))}, "\n")
}

var (
	exponent   = regexp.MustCompile(`e(-?\d+)`)
	loneOne    = regexp.MustCompile(`(^| )1e(-?\d+)`)
	scientific = regexp.MustCompile(`[\d.]+e(-\{\})?\d+`) // as latexText leaves it
)

// latexNumbers sets a cell of the program's own numbers as mathematics.
func latexNumbers(cell string) string {
	if cell == format.None {
		return "--"
	}
	cell = strings.NewReplacer("±", `\pm `, "≤", `\le `).Replace(cell)
	cell = loneOne.ReplaceAllString(cell, `${1}10^{$2}`)
	return "$" + exponent.ReplaceAllString(cell, `{\cdot}10^{$1}`) + "$"
}

// latexSymbols are the characters that LaTeX would obey, join or misprint, and those that it knows by name.
var latexSymbols = func() map[rune]string {
	symbols := map[rune]string{
		'\\': `\textbackslash{}`, '~': `\textasciitilde{}`, '^': `\textasciicircum{}`, '<': `\textless{}`, '>': `\textgreater{}`,
		'|': `\textbar{}`, '"': `\texttt{"}`, '`': `\textasciigrave{}`, '-': `-{}`, '–': `--`, '—': `---`, '[': `{[}`, ']': `{]}`,
		'±': `$\pm$`, '≤': `$\le$`, '≥': `$\ge$`, '×': `$\times$`, '·': `$\cdot$`, '²': `$^2$`, '₁': `$_1$`, '₂': `$_2$`,
		'ß': `\ss{}`, 'ø': `\o{}`, 'Ø': `\O{}`, 'æ': `\ae{}`, 'Æ': `\AE{}`, 'ł': `\l{}`, 'Ł': `\L{}`, '’': `'`, '“': "``", '”': `''`,
	}
	for _, r := range `#$%&_{}` {
		symbols[r] = `\` + string(r)
	}
	names := strings.Fields(`alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi omega
		Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega`)
	for i, r := range []rune("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ") {
		symbols[r] = `$\` + names[i] + `$`
	}
	return symbols
}()

// latexAccents are the combining marks that LaTeX's default fonts have.
var latexAccents = map[rune]string{
	'\u0300': "`", '\u0301': "'", '\u0302': "^", '\u0303': "~", '\u0304': "=", '\u0306': "u",
	'\u0307': ".", '\u0308': `"`, '\u030A': "r", '\u030B': "H", '\u030C': "v", '\u0327': "c",
}

// latexText sets any text as it reads. A character that pdfLaTeX would stop at is shown by its
// code there, and as itself by the engines that know Unicode.
func latexText(text string) string {
	var out strings.Builder
	for _, r := range norm.NFC.String(text) {
		parts := []rune(norm.NFD.String(string(r)))
		switch {
		case latexSymbols[r] != "":
			out.WriteString(latexSymbols[r])
		case r < unicode.MaxASCII:
			out.WriteRune(r)
		case len(parts) == 2 && parts[0] < unicode.MaxASCII && unicode.IsLetter(parts[0]) && latexAccents[parts[1]] != "":
			fmt.Fprintf(&out, `\%s{%c}`, latexAccents[parts[1]], parts[0])
		default:
			fmt.Fprintf(&out, `\ifdefined\Umathchar{%c}\else{[%U]}\fi{}`, r, r)
		}
	}
	return out.String()
}
