package report

import (
	"cmp"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"

	"gutcheck/internal/buildinfo"
)

const (
	sarifSchema = "https://json.schemastore.org/sarif-2.1.0.json"
	// mostSARIFResults is where GitHub refuses the upload.
	mostSARIFResults = 25_000
)

// In a SARIF message, "[text](target)" is a link.
var sarifEscapes = strings.NewReplacer("](", `\](`)

func writeSARIF(w io.Writer, doc Document, _ Style) error {
	var ids []string
	rules, results := []object{}, []object{}
	for i, fingerprint := range doc.fingerprints()[:min(len(doc.Findings), mostSARIFResults)] {
		f := doc.Findings[i]
		if !slices.Contains(ids, f.Rule.ID) {
			ids, rules = append(ids, f.Rule.ID), append(rules, sarifRule(f.Rule))
		}
		results = append(results, object{
			"ruleId": f.Rule.ID, "ruleIndex": slices.Index(ids, f.Rule.ID), "level": f.level().String(),
			"message":             object{"text": sarifEscapes.Replace(f.prose(doc.Dir))},
			"locations":           []object{sarifLocation(doc, f)},
			"partialFingerprints": object{"gutcheck/v1": fingerprint},
		})
	}
	notifications := []object{{"level": "note", "message": object{"text": sarifEscapes.Replace(cmp.Or(doc.Summary, doc.Command))}}}
	for _, warning := range doc.Warnings {
		notifications = append(notifications, object{"level": "warning", "message": object{"text": sarifEscapes.Replace(warning)}})
	}
	return Encode(w, object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{{
		"tool":              object{"driver": object{"name": "gutcheck", "version": buildinfo.Version(), "rules": rules}},
		"automationDetails": object{"id": path.Join(strings.ReplaceAll(doc.Command, " ", "-"), doc.Dir) + "/"},
		"invocations":       []object{{"executionSuccessful": true, "toolExecutionNotifications": notifications}},
		"columnKind":        "unicodeCodePoints",
		"results":           results,
	}}})
}

func sarifRule(rule Rule) object {
	summary := cmp.Or(rule.Summary, rule.ID)
	return object{
		"id":                   rule.ID,
		"shortDescription":     object{"text": summary},
		"fullDescription":      object{"text": strings.TrimSpace(summary + " " + rule.Help)},
		"help":                 object{"text": cmp.Or(rule.Help, summary)},
		"defaultConfiguration": object{"level": rule.Level.String()},
	}
}

func sarifLocation(doc Document, f Finding) object {
	at := doc.span(f)
	region := object{"startLine": at.line, "startColumn": at.column, "endLine": at.endLine}
	if at.endColumn > 0 {
		region["endColumn"] = at.endColumn
	}
	uri := strings.ReplaceAll((&url.URL{Path: doc.fromRoot(f.File)}).EscapedPath(), ":", "%3A")
	return object{"physicalLocation": object{"artifactLocation": object{"uri": uri}, "region": region}}
}
