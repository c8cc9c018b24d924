// Package latex writes text, numbers and tables that compile with no package.
package latex

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"sgdtui/internal/format"
)

// Table is a float with a caption. All its texts are LaTeX already.
type Table struct {
	Alignment      string       // a letter for each column
	Groups         [][][]string // of rows, with a rule between them; the first has the titles
	Caption, Label string
	Wide           bool // it spans both columns of a page that has two
}

// With booktabs loaded, a table gets that package's rules.
const opening = `\providecommand{\toprule}{\hline}\providecommand{\midrule}{\hline}\providecommand{\bottomrule}{\hline}
\centering\footnotesize\setlength{\tabcolsep}{4pt}
`

// fit centres a table. With graphicx loaded, one that is wider than the text is shrunk.
const fit = `\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi
\makebox[\linewidth]{\usebox0}
`

func (t Table) String() string {
	var text strings.Builder
	float, rule := "table", `\toprule`
	if t.Wide {
		float = "table*"
	}
	fmt.Fprintf(&text, "\\begin{%s}\n%s\\sbox0{\\begin{tabular}{@{}%s@{}}\n", float, opening, t.Alignment)
	for _, group := range t.Groups {
		fmt.Fprintln(&text, rule)
		for _, row := range group {
			fmt.Fprintln(&text, strings.Join(row, " & "), `\\`)
		}
		rule = `\midrule`
	}
	fmt.Fprintf(&text, "\\bottomrule\n\\end{tabular}}\n%s\\caption{%s}\n", fit, t.Caption)
	if t.Label != "" {
		fmt.Fprintf(&text, "\\label{%s}\n", t.Label)
	}
	fmt.Fprintf(&text, "\\end{%s}\n", float)
	return text.String()
}

// Prose is Text, with numbers such as 1e-6 set as powers of ten.
func Prose(text string) string {
	return scientific.ReplaceAllStringFunc(Text(text), func(number string) string {
		return Numbers(strings.ReplaceAll(number, "{}", ""))
	})
}

var (
	exponent   = regexp.MustCompile(`e(-?\d+)`)
	loneOne    = regexp.MustCompile(`(^| )1e(-?\d+)`)
	scientific = regexp.MustCompile(`\b\d[\d.]*e(-\{\})?\d+\b`) // as Text leaves it
)

// Numbers sets a cell of the program's own numbers as mathematics.
func Numbers(cell string) string {
	if cell == format.None {
		return "--"
	}
	cell = strings.NewReplacer("±", `\pm `, "≤", `\le `, "≥", `\ge `, "%", `\%`).Replace(cell)
	cell = loneOne.ReplaceAllString(cell, `${1}10^{$2}`)
	return "$" + exponent.ReplaceAllString(cell, `{\cdot}10^{$1}`) + "$"
}

// symbols are the characters that LaTeX would obey, join or misprint, and those that it knows by name.
var symbols = func() map[rune]string {
	symbols := map[rune]string{
		'\\': `\textbackslash{}`, '~': `\textasciitilde{}`, '^': `\textasciicircum{}`, '<': `\textless{}`,
		'>': `\textgreater{}`, '|': `\textbar{}`, '"': `\texttt{"}`, '`': `\textasciigrave{}`, '-': `-{}`,
		'–': `--`, '—': `---`, '[': `{[}`, ']': `{]}`, '†': `$\dagger$`, '±': `$\pm$`, '≤': `$\le$`, '≥': `$\ge$`,
		'×': `$\times$`, '·': `$\cdot$`, '²': `$^2$`, '₁': `$_1$`, '₂': `$_2$`, 'ß': `\ss{}`, 'ø': `\o{}`,
		'Ø': `\O{}`, 'æ': `\ae{}`, 'Æ': `\AE{}`, 'ł': `\l{}`, 'Ł': `\L{}`, '’': `'`, '“': "``", '”': `''`,
	}
	for _, r := range `#$%&_{}` {
		symbols[r] = `\` + string(r)
	}
	names := strings.Fields(`alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho
		sigma tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega`)
	for i, r := range []rune("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ") {
		symbols[r] = `$\` + names[i] + `$`
	}
	return symbols
}()

// accents are the combining marks that LaTeX's default fonts have.
var accents = map[rune]string{
	'\u0300': "`", '\u0301': "'", '\u0302': "^", '\u0303': "~", '\u0304': "=", '\u0306': "u",
	'\u0307': ".", '\u0308': `"`, '\u030A': "r", '\u030B': "H", '\u030C': "v", '\u0327': "c",
}

// Text sets any text as it reads. A character that pdfLaTeX would stop at is shown by its
// code there, and as itself by the engines that know Unicode.
func Text(text string) string {
	var out strings.Builder
	for _, r := range norm.NFC.String(text) {
		parts := []rune(norm.NFD.String(string(r)))
		switch {
		case symbols[r] != "":
			out.WriteString(symbols[r])
		case r < unicode.MaxASCII:
			out.WriteRune(r)
		case len(parts) == 2 && parts[0] < unicode.MaxASCII && unicode.IsLetter(parts[0]) && accents[parts[1]] != "":
			fmt.Fprintf(&out, `\%s{%c}`, accents[parts[1]], parts[0])
		default:
			fmt.Fprintf(&out, `\ifdefined\Umathchar{%c}\else{[%U]}\fi{}`, r, r)
		}
	}
	return out.String()
}
