package github

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"

	"gutcheck/features/report"
)

// Past these sizes, in bytes, GitHub drops a job summary and refuses a comment.
const (
	summaryLimit = 1_000_000
	commentLimit = 65_000
)

// Publish prints the annotations to log, writes the job summary and, if asked, keeps the pull request's comment.
// A comment that cannot be posted is only a warning, since the token of a fork's pull request is read-only.
func (j Job) Publish(ctx context.Context, log io.Writer, doc report.Document, comment bool) error {
	if err := errors.Join(report.Write(log, "github", doc, report.Style{}), j.writeSummary(doc)); err != nil {
		return err
	}
	if !comment || j.event.PullRequest.Number == 0 {
		return nil
	}
	mark := marker(doc.Dir)
	if err := j.keepComment(ctx, mark, mark+report.Markdown(doc, commentLimit-len(mark))); err != nil {
		_, err = io.WriteString(log, report.Annotation(report.Warning, fmt.Sprintf(
			"The comment was not posted (%v). It needs the permission pull-requests: write, which a fork never has. "+
				"The report is in the job summary.", err)))
		return err
	}
	return nil
}

// marker tells gutcheck's comment from others, and from that for another folder of the same repository.
func marker(dir string) string {
	if dir == "" || dir == "." {
		return "<!-- gutcheck-report -->\n"
	}
	return fmt.Sprintf("<!-- gutcheck-report %.6x -->\n", sha256.Sum256([]byte(dir)))
}

func (j Job) writeSummary(doc report.Document) error {
	if j.summaryPath == "" {
		return nil
	}
	file, err := os.OpenFile(j.summaryPath, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return fmt.Errorf("write the job summary: %w", err)
	}
	_, err = file.WriteString(report.Markdown(doc, summaryLimit))
	return errors.Join(err, file.Close())
}
