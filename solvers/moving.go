package solvers

// These names are moving to engine and objective.

import (
	"sgdtui/solvers/engine"
	"sgdtui/solvers/objective"
)

// Moving.
type (
	Gradients    = objective.Gradients
	Vector       = objective.Vector
	Score        = objective.Score
	Part         = objective.Part
	Table        = objective.Table
	Columns      = objective.Columns
	Columnar     = objective.Columnar
	SmoothConvex = objective.SmoothConvex
	Shrinkable   = objective.Shrinkable
	Curved       = objective.Curved
	Curvature    = objective.Curvature
	Linear       = objective.Linear
	PenaltyKind  = objective.PenaltyKind
)

// Moving.
var (
	PenaltyKinds = objective.PenaltyKinds
)

// Moving.
type (
	Sampling      = engine.Sampling
	Schedule      = engine.Schedule
	ScheduleKind  = engine.ScheduleKind
	Family        = engine.Family
	Scheme        = engine.Scheme
	GradientTable = engine.GradientTable
	Estimate      = engine.Estimate
)

// Moving.
const (
	Auto            = engine.Auto
	Theory          = engine.Theory
	Fixed           = engine.Fixed
	Inverse         = engine.Inverse
	Power           = engine.Power
	Halving         = engine.Halving
	Cosine          = engine.Cosine
	DefaultBatch    = engine.DefaultBatch
	PlainStep       = engine.PlainStep
	AveragedStep    = engine.AveragedStep
	GrowingBatch    = engine.GrowingBatch
	AnchorCorrected = engine.AnchorCorrected
	TableCorrected  = engine.TableCorrected
)

// Moving.
var (
	FormatNumber      = engine.FormatNumber
	SpreadRows        = engine.SpreadRows
	Footprint         = engine.Footprint
	CheckMemory       = engine.CheckMemory
	Resolve           = engine.Resolve
	ScheduleNames     = engine.ScheduleNames
	Restarts          = engine.Restarts
	Reschedules       = engine.Reschedules
	IterationCost     = engine.IterationCost
	EvalsPerIteration = engine.EvalsPerIteration
	Endless           = engine.Endless
	Families          = engine.Families
)

// Plain wraps ordinary parameters.
func Plain(w []float64) Vector { return objective.Plain(w) }
