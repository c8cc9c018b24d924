package tui

import (
	"strings"
	"testing"

	"sgdtui/internal/race/metrics"
	"sgdtui/solvers"
	"sgdtui/tui/view"
	"sgdtui/tui/view/dialog"
)

func TestSearchPrefersNames(t *testing.T) {
	choices := []dialog.Choice{
		{Group: "stochastic gradient", Name: "asgd", Summary: "averages SGD's iterates"},
		{Group: "stochastic gradient", Name: "sgd-ds", Summary: "diminishing steps"},
		{Group: "variance reduction", Name: "saga", Summary: "a table of gradients"},
		{Group: "variance reduction", Name: "sag", Summary: "a biased table"},
	}
	for typed, want := range map[string]string{
		"sag": "saga [sag]", "SGD": "asgd [sgd-ds]", "ds": "[sgd-ds]",
		"variance": "[saga] sag", "table biased": "[sag]", "x.star": "", "ad": "",
	} {
		found, best := search(choices, typed)
		var names []string
		for i, choice := range found {
			names = append(names, choice.Name)
			if i == best {
				names[i] = "[" + choice.Name + "]"
			}
		}
		equal(t, "the search for "+typed, strings.Join(names, " "), want)
	}
}

func TestMethodsAreFoundByNameAndFamily(t *testing.T) {
	d := paused(t, "demo", "sgd:batch=20,sampling=shuffle,label=mine")
	d.keys("/")
	d.render()
	equal(t, "methods listed", len(d.Form.List), len(d.usableMethods()))
	d.keys("rms enter")
	equal(t, "method", d.Lane().Settings.Method().Name, "rmsprop")
	kept := d.Lane().Settings
	equal(t, "what is kept", kept.Text("batch")+kept.Text("sampling")+kept.Label(), "20shuffle")
	d.keys("/ reduction down")
	d.render()
	second := d.Form.List[1].Name
	d.keys("enter")
	equal(t, "method", d.Lane().Settings.Method().Name, second)
	d.keys("M")
	d.shows("variance reduction: [", "/ searches")
	d.keys("/ nonesuch enter")
	d.shows("nonesuch")
	equal(t, "the form stays open", d.form != nil, true)
}

// fill moves to a field of the open form and types in it.
func (d *driver) fill(label, text string) {
	for d.form.field(label) != &d.form.Fields[d.form.Focus] {
		d.keys("tab")
	}
	d.keys(text)
}

func TestEditorTakesALabelAndASampling(t *testing.T) {
	d := paused(t, "demo", "sgd")
	d.keys("enter")
	d.fill("label", "mine, space too")
	d.fill("sampling", "cyclic enter")
	equal(t, "label", d.Lane().Settings.Label(), "mine, too")
	equal(t, "sampling", d.Lane().Settings.Sampling(solvers.Uniform), "cyclic")
}

const orchard = "../data/testdata/orchard.csv"

func TestANamedPenaltyBringsNoDefaultL2(t *testing.T) {
	d := paused(t, orchard, "sgd")
	l2 := func() float64 { return *d.Frame.Spec.L2 }
	equal(t, "the default l2", l2(), 1.0/8)
	d.keys("p")
	equal(t, "l2 after p", l2(), 0)
	d.keys("o")
	d.fill("penalty", "none enter")
	equal(t, "l2 without the penalty", l2(), 1.0/8)
	d.keys("o")
	d.fill("penalty", "l1=0.1 enter")
	equal(t, "l2 with a typed penalty", l2(), 0)
	d.keys("o")
	d.fill("l2", "0.5 enter p")
	equal(t, "a typed l2 after p", l2(), 0.5)
}

func TestSetupKeepsAndChangesTheBias(t *testing.T) {
	d := paused(t, orchard, "sgd")
	lab := d.Frame.Lab
	d.keys("... o")
	d.fill("seed", "7 enter")
	equal(t, "the same problem", d.Frame.Lab, lab)
	for _, word := range []string{"penalized", "none", "free"} {
		d.keys("o")
		d.fill("bias", word+" enter")
		shape := d.Frame.Lab.Train.Shape()
		equal(t, "the bias is penalized", shape.PenalizeBias, word == "penalized")
		equal(t, "there is no bias", shape.Dim < lab.Train.Shape().Dim, word == "none")
	}
}

func TestAFileIsGreetedWithWhatIsLearnt(t *testing.T) {
	d := paused(t, orchard)
	d.shows("target fruit", "classify", "8 training", "logistic loss + l2=0.125, bias free")
	d.keys("A")
	equal(t, "the flag that changes the target", strings.Contains(strings.Join(d.About, "\n"), "--target"), true)
	d.keys("esc")
	equal(t, "the open box", d.Box, view.NoBox)
}

func TestAConvergedLaneStopsAndSaysSo(t *testing.T) {
	d := paused(t, "logistic", "lbfgs", "gd:step=1e-3")
	for !d.Lane().Done && d.Frame.Lanes[1].Iteration() < 500 {
		d.keys(".")
	}
	d.shows("Lane 1 has converged")
	rested := d.Lane().Iteration()
	d.keys("2 ...")
	equal(t, "its iteration", d.Frame.Lanes[0].Iteration(), rested)
	equal(t, "the other lane is done", d.Lane().Done, false)
}

func TestALaneThatGrowsByDecadesHasDivergedAndIsRescued(t *testing.T) {
	d := paused(t, "least-squares", "gd:step=2.1")
	d.tick(400)
	equal(t, "its objective is finite", d.Lane().Position[metrics.Objective] < 1e300, true)
	d.shows("Lane 1 diverged", "b rewinds")
	d.keys("b")
	d.tick(400)
	equal(t, "diverged seeds", d.Lane().Diverged, 0)
	equal(t, "the gap is small", d.Lane().Median.Now[metrics.Gap] < 0.01, true)
}

func TestSetupOverrulesAColumnsType(t *testing.T) {
	d := paused(t, orchard, "sgd")
	d.keys("o")
	d.shows("guessed: soil", "guessed: weight_g,sugar")
	d.fill("categorical", "sugar enter")
	d.keys("o")
	d.fill("numeric", "id enter")
	columns := d.Frame.Lab.Report.Columns
	equal(t, "reasons", columns[0].Reason+"; "+columns[3].Reason, "as --numeric asks; as --categorical asks")
}
