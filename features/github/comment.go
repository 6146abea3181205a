package github

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"
)

const (
	requestLimit = 30 * time.Second
	mostPages    = 100
	// actionsBot is who the job's own token acts as.
	actionsBot = "github-actions[bot]"
)

type user struct {
	Login string `json:"login"`
}

type comment struct {
	ID   int64  `json:"id"`
	Body string `json:"body"`
	User user   `json:"user"`
}

// keepComment edits our earlier comment, or posts the first.
func (j Job) keepComment(ctx context.Context, marker, body string) error {
	if j.api == "" || j.repository == "" || j.token == "" {
		return errors.New("GITHUB_API_URL, GITHUB_REPOSITORY or GITHUB_TOKEN is not set")
	}
	issues := fmt.Sprintf("%s/repos/%s/issues", j.api, j.repository)
	comments := fmt.Sprintf("%s/%d/comments", issues, j.event.PullRequest.Number)
	earlier, err := j.findComment(ctx, comments, strings.TrimSpace(marker))
	switch payload := map[string]string{"body": body}; {
	case err != nil || earlier.Body == body:
	case earlier.ID != 0:
		_, err = j.request(ctx, http.MethodPatch, fmt.Sprintf("%s/comments/%d", issues, earlier.ID), payload, nil)
	default:
		_, err = j.request(ctx, http.MethodPost, comments, payload, nil)
	}
	return err
}

// login asks GraphQL who the token acts as, since REST refuses to tell an app's token.
func (j Job) login(ctx context.Context) string {
	var answer struct{ Data struct{ Viewer user } }
	_, _ = j.request(ctx, http.MethodPost, j.graphQL, map[string]string{"query": "{ viewer { login } }"}, &answer)
	return cmp.Or(answer.Data.Viewer.Login, actionsBot)
}

var nextLink = regexp.MustCompile(`<([^>]+)>\s*;\s*rel="next"`)

// findComment checks the author too, since anyone can paste the marker.
func (j Job) findComment(ctx context.Context, comments, marker string) (comment, error) {
	self := j.login(ctx)
	address := comments + "?per_page=100"
	for range mostPages {
		var page []comment
		header, err := j.request(ctx, http.MethodGet, address, nil, &page)
		if err != nil {
			return comment{}, err
		}
		for _, c := range page {
			if c.User.Login == self && strings.HasPrefix(c.Body, marker) {
				return c, nil
			}
		}
		next := nextLink.FindStringSubmatch(header.Get("Link"))
		if next == nil {
			return comment{}, nil
		}
		if address = next[1]; !strings.HasPrefix(address, j.api+"/") {
			return comment{}, errors.New("the next page of comments is on another server, which must not get the token")
		}
	}
	return comment{}, fmt.Errorf("there are more than %d pages of comments", mostPages)
}

func (j Job) request(ctx context.Context, method, address string, payload, answer any) (http.Header, error) {
	var body bytes.Buffer
	if payload != nil {
		if err := json.NewEncoder(&body).Encode(payload); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, address, &body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+j.token)
	request.Header.Set("Accept", "application/vnd.github+json")
	request.Header.Set("Content-Type", "application/json")
	response, err := (&http.Client{Timeout: requestLimit}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return nil, fmt.Errorf("GitHub answered %s", response.Status)
	}
	if answer != nil {
		err = json.NewDecoder(response.Body).Decode(answer)
	}
	return response.Header, err
}
