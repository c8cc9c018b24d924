package cell

import (
	"regexp"
	"strings"
	"unicode"
)

// IsMissing says whether a cell is one of the marks that programs write for no value.
func IsMissing(cell string) bool {
	if len(cell) <= len("<NA>") {
		switch strings.ToUpper(cell) {
		case "", "?", "NA", "N/A", "N.A.", "<NA>", "NAN", "-NAN", "NULL", `\N`:
			return true
		}
	}
	return (cell[0] == '#' || cell[0] == 'E') && spreadsheetError.MatchString(cell)
}

// spreadsheetError knows errors by their form: #DIV/0!, a translation such as #WERT!, or Err:502.
var spreadsheetError = regexp.MustCompile(`^(#[¡¿]?\p{Lu}[\p{Lu}/0_ ]*[!?]|#GETTING_DATA|#NV|#N/[BD]|Err:5\d\d|` +
	`(?i:#N/A|#(DIV/0|VALUE|REF|NUM|NULL)!|#NAME\?))$`)

// IsMissingNumber also takes the marks that among words could be a value, such as the class "-".
func IsMissingNumber(cell string) bool {
	switch strings.ToUpper(cell) {
	case "-", "--", "–", "—", ".", "..", "NONE", "NIL", "MISSING":
		return true
	}
	return IsMissing(cell)
}

// Word gives what a tidy cell stands for among words: "" for a mark that can only mean no value,
// and otherwise the cell. NA may be a region, Na an element and null an allele.
func Word(cell string) string {
	if IsMissing(cell) && strings.ContainsFunc(cell, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return ""
	}
	const fullFloat = len("1.1000000000000001") // as workbooks and NumPy write 1.1
	if x, ok := ParseNumber(cell, '.'); ok && len(cell) >= fullFloat && strings.Contains(cell, ".") {
		return FormatNumber(x)
	}
	return cell
}
