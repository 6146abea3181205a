package gauntlet

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gutcheck/features/config"
	"gutcheck/internal/git"
	"gutcheck/internal/proc"
	"gutcheck/internal/store"
	"gutcheck/internal/text"
)

// Refusal is the error for a handoff that the stage must mend.
type Refusal struct{ reason string }

func (e Refusal) Error() string { return e.reason }

func refuse(format string, args ...any) error { return Refusal{fmt.Sprintf(format, args...)} }

// Handover is the answer to a valid handoff.
type Handover struct {
	// Checklist is set on the first call, which queues nothing.
	Checklist string
	Summary   string
	Commit    string
}

// inspection is one stage's work, as its gate sees it.
type inspection struct {
	run    *Run
	work   git.Repo
	report string
	// settings come from the user's checkout, so that a stage cannot loosen its own gate.
	settings config.Config
}

// Handoff checks a stage's work. The first valid call asks for an audit; a second, with nothing changed, queues it.
func (r *Run) Handoff(ctx context.Context, name, gate string, settings config.Config) (Handover, error) {
	s, err := r.claim(name)
	if err != nil {
		return Handover{}, err
	}
	if !r.isReady(s) {
		return Handover{}, fmt.Errorf("the %s has no work tree: make it with gutcheck gauntlet stage %s %s", name, r.Slug, name)
	}
	work, err := git.Open(ctx, r.worktree(s))
	if err != nil {
		return Handover{}, err
	}
	in := &inspection{run: r, work: work, settings: settings}
	submitted, audited, err := in.check(ctx, s, gate)
	if err != nil {
		if _, refused := errors.AsType[Refusal](err); refused {
			r.Audit = nil
			return Handover{}, errors.Join(err, r.save(), store.Write(r.trailFile(s, "refusal.txt"), []byte(err.Error()+"\n")))
		}
		return Handover{}, err
	}
	answer := Handover{Summary: submitted.Summary, Commit: submitted.Commit}
	if !audited {
		r.Audit = &submitted
		_, answer.Checklist = s.text(r.Slug)
		return answer, r.save()
	}
	if err := store.Write(r.trailFile(s, "report.md"), []byte(in.report)); err != nil {
		return Handover{}, err
	}
	r.Handoffs, r.Audit = append(r.Handoffs, submitted.handoff), nil
	if err := r.save(); err != nil {
		return Handover{}, err
	}
	return answer, r.moveBranch(ctx)
}

func (r *Run) trailFile(s stage, name string) string { return filepath.Join(r.dir, s.name, name) }

// check runs the gates, less any that this same work has already passed.
func (in *inspection) check(ctx context.Context, s stage, gate string) (submitted submission, audited bool, err error) {
	if submitted, err = in.checkForm(ctx, s); err != nil {
		return submitted, false, err
	}
	last := in.run.Audit
	if audited = last != nil && last.Commit == submitted.Commit && last.Report == submitted.Report; audited {
		submitted = *last
	}
	if gate != "" && gate != submitted.Gate {
		if err := in.runCommand(ctx, s, gate); err != nil {
			return submitted, false, err
		}
		submitted.Gate = gate
	}
	if !audited {
		submitted.Summary, err = s.gate(ctx, in)
	}
	return submitted, audited, err
}

func (in *inspection) checkForm(ctx context.Context, s stage) (submission, error) {
	r, head := in.run, in.work.Head(ctx)
	if dirty, err := uncommitted(ctx, in.work); err != nil {
		return submission{}, err
	} else if len(dirty) > 0 {
		return submission{}, refuse("uncommitted files: %s. Commit them, or remove them.", listed(dirty))
	}
	if !r.descends(ctx, head, r.inbound()) {
		return submission{}, refuse("HEAD does not descend from the inbound commit %.12s. Rebase onto it, or start over with stage --retry.", r.inbound())
	}
	if err := in.checkBylines(ctx, s, head); err != nil {
		return submission{}, err
	}
	if err := in.readReport(ctx); err != nil {
		return submission{}, err
	}
	if len(r.Handoffs) > 0 {
		if edited, err := in.changed(ctx, "features"); err != nil {
			return submission{}, err
		} else if len(edited) > 0 {
			return submission{}, refuse("only the specifier may edit features/, and this stage changed %s. Put that back; if the spec is wrong, say so in the report.", listed(edited))
		}
	}
	if tip := r.branchTip(ctx); !r.descends(ctx, head, tip) {
		return submission{}, fmt.Errorf("%s has commits from outside the run: rebase this work onto it, or reset it to %.12s", r.Branch(), r.inbound())
	}
	return submission{handoff: handoff{Stage: s.name, Commit: head}, Report: fmt.Sprintf("%x", sha256.Sum256([]byte(in.report)))}, nil
}

func (in *inspection) checkBylines(ctx context.Context, s stage, head string) error {
	byline := "By " + s.name + "."
	if head == in.run.inbound() {
		return refuse("no commit has the line %q. With nothing to change, make one with git commit --allow-empty.", byline)
	}
	log, err := in.work.Run(ctx, "rev-list", "--format=%B%x00", in.run.inbound()+".."+head)
	if err != nil {
		return err
	}
	for entry := range strings.SplitSeq(log, "\x00") {
		lines := strings.Split(strings.TrimSpace(entry), "\n")
		if len(lines[0]) > 0 && !slices.ContainsFunc(lines, func(line string) bool { return strings.TrimSpace(line) == byline }) {
			return refuse("%.19s lacks the line %q. Every commit of this stage needs it, on a line of its own: amend the message.", lines[0], byline)
		}
	}
	return nil
}

func (in *inspection) readReport(ctx context.Context) error {
	report, _ := text.ReadFile(filepath.Join(in.work.Root, reportPath))
	inherited, err := in.work.Contents(ctx, in.run.inbound(), []string{reportPath})
	if err != nil {
		return err
	}
	if len(bytes.TrimSpace(report)) == 0 || bytes.Equal(report, text.Decode(inherited[reportPath])) {
		return refuse("%s is missing, empty or an earlier stage's. Write there what you did and what the next stage must know.", reportPath)
	}
	in.report = string(report)
	return nil
}

// changed lists the files under a path that differ from the inbound commit.
func (in *inspection) changed(ctx context.Context, under string) ([]string, error) {
	paths, err := in.work.Run(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", in.run.inbound(), "HEAD", "--", under)
	return strings.FieldsFunc(paths, func(r rune) bool { return r == 0 }), err
}

func (in *inspection) runCommand(ctx context.Context, s stage, gate string) error {
	const shownBytes = 4000
	listing, err := in.run.listing(ctx)
	if err != nil {
		return err
	}
	launcher := &proc.Launcher{Env: git.CleanEnv(os.Environ()), Log: in.settings.Options.Log}
	defer launcher.Close()
	exit, err := launcher.Run(ctx, proc.Command{Args: proc.Shell(gate), Dir: in.work.Root})
	if err != nil {
		return err
	}
	exit.Output = listing.Masker().Text(exit.Output)
	log := in.run.trailFile(s, "gate.log")
	if err := store.Write(log, []byte("$ "+gate+"\n"+exit.Output)); err != nil || exit.Code == 0 {
		return err
	}
	tail := strings.ToValidUTF8(exit.Output[max(0, len(exit.Output)-shownBytes):], "")
	return refuse("the gate %s exited with %d. Its output is kept in %s.\n%s", proc.Quote(gate), exit.Code, log, tail)
}

func listed(items []string) string {
	const most = 8
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}
