package formula

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func scope() *Scope {
	xs := []float64{1, 2, 4, 8}
	curves := map[string]Curve{
		"inverse": {xs, []float64{8, 4, 2, 1}}, "halving": {xs, []float64{256, 128, 32, 2}},
		"rough": {xs, []float64{3, 1, 2, 5}}, "square": {xs, []float64{1, 4, 16, 64}},
	}
	return &Scope{Named: map[string]string{"late": "inverse[1][2:]"}, Read: func(name string, _ int) (Curve, error) {
		return curves[name], nil
	}}
}

func TestValues(t *testing.T) {
	for text, want := range map[string]float64{
		"1 + 2 * -(3 - 1) / 8": 0.5, "inverse[1]": 1, "first(late)": 4, "mean(inverse[1][2:4])": 3, "rough[1][:3]": 1,
		"min(rough[1])": 1, "min(rough[1], 9)": 5, "max(late)": 4, "growth(late)": 0.25, "pow(2, 3)": 8,
		"slope(inverse[1])": -1, "factor(halving[1])": 0.5, "straightness(halving[1])": 1, "rises(rough[1])": 2.0 / 3,
		"at(inverse[1], 3)": 4, "reach(inverse[1], 2)": 4,
		"lead(rough[1], inverse[1])": 4, "slope(against(inverse[1], square[1]))": -0.5,
	} {
		if got, err := scope().Number(text); err != nil || !(math.Abs(got-want) < 1e-12) {
			t.Errorf("%s is %v, want %v: %v", text, got, want, err)
		}
	}
}

func TestNothingHoldsOfACurveWithNoPoints(t *testing.T) {
	for name, f := range functions {
		call := name + "(" + strings.Repeat("inverse[1][9:3],", f.least) + ")"
		if fault, err := scope().Fault(call + " < 1e300"); fault == "" || err != nil {
			t.Errorf("%s holds: %v", call, err)
		}
	}
}

func TestEveryLinkOfAChainMustHold(t *testing.T) {
	for condition, want := range map[string]bool{
		"0 < late <= 1": true, "1 < late < 2": false, "0 < late < 1": false, "2 > late == 1 >= 1": true,
	} {
		wanted := "It needs " + condition + ", but here late is 1. Try again."
		if want {
			wanted = ""
		}
		if fault, err := scope().Fault(condition + " # Try again."); fault != wanted || err != nil {
			t.Errorf("%s gives %q, %v", condition, fault, err)
		}
	}
}

func TestFill(t *testing.T) {
	text, lacking, err := scope().Fill("{{{late}}} {1234} " +
		"{1234.5} {1234:1} {-2/3} {0.5:%} {3e-7} {mean(inverse[1][2:4])}")
	if text != "{1} 1,234 1,200 1,000 −0.67 50% 3e-7 3" || lacking != "" || err != nil {
		t.Errorf("got %q, %q, %v", text, lacking, err)
	}
	if _, lacking, _ := scope().Fill("{1} {reach(late, 0)}"); lacking != "reach(late, 0)" {
		t.Errorf("%q is lacking", lacking)
	}
}

func TestOnlyArithmeticIsAccepted(t *testing.T) {
	for _, text := range []string{
		"", "1 +", `"a" * 9`, "1 << 99", "func() {}", "exit(1)", "at(1)",
		"late.x", "late[x]", "1 < 2", strings.Repeat("(", 1000),
	} {
		if _, err := scope().Number(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func TestANameIsWorkedOutOnce(t *testing.T) {
	s := &Scope{Named: map[string]string{"a0": "1"}}
	for i := range 99 {
		s.Named[fmt.Sprint("a", i+1)] = fmt.Sprintf("a%d + a%d", i, i)
	}
	if got, err := s.Number("a99"); got != 0x1p99 {
		t.Error(got, err)
	}
}
