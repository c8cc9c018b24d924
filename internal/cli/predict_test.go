package cli

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// orchard is a table whose kind, yield and grade all follow from a number and a word.
func orchard(rows int) (lines []string) {
	random := rand.New(rand.NewPCG(3, 4))
	lines = []string{"height,soil,kind,yield,grade"}
	for range rows {
		height, soil := 100+10*random.NormFloat64(), random.IntN(3)
		score := (height-100)/10 + float64(soil-1) + 0.3*random.NormFloat64()
		kind, grade := map[bool]string{true: "pear", false: "=fig"}[score > 0], min(max(int(score+1.5), 0), 2)
		lines = append(lines, fmt.Sprintf("%.3f,%s,%s,%.3f,%s",
			height, []string{"clay", "loam", "sand"}[soil], kind, 500+40*score, "CBA"[grade:grade+1]))
	}
	return lines
}

func TestPredictionsRepeatTheWinnersValidationLoss(t *testing.T) {
	t.Chdir(t.TempDir())
	lines := orchard(160)
	write(t, "train.csv", strings.Join(lines[:121], "\n"))
	write(t, "val.csv", strings.Join(append(lines[:1:1], lines[121:]...), "\n"))
	truth := parseRows(t, read(t, "val.csv"))
	for target, flags := range map[string]string{
		"kind": "--drop yield,grade --no-bias", "grade": "--drop kind,yield --hidden 5,3 --activation tanh",
	} {
		least := math.Inf(1)
		for _, r := range lastRows(runRows(t, "--data train.csv --val-data val.csv --seeds 2 -m "+
			"sgd:step=1e-4 -m sgd:step=0.3 -m sgd:step=1e308 --model-out m.json --target "+target+" "+flags)) {
			if r["event"] == "" {
				least = min(least, r.number("val_loss"))
			}
		}
		loss := 0.0
		for i, r := range parseRows(t, succeed(t, "predict", "--model", "m.json", "--data", "val.csv")) {
			loss -= math.Log(r.number("probability_"+
				strings.Replace(truth[i][target], "=", "'=", 1))) / float64(len(truth))
			if !(r.number("probability_"+r["prediction"]) >= 1.0/3) || r["prediction"][0] == '=' {
				t.Errorf("row %d is %v", i, r)
			}
		}
		if !(math.Abs(loss/least-1) < 1e-10) {
			t.Errorf("%s: the predictions have a loss of %v, and the best run had %v", target, loss, least)
		}
	}
}

func TestNewRowsMayDifferInFormAndGetTheTargetsUnits(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "train.csv", strings.Join(orchard(200), "\n"))
	succeed(t, strings.Fields("run --data train.csv --target yield --drop kind,grade -m lbfgs --model-out m.json")...)
	status, stdout, said := call("soil,height\nsand,110\nclay,100\npeat,100\nloam,\n",
		"predict", "--model", "m.json", "--data", "-")
	got := strings.Fields(stdout)
	if status != 0 || len(got) != 5 || got[0] != "prediction" || !strings.Contains(said, "soil") {
		t.Fatalf("status %d: %s%s", status, stdout, said)
	}
	for i, want := range []float64{580, 460, 500, 500} {
		if x, _ := strconv.ParseFloat(got[1+i], 64); math.Abs(x-want) > 8 {
			t.Errorf("row %d gets %v, want about %v", i+1, x, want)
		}
	}

	model := read(t, "m.json")
	for words, text := range map[string]string{
		"not a model":   "height,soil\n",
		"unexpected":    model[:len(model)/2],
		"update sgdtui": strings.Replace(model, `"version":3`, `"version":7`, 1),
		"layer 1":       strings.Replace(model, `"weights":[[`, `"weights":[[1,`, 1),
	} {
		write(t, "bad.json", text)
		if status, _, said := call("", "predict", "--model", "bad.json", "--data", "train.csv"); status != 1 ||
			!strings.Contains(said, words) {
			t.Errorf("status %d, and no word of %q: %s", status, words, said)
		}
	}
	status, _, said = call("",
		strings.Fields("run --data least-squares -m gd:step=2.1 --iters 500 --model-out m.json")...)
	if status != 1 || !strings.Contains(said, "no model was saved") || read(t, "m.json") != model {
		t.Errorf("with no lane to save, the status is %d: %s", status, said)
	}
}

func TestScoresHaveBaselines(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "train.csv", "x,twice,y\n"+strings.Repeat("-1.5,-3,no\n-2.5,-5,no\n-0.5,-1,no\n2.5,5,yes\n", 10))
	_, _, said := call("", strings.Fields("run --data train.csv --drop twice -m lbfgs --model-out classes.json")...)
	if want := "the commonest class, no, is 75.0% of the validation rows"; !strings.Contains(said, want) {
		t.Errorf("run does not say %q: %s", want, said)
	}
	succeed(t,
		strings.Fields("run --data train.csv --drop y --task regress --l2 0 -m lbfgs --model-out amounts.json")...)
	for _, c := range [][3]string{
		{"classes", "y,x\nno,-2\nNO,-2\nno,3\nyes,3\nmaybe,3\n,3\n", "accuracy 60.0% on 5 labelled rows; " +
			"the commonest class is 60.0% of them, and 20.0% of"},
		{"classes", "x\n1\n2\n", ""},
		{"classes", "x,y\n1,?\n2,todo\n", ""},
		{"amounts", "x,twice\n1,5\n4,11\n9,\n", "root mean squared error 3 on 2 labelled rows; " +
			"their own mean would give 3"},
	} {
		status, _, said := call(c[1], "predict", "--model", c[0]+".json", "--data", "-")
		if status != 0 || !strings.HasPrefix(said, c[2]) || c[2] == "" && said != "" {
			t.Errorf("%q exits with %d and says %q, want %q", c[1], status, said, c[2])
		}
	}
}
