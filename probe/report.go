package probe

import "gutcheck/probe/result"

// The report and its parts. Package result describes them.
//
//revive:disable:exported
type (
	Report         = result.Report
	Place          = result.Place
	Shard          = result.Shard
	Finding        = result.Finding
	Settlement     = result.Settlement
	SettlementKind = result.SettlementKind
	Change         = result.Change
	Contrast       = result.Contrast
	Difference     = result.Difference
	Comparison     = result.Comparison
	Status         = result.Status
	Evidence       = result.Evidence
	Test           = result.Test
	WrongValue     = result.WrongValue
	Fate           = result.Fate
	TestRun        = result.TestRun
	HollowTest     = result.HollowTest
	Shape          = result.Shape
	FailingTest    = result.FailingTest
	LineMutant     = result.LineMutant
	SkippedMutant  = result.SkippedMutant
	MutantStatus   = result.MutantStatus
	Reason         = result.Reason
	Summary        = result.Summary
	Totals         = result.Totals
	Score          = result.Score
	BrokenError    = result.BrokenError
	ChangedTest    = result.ChangedTest
	TestStatus     = result.TestStatus
	TestSummary    = result.TestSummary
	PatchResult    = result.Patch
)

// Its version, statuses, reasons and shapes.
const (
	Schema                = result.Schema
	Ignored               = result.Ignored
	Proposed              = result.Proposed
	InBaseline            = result.InBaseline
	Proven                = result.Proven
	OneSided              = result.OneSided
	Hollow                = result.Hollow
	Untested              = result.Untested
	Unverifiable          = result.Unverifiable
	Caught                = result.Caught
	Survived              = result.Survived
	NoEvidence            = result.NoEvidence
	SelfComparison        = result.SelfComparison
	TypeOnly              = result.TypeOnly
	ExistenceOnly         = result.ExistenceOnly
	CannotFail            = result.CannotFail
	MutantKilled          = result.MutantKilled
	MutantSurvived        = result.MutantSurvived
	MutantUncovered       = result.MutantUncovered
	MutantInvalid         = result.MutantInvalid
	MutantInconclusive    = result.MutantInconclusive
	ReasonOneDirection    = result.ReasonOneDirection
	ReasonErrorPath       = result.ReasonErrorPath
	ReasonPresenceOnly    = result.ReasonPresenceOnly
	ReasonUnreached       = result.ReasonUnreached
	ReasonUnnoticed       = result.ReasonUnnoticed
	ReasonRelationUnbound = result.ReasonRelationUnbound
	ReasonCrashOnly       = result.ReasonCrashOnly
	ReasonTimeout         = result.ReasonTimeout
	ReasonFlaky           = result.ReasonFlaky
	ReasonFailing         = result.ReasonFailing
	ReasonNeedsAccess     = result.ReasonNeedsAccess
	ReasonNotProbed       = result.ReasonNotProbed
	ReasonNoRunner        = result.ReasonNoRunner
	ReasonNotBuilt        = result.ReasonNotBuilt
	ReasonNoGuard         = result.ReasonNoGuard
	ReasonNoEvidence      = result.ReasonNoEvidence
	NeverAsserts          = result.NeverAsserts
	ResultUnused          = result.ResultUnused
	SubjectNeverRuns      = result.SubjectNeverRuns
	ReasonSwitchedOff     = result.ReasonSwitchedOff
	ReasonNotRun          = result.ReasonNotRun
	ReasonMustNotFail     = result.ReasonMustNotFail
	ReasonNoFunction      = result.ReasonNoFunction
	TestFailing           = result.TestFailing
	TestSkipped           = result.TestSkipped
	TestPins              = result.TestPins
	TestHollow            = result.TestHollow
	TestCatches           = result.TestCatches
	TestIdle              = result.TestIdle
	TestUnverifiable      = result.TestUnverifiable
)
