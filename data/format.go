package data

import (
	"errors"
	"io/fs"
	"regexp"
	"strings"

	"sgdtui/data/internal/idx"
	"sgdtui/data/internal/libsvm"
	"sgdtui/data/internal/source"
)

// The formats, as a Report names them.
const (
	formatTable  = "table"
	formatXLSX   = "xlsx"
	formatLIBSVM = "libsvm"
	formatIDX    = "idx"
)

// input is a file whose format is known.
type input struct {
	*source.File
	format  string
	indexed *libsvm.Rows // of LIBSVM text
}

func (in input) kind() Kind {
	if in.format == formatXLSX {
		return KindTable
	}
	return Kind(in.format)
}

// open reads the file that an option names, and tells its format.
func (j *job) open(path string, option Option) (input, error) {
	file, err := j.Read(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return input{}, option.errorf("%s: there is no file %q", j.options.name(option), path)
	case errors.Is(err, source.ErrFolder), errors.Is(err, source.ErrNoStdin):
		return input{}, option.errorf("%v", err)
	case err != nil:
		return input{}, err
	}
	in := input{File: file}
	in.format, err = formatOf(file)
	if in.format == formatTable || in.format == formatLIBSVM {
		in.Content = source.WithLineFeeds(in.Content)
	}
	if in.format == formatLIBSVM {
		in.indexed, err = libsvm.Read(j.Job, file)
	}
	return in, err
}

const saveAsText = "save the data as CSV, xlsx or LIBSVM text"

// foreignFormats are files that people bring and that are not read, by how they start.
var foreignFormats = []struct {
	is           func(head string) bool
	name, remedy string
}{
	{prefix("\x93NUMPY"), "a NumPy array",
		`convert it in Python: numpy.savetxt("data.csv", numpy.load(FILE), delimiter=",")`},
	{pattern(`PK\x03\x04(?s:.{0,100})\.npy`), "a NumPy archive",
		`convert its arrays, here X and y, in Python: z = numpy.load(FILE); ` +
			`numpy.savetxt("data.csv", numpy.c_[z["X"], z["y"]], delimiter=",")`},
	{prefix("PAR1\x15"), "a Parquet file",
		`convert it in Python: pandas.read_parquet(FILE).to_csv("data.csv", index=False)`},
	{prefix("ARROW1\x00"), "an Arrow or Feather file",
		`convert it in Python: pandas.read_feather(FILE).to_csv("data.csv", index=False)`},
	{pattern(`MATLAB \d\.\d MAT-file`), "a MATLAB file", `convert its matrices, here X and y, in MATLAB: ` +
		`load FILE; dlmwrite("data.csv", full([X y]), "precision", 17)`},
	{pattern(`(?i)(\s*%[^\r\n]*[\r\n])*\s*@relation\s`), "an ARFF file",
		`convert it in Python: pandas.DataFrame(scipy.io.arff.loadarff(FILE)[0]).to_csv("data.csv", index=False), ` +
			`or delete its lines up to @data`},
	{prefix("\x89HDF\r\n"), "an HDF5 file", saveAsText},
	{prefix("\xd0\xcf\x11\xe0"), "an old or password-protected Excel file", saveAsText},
	{prefix("\x28\xb5\x2f\xfd"), "a zstd archive", "unpack it with unzstd"},
	{prefix("%PDF-"), "a PDF file", saveAsText},
	{prefix("version https://git-lfs"), "a Git LFS pointer, not the data", "fetch the data with git lfs pull"},
	{pattern(`(?i)\s*(\{\s*"|\[\s*[\[{]|<(!doctype|html|\?xml))`), "JSON, HTML or XML", saveAsText},
}

func prefix(start string) func(string) bool {
	return func(head string) bool { return strings.HasPrefix(head, start) }
}

func pattern(start string) func(string) bool {
	return regexp.MustCompile(`^(?:` + start + `)`).MatchString
}

// formatOf tells the format from the content alone.
func formatOf(in *source.File) (string, error) {
	const headBytes = 64 << 10
	head := in.Content[:min(len(in.Content), headBytes)]
	for _, foreign := range foreignFormats {
		if foreign.is(head) {
			return "", in.Errorf("this is %s; %s", foreign.name, foreign.remedy)
		}
	}
	switch {
	case strings.TrimSpace(in.Content) == "":
		return "", in.Errorf("the file is empty")
	case strings.HasPrefix(head, "PK\x03\x04"):
		return formatXLSX, nil
	case idx.Is(head):
		return formatIDX, nil
	case isBinary(head):
		return "", in.Errorf("this is not text, xlsx or IDX; %s", saveAsText)
	case libsvm.Is(source.WithLineFeeds(head)):
		return formatLIBSVM, nil
	}
	return formatTable, nil
}

// isBinary tolerates the odd control character, which exports do leave in text.
func isBinary(head string) bool {
	controls := 0
	for _, c := range []byte(head) {
		if c < ' ' && (c < '\t' || c > '\r') && c != '\x1b' {
			controls++
		}
	}
	return controls > 4 && controls > len(head)/16
}
