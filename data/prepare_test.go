package data

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"sgdtui/internal/format"

	"gonum.org/v1/gonum/stat"

	"sgdtui/internal/sample"
)

// generated writes a header and then one line for each i.
func generated(header string, rows int, line func(i int) string) string {
	lines := []string{header}
	for i := range rows {
		lines = append(lines, line(i))
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestSplitIsAStratifiedPartition(t *testing.T) {
	for seed := range 200 {
		rng := seeded(seed)
		n, classes, share := 2+rng.IntN(200), 1+rng.IntN(6), 0.9*rng.Float64()
		all := &Set{Features: 2}
		sizes, held := make([]float64, classes), make([]float64, classes)
		for i := range n {
			class := rng.IntN(1 + rng.IntN(classes))
			all.Dense, all.Targets = append(all.Dense, float64(i), -float64(i)), append(all.Targets, float64(class))
			sizes[class]++
		}
		p := choosePartition(all.Targets, classes, share, uint64(seed))
		equal(t, "each row once", slices.Sorted(slices.Values(slices.Concat(p.train, p.val))), sample.Sequence(n))
		for _, row := range p.val {
			held[int(all.Targets[row])]++
		}
		for class, size := range sizes {
			near(t, "held out of a class", held[class], share*size, 1)
			equal(t, "a class keeps a row", size == 0 || held[class] < size, true)
		}
		wantTrain, wantVal := all.Subset(p.train), all.Subset(p.val)
		train, val, _ := p.divide(all)
		equal(t, "training rows", train, wantTrain)
		equal(t, "validation rows", matrix(val), matrix(wantVal))
	}
}

func TestNothingIsFittedOnValidationRows(t *testing.T) {
	train := "x,soil,y\n1,clay,10.5\n3,clay,20\n?,,30\n8,sand,39.5\n"
	val := writeFile(t, t.TempDir(), "val.csv", "Y,extra,Soil,X\n1000,0,peat,500\n-1000,0,?,NA\n")
	s := mustLoad(t, piped(train, Options{ValSource: val}))
	equal(t, "training rows", matrix(s.Train), [][]float64{{1, 1, 0, 0}, {3, 1, 0, 0}, {3, 0, 0, 1}, {8, 0, 1, 0}})
	equal(t, "validation rows", matrix(s.Val), [][]float64{{500, 0, 0, 0}, {3, 0, 0, 1}})
	for _, scale := range []Scaling{Standard, MaxAbs} {
		with := mustLoad(t, piped(train, Options{ValSource: val, Scale: scale}))
		equal(t, "training set", with.Train, mustLoad(t, piped(train, Options{Scale: scale})).Train)
		equal(t, "one map for both sets", with.Val.Row(1), with.Train.Row(2))
		near(t, "validation target", with.Val.Targets[0], (1000-25)/math.Sqrt((14.5*14.5+25)/2), 1e-12)
	}
}

func TestValidationTables(t *testing.T) {
	train := generated("size,y", 12, func(i int) string { return []string{"1,a", "2,b", "3+,a"}[i%3] })
	with := func(val string) Options {
		return piped(train, Options{ValSource: writeFile(t, t.TempDir(), "val.csv", val)})
	}
	equal(t, "numbers read as the data file's levels", matrix(mustLoad(t, with("size,y\n2,a\n1,B\n")).Val), [][]float64{{0, 1, 0}, {1, 0, 0}})
	rare := mustLoad(t, with("size,y\n"+strings.Repeat("1,a\n", 10)+"2,c\n"))
	equal(t, "rows of known classes", rare.Val.Rows(), 10)
	wantLine(t, rare.Report.Notices, "val.csv, line 12")
	refused(t, with("size,y\n1,a\n1,c\n"), "val.csv, line 3", `"c" is not among`)
	refused(t, with("width,y\n1,a\n2,b\n"), `lacks the column "size"`)
	refused(t, with("1,7,a\n2,5,b\n"), "has 3 columns")
	refused(t, with("size,y\n1,\n2,\n"), "no row has a label")
	refused(t, with("1 1:1\n0 1:2\n"), "in libsvm form")
}

func TestStandardScaling(t *testing.T) {
	rng := seeded(1)
	text := generated("small,huge,constant,rounded,y", 101, func(i int) string {
		return fmt.Sprintf("%v,%v,0.1,%v,%d", 5+1e-6*rng.Float64(), 1.7e308*(2*rng.Float64()-1), 0.3+float64(i%2)*5e-17, i%2)
	})
	s := mustLoad(t, piped(text, Options{Scale: ScaleAuto}))
	for j, wantVariance := range []float64{1, 1, 0, 0} {
		var x []float64
		for _, row := range matrix(s.Train) {
			x = append(x, row[j])
		}
		mean, variance := stat.PopMeanVariance(x, nil)
		near(t, "mean", mean, 0, 1e-7)
		near(t, "variance", variance, wantVariance, 1e-7)
	}
}

func TestTaskIsRecognised(t *testing.T) {
	for name, c := range map[string]struct {
		label func(i int) any
		want  Task
	}{
		"words":           {func(i int) any { return "ab"[i%2 : i%2+1] }, Classify},
		"grades":          {func(i int) any { return 3 + i%6 }, Classify},
		"hundred classes": {func(i int) any { return i % 100 }, Classify},
		"two fractions":   {func(i int) any { return 0.5 + float64(i%2) }, Classify},
		"fractions":       {func(i int) any { return float64(i%5) / 4 }, Regress},
		"whole amounts":   {func(i int) any { return 25 + i*i%311 }, Regress},
		"ages":            {func(i int) any { return int(math.Sqrt(float64(i))) }, Regress},
	} {
		text := generated("x,y", 1000, func(i int) string { return fmt.Sprintf("%d.5,%v", i%7, c.label(i)) })
		equal(t, name, mustLoad(t, piped(text, Options{})).Report.Task, c.want)
	}
}

func TestClassOrder(t *testing.T) {
	for labels, want := range map[string][]string{
		"10 2 +2 7.0 2 10":                {"2", "7.0", "10"},
		"b Z a b a Z":                     {"Z", "a", "b"},
		"+ - + -":                         {"+", "-"},
		"<=50K. >50K <=50K >50K <=50K":    {"<=50K", ">50K"},
		"caf\xe9 caf\xe8 caf\xe9 caf\xe8": {`caf\xe8`, `caf\xe9`},
	} {
		words := strings.Split(labels, " ")
		text := generated("x,y", len(words), func(i int) string { return "0.5," + words[i] })
		equal(t, labels, mustLoad(t, piped(text, Options{})).Train.Classes, want)
	}
}

func TestColumnRoles(t *testing.T) {
	for _, c := range []struct {
		name string
		cell func(i int) any
		role Role
		note string
	}{
		{"", func(i int) any { return i }, RoleDropped, "row numbers"},
		{"case", func(i int) any { return 1 + i*7%60 }, RoleDropped, "row numbers"},
		{"PassengerId", func(i int) any { return 9000 + 13*i }, RoleDropped, "identifiers"},
		{"ticket", func(i int) any { return fmt.Sprint([]string{"", "", "PC "}[i%3], 1000+i) }, RoleDropped, "identifiers or free text"},
		{"when", func(i int) any { return fmt.Sprintf("%d Mar 2024", 1+i%3) }, RoleDropped, "dates or times"},
		{"blank", func(int) any { return "NA" }, RoleDropped, "no values in the training rows"},
		{"acid", func(i int) any { return 100 + 13*i }, RoleNumber, ""},
		{"shop_id", func(i int) any { return i % 4 }, RoleNumber, ""},
		{"children", func(i int) any { return []string{"0", "1", "2", "3+"}[i%4] }, RoleCategory, "one-hot: 0, 1, 2, 3+"},
		{"garage", func(i int) any { return []string{"None", "Open", "Shut"}[i%3] }, RoleCategory, "one-hot: None, Open, Shut"},
	} {
		text := generated(c.name+",x,y", 60, func(i int) string { return fmt.Sprintf("%v,%d.5,%d", c.cell(i), i%7, i%2) })
		got := mustLoad(t, piped(text, Options{})).Report.Columns[0]
		equal(t, c.name, Column{Role: got.Role, Note: got.Note}, Column{Role: c.role, Note: c.note})
	}
	curve := generated("t,y", 30, func(i int) string { return fmt.Sprintf("%d,%d.5", i, i*i) })
	equal(t, "the only feature is kept", mustLoad(t, piped(curve, Options{})).Report.FeatureNames, []string{"t"})
	leak := generated("alive,y", 30, func(i int) string { return []string{"no,0", "yes,1"}[i%2] })
	wantLine(t, mustLoad(t, piped(leak, Options{})).Report.Decisions, "alive repeats the label")
}

func TestTargetAndDropNames(t *testing.T) {
	const text = "Body Mass,junk,2,y\n1,7,0,5.5\n0,x,1,6.5\n1,9,1,7.25\n"
	for name, want := range map[string]string{"Body Mass": "Body Mass", " body_mass": "Body Mass", "1": "Body Mass", "2": "2", "": "y"} {
		equal(t, name, mustLoad(t, piped(text, Options{Target: name, Drop: []string{"JUNK"}})).Report.Target, want)
	}
	equal(t, "the last column that is kept", mustLoad(t, piped(text, Options{Drop: []string{"junk", "y"}})).Report.Target, "2")
}

func TestManyLevelsAreStoredSparse(t *testing.T) {
	text := generated("town,x,y", 1200, func(i int) string { return fmt.Sprintf("t%03d,%d,%d", i%400, i%3, i%2) })
	s := mustLoad(t, piped(text, Options{})).Train
	index, value := s.Sparse.Row(401)
	equal(t, "indices", index, []int32{1, 400})
	equal(t, "values", value, []float64{1, 2})
}

func TestNamesArePlain(t *testing.T) {
	text := "\x1b[31mred\x1b[0m,=SUM(A1),-,\x1b]0;title\ay\n1,2,u,@cmd\n2,1,u,-1+1\n3,5,v,@cmd\n"
	s := mustLoad(t, piped(text, Options{Target: "y"}))
	equal(t, "features", s.Report.FeatureNames, []string{"red", "=SUM(A1)", "-=u", "-=v"})
	equal(t, "classes", s.Train.Classes, []string{"-1+1", "@cmd"})
	equal(t, "plain text", format.PlainText("a\x00\u202eb\tc\u009b\x1b[2Jé"), "ab cé")
}
