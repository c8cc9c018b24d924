package source

import (
	"fmt"
	"strings"
)

// ChunkBytes is the size of the pieces that cores parse. It is fixed, so that neither results nor
// errors depend on the number of cores.
const ChunkBytes = 256 << 10

// WithLineFeeds makes sure that every line ends in LF. A CR before it is then a mere blank.
func WithLineFeeds(text string) string {
	if !strings.Contains(text, "\r") || strings.Count(text, "\r") == strings.Count(text, "\r\n") {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Chunk is a run of whole records.
type Chunk struct {
	Text             string
	FirstLine, Lines int
}

// CutChunks cuts text at line ends. A record may span lines, so recordEnd is given the rest of the
// text and a line end in it, and returns the first end of a record from there on.
func CutChunks(text string, firstLine int, recordEnd func(rest string, lineEnd int) int) []Chunk {
	var chunks []Chunk
	for text != "" {
		end := recordEnd(text, endOfLine(text, min(ChunkBytes, len(text))))
		lines := 1 + strings.Count(text[:end-1], "\n")
		chunks = append(chunks, Chunk{Text: text[:end], FirstLine: firstLine, Lines: lines})
		text, firstLine = text[end:], firstLine+lines
	}
	return chunks
}

// endOfLine is the position after the first line feed at or after from, or else the text's end.
func endOfLine(text string, from int) int {
	if at := strings.IndexByte(text[from:], '\n'); at >= 0 {
		return from + at + 1
	}
	return len(text)
}

// Origin says where in a file each of its rows came from.
type Origin struct {
	Name  string
	Unit  string  // "line", or "row" in a spreadsheet
	Lines []int32 // nil where row i is simply number i+1
}

// At names a line for a message.
func (o Origin) At(line int) string { return fmt.Sprintf("%s, %s %d", o.Name, o.Unit, line) }

// Locate names the place that a row came from.
func (o Origin) Locate(row int) string {
	if o.Lines == nil {
		return o.At(row + 1)
	}
	return o.At(int(o.Lines[row]))
}
