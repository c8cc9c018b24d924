package theory

import (
	"regexp"
	"strings"
)

// Symbol is a letter in a formula, and what it stands for.
type Symbol struct{ Name, Meaning string }

var meanings = map[string]string{
	"E":    "the mean over seeds",
	"gap":  "the objective P less its least value P*",
	"gap₀": "the gap at the start or last edit",
	"w":    "the weights",
	"w₀":   "the weights at the start or last edit",
	"w*":   "the best weights",
	"F":    "the objective without its penalty",
	"∇F":   "the full gradient",
	"P*":   "the least objective",
	"k":    "iterations since the start or last edit",
	"n":    "training rows",
	"α":    "the step",
	"α₁":   "the first step",
	"β":    "step·tau, so that the step is β/(γ + k)",
	"γ":    "tau, plus the schedule's earlier iterations",
	"p":    "the power by which the step falls",
	"c":    "the least curvature",
	"L":    "the greatest curvature",
	"Lₘ":   "one sample's greatest curvature",
	"κ":    "the condition number",
	"M":    "the gradient noise: a bound on one sample's variance",
	"M_b":  "a batch's gradient noise",
	"b":    "the batch size",
	"m":    "iterations in a cycle",
	"cₘ":   "one sample's least curvature",
	"M_V":  "how the noise grows with the squared gradient",
	"M_G":  "1 + how the noise grows with the squared gradient",
	"A":    "the noise floor",
	"ν":    "the bound's scale, set by the noise or by the start",
	"ω":    "the bound at the start",
	"ζ":    "1/growth, the factor by which the variance falls",
	"ρ":    "the factor by which a cycle shrinks the gap",
	"s":    "cycles done",
}

// symbols defines those of the theorem's symbols that the claim shows, or that their definitions use.
func (c *claim) symbols() (shown []Symbol) {
	text := ""
	if c.holds() {
		text = c.statement
	}
	text += " " + strings.Join(c.given, " ")
	for _, condition := range c.conditions {
		text += " " + condition.Text + " " + condition.Remedy
	}
	letters := formulaLetters(text)
	for _, name := range c.letters { // a symbol comes before those that define it
		if strings.Contains(letters, name) {
			shown = append(shown, Symbol{name, meanings[name]})
			letters += formulaLetters(meanings[name])
		}
	}
	return shown
}

// prose is the words of a sentence, as opposed to letters that are multiplied, such as cn.
var prose = regexp.MustCompile(`\b(?:[a-z][a-z-]{2,}|a|an|as|at|by|in|is|it|no|of|on|or|so|to|l2)\b|'s\b`)

// formulaLetters is the text without its words, but for "gap".
func formulaLetters(text string) string {
	return prose.ReplaceAllStringFunc(text, func(word string) string {
		if word == "gap" {
			return word
		}
		return ""
	})
}
