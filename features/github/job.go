// Package github is gutcheck's part of a GitHub Actions job: what to compare with, and where the report goes.
package github

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"gutcheck/internal/git"
)

// Job is what the Actions runner tells a step.
type Job struct {
	api, repository, token string
	graphQL                string
	summaryPath            string
	eventName              string
	event                  event
}

type commit struct {
	SHA string `json:"sha"`
}

type event struct {
	Before      string `json:"before"`
	PullRequest struct {
		Number     int `json:"number"`
		Base, Head commit
	} `json:"pull_request"`
	MergeGroup struct {
		Base string `json:"base_sha"`
	} `json:"merge_group"`
	Repository struct {
		DefaultBranch string `json:"default_branch"`
	} `json:"repository"`
}

// NewJob reads the runner's variables and the event's payload.
func NewJob(getenv func(string) string) (Job, error) {
	job := Job{
		api: strings.TrimSuffix(getenv("GITHUB_API_URL"), "/"), repository: getenv("GITHUB_REPOSITORY"),
		token: getenv("GITHUB_TOKEN"), summaryPath: getenv("GITHUB_STEP_SUMMARY"),
		graphQL: getenv("GITHUB_GRAPHQL_URL"), eventName: getenv("GITHUB_EVENT_NAME"),
	}
	path := getenv("GITHUB_EVENT_PATH")
	if path == "" {
		return job, nil
	}
	payload, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(payload, &job.event)
	}
	if err != nil {
		return job, fmt.Errorf("read the event in GITHUB_EVENT_PATH: %w", err)
	}
	return job, nil
}

// MayProbe refuses the event on which a stranger's code would run with the repository's secrets.
func (j Job) MayProbe() error {
	if j.eventName == "pull_request_target" {
		return errors.New("on pull_request_target the pull request's tests would have your secrets: run gutcheck on pull_request")
	}
	return nil
}

// Since returns the ref to compare with: the one wanted, or else the start of the event's changes.
// It fetches the history that a shallow checkout lacks.
func (j Job) Since(ctx context.Context, dir, wanted string) (string, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return "", err
	}
	since := cmp.Or(wanted, j.eventBase(ctx, repo))
	_, err = repo.MergeBase(ctx, since)
	if shallow, _ := repo.Run(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		head := repo.Head(ctx)
		// One more commit is enough for the merge commit that a pull request checks out.
		for _, more := range [][]string{{"--deepen=1", "origin", head}, {"--unshallow", "origin", head, "+refs/heads/*:refs/remotes/origin/*"}} {
			if err != nil {
				_, _ = repo.Run(ctx, append([]string{"fetch", "--quiet", "--no-tags"}, more...)...) // MergeBase says what is still missing
				_, err = repo.MergeBase(ctx, since)
			}
		}
	}
	if err != nil && wanted == "" && since == j.event.Before { // a forced push leaves that commit on no branch
		return j.Since(ctx, dir, j.defaultBase())
	}
	return since, err
}

func (j Job) eventBase(ctx context.Context, repo git.Repo) string {
	pull := j.event.PullRequest
	// The payload's base can be older than the commit that the pull request was merged with.
	if parents := parentsOfHead(ctx, repo); len(parents) == 2 && parents[1] == pull.Head.SHA {
		return parents[0]
	}
	if strings.Trim(j.event.Before, "0") == "" { // a new branch has no commit before
		return cmp.Or(pull.Base.SHA, j.event.MergeGroup.Base, j.defaultBase())
	}
	return cmp.Or(pull.Base.SHA, j.event.Before)
}

func (j Job) defaultBase() string {
	if branch := j.event.Repository.DefaultBranch; branch != "" {
		return "origin/" + branch
	}
	return "HEAD~1"
}

// parentsOfHead reads the commit itself, since other commands hide the parents in a shallow clone.
func parentsOfHead(ctx context.Context, repo git.Repo) []string {
	raw, _ := repo.Run(ctx, "cat-file", "commit", "HEAD")
	header, _, _ := strings.Cut(raw, "\n\n")
	var parents []string
	for line := range strings.SplitSeq(header, "\n") {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			parents = append(parents, parent)
		}
	}
	return parents
}
