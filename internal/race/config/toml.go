package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sgdtui/internal/format"
)

// maxFileBytes is room for a million edits.
const maxFileBytes = 64 << 20

// LineError is a fault at one line of a TOML file.
type LineError struct {
	Line  int
	Cause string
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Cause) }

// goField is the library's message for a value of the wrong type, which names a Go field.
var goField = regexp.MustCompile(`^cannot decode TOML (.+) into struct field \S+ of type \*?([a-z]+)\d*$`)

// ReadText reads a file that an editor may have saved with a byte order mark, or as UTF-16.
func ReadText(r io.Reader, mostBytes int64) ([]byte, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, mostBytes+1))
	if int64(len(text)) > mostBytes {
		return nil, fmt.Errorf("it is over the limit of %d MB", mostBytes>>20)
	}
	return text, err
}

// DecodeTOML reads TOML over the values already in v. It refuses keys that v does not have, and
// its errors name the line.
func DecodeTOML(r io.Reader, v any) error {
	text, err := ReadText(r, maxFileBytes)
	if err != nil {
		return err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return errors.New("it is empty")
	}
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(v)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		key := strings.Join(unknown.Errors[0].Key(), ".")
		return &LineError{line, fmt.Sprintf("unknown key %q; docs/formats.md lists the keys", key)}
	}
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		cause := strings.TrimPrefix(fault.Error(), "toml: ")
		cause = goField.ReplaceAllString(cause, "this key takes a value of type $2, not $1")
		return &LineError{line, format.PlainText(cause)}
	}
	return err
}
