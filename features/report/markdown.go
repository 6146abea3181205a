package report

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"gutcheck/internal/text"
	"gutcheck/probe"
)

var (
	outcomeEmoji = map[outcome]string{failed: "❌", mixed: "⚠️", passed: "✅", neutral: "⚪"}
	levelEmoji   = map[Level]string{Error: "❌", Warning: "⚠️", Note: "ℹ️"}
	statusEmoji  = map[probe.Status]string{
		probe.Proven: "✅", probe.Hollow: "❌", probe.OneSided: "⚠️", probe.Untested: "⚠️", probe.Unverifiable: "❔",
	}
	testEmoji = map[probe.TestStatus]string{
		probe.TestPins: "✅", probe.TestCatches: "✅", probe.TestHollow: "❌", probe.TestFailing: "⚠️",
		probe.TestIdle: "⚪", probe.TestSkipped: "⚪", probe.TestUnverifiable: "❔",
	}
)

func writeMarkdown(w io.Writer, doc Document, _ Style) error {
	_, err := io.WriteString(w, Markdown(doc, 0))
	return err
}

// Markdown renders a document in at most limit bytes, if that is above 0, by leaving out the end.
func Markdown(doc Document, limit int) string {
	parts := []string{fmt.Sprintf("## %s %s\n\n**%s**\n", outcomeEmoji[doc.outcome()], doc.Command, escape(doc.Summary))}
	for _, warning := range doc.Warnings {
		parts = append(parts, "\n> Warning: "+escape(warning)+"\n")
	}
	for _, f := range doc.Findings {
		// The tables below have all that there is to say of these.
		if !slices.Contains([]Rule{NotProbed, IdleTest, SkippedTest, UnverifiableTest, NotProbedTest}, f.Rule) &&
			(f.Rule != Untested || len(f.evidence(doc.Dir)) > 0) && !f.settledAs(probe.InBaseline) {
			parts = append(parts, markdownFinding(doc, f))
		}
	}
	if doc.run != nil {
		parts = slices.Concat(parts, testTable(doc), verdictTable(doc))
	}
	return fit(parts, limit, func(int) string { return "\n_The report is cut short here. Run gutcheck to see the rest._\n" })
}

func markdownFinding(doc Document, f Finding) string {
	var out strings.Builder
	fmt.Fprintf(&out, "\n### %s %s: %s\n\n", levelEmoji[f.level()], f.label(), strings.TrimSpace(code(whereFrom(doc.Dir, f.Place))+" "+code(f.Subject)))
	fmt.Fprintf(&out, "%s\n", escape(f.Message))
	var evidence screen
	if evidence.facts(0, f.evidence(doc.Dir)); evidence.out.Len() > 0 {
		out.WriteString(fenced(evidence.out.String()))
	}
	if f.Advice != "" {
		fmt.Fprintf(&out, "\n**To do:** %s\n", escape(f.Advice))
	}
	if f.Code != "" {
		out.WriteString(fenced(text.Block(f.Code) + "\n"))
	}
	return out.String()
}

func testTable(doc Document) []string {
	var rows []string
	for _, test := range worstTestsFirst(doc.run.Tests) {
		verdict := string(test.Status)
		if test.Settled != nil {
			verdict += ", " + string(test.Settled.Kind)
		}
		rows = append(rows, fmt.Sprintf("| %s %s | %s | %s | %s |\n",
			testEmoji[test.Status], escape(verdict), code(test.Name), code(whereFrom(doc.Dir, test.Place)), escape(test.Evidence.Detail)))
	}
	if len(rows) > 0 {
		rows[0] = "\n### Changed tests\n\n| Verdict | Test | Where | Why |\n| --- | --- | --- | --- |\n" + rows[0]
	}
	return rows
}

func verdictTable(doc Document) []string {
	var rows []string
	for _, change := range worstChangesFirst(doc.run.Changes) {
		verdict, tests := string(change.Status), ""
		if change.Evidence.Reason != "" {
			verdict += " (" + string(change.Evidence.Reason) + ")"
		}
		emoji := statusEmoji[change.Status]
		if showsUnpinned(change) {
			verdict, emoji = verdict+", unpinned", levelEmoji[Warning]
		}
		if len(change.UnrunLines) > 0 {
			verdict += ", " + LineRanges(change.UnrunLines) + " unrun"
			if change.Status == probe.Proven {
				emoji = levelEmoji[Warning]
			}
		}
		if change.Settled != nil {
			verdict += ", " + string(change.Settled.Kind)
		}
		if blocks := change.Evidence.Blocks; len(blocks) > 0 {
			tests = strings.TrimSuffix(fmt.Sprintf("%s and %d more", code(blocks[0].Name), len(blocks)-1), " and 0 more")
		}
		rows = append(rows, fmt.Sprintf("| %s %s | %s | %s | %s |\n",
			emoji, escape(verdict), code(nameOf(change)), code(whereFrom(doc.Dir, change.Place)), tests))
	}
	if len(rows) > 0 {
		rows[0] = "\n### Functions\n\n| Verdict | Function | Where | Tests |\n| --- | --- | --- | --- |\n" + rows[0]
	}
	return rows
}

// The zero-width spaces keep a code host from turning text into a mention or a link to an issue.
var markdownEscapes = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, "&#92;", "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`,
	"~", `\~`, "$", `\$`, "://", `\://`, "www.", `www\.`, "@", "@&#8203;", "#", `\#&#8203;`,
)

var blockStart = regexp.MustCompile(`^(\d*)([-+=.):])`)

// escape makes text that is shown as it is, on one line.
func escape(raw string) string {
	return blockStart.ReplaceAllString(markdownEscapes.Replace(strings.TrimSpace(text.Flat(raw))), `$1\$2`)
}

// code is escape in a fixed-width font.
func code(raw string) string {
	switch flat := text.Flat(raw); {
	case flat == "":
		return ""
	case strings.ContainsAny(flat, "`|<>\\[") || strings.TrimSpace(flat) != flat:
		return "<code>" + escape(raw) + "</code>"
	default:
		return "`" + flat + "`"
	}
}

func fenced(lines string) string {
	fence := "```"
	for strings.Contains(lines, fence) {
		fence += "`"
	}
	return "\n" + fence + "\n" + lines + fence + "\n"
}
