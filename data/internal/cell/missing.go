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
	return IsCommonError(cell) || IsRareError(cell)
}

// IsCommonError knows the seven errors that all spreadsheets share.
func IsCommonError(cell string) bool {
	if !strings.HasPrefix(cell, "#") {
		return false
	}
	switch strings.ToUpper(cell) {
	case "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!":
		return true
	}
	return false
}

var spreadsheetError = regexp.MustCompile(`^(#[¡¿]?\p{Lu}[\p{Lu}/0_ ]*[!?]|#GETTING_DATA|#NV|#N/[BD]|Err:5\d\d)$`)

// IsRareError knows the other errors by their form: #SPILL!, a translation such as #WERT!, or Err:502.
func IsRareError(cell string) bool {
	return (strings.HasPrefix(cell, "#") || strings.HasPrefix(cell, "Err:")) && !IsCommonError(cell) && spreadsheetError.MatchString(cell)
}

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
	return cell
}
