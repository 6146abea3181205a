// Package standin plays the comment endpoints of GitHub's API on the loopback interface, for gutcheck's own tests.
package standin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
	"unicode/utf8"
)

const (
	// Event is the payload of the pull request that the API knows.
	Event = `{"pull_request": {"number": 7}}`
	// Bot is who the job's own token acts as.
	Bot = "github-actions[bot]"

	token    = "stand-in-token"
	comments = "/repos/example/shop/issues/7/comments"
)

// API is one pull request. Set its fields before the first request.
type API struct {
	// Env holds the variables that lead a job here.
	Env map[string]string
	// Login makes the token a person's or an app's, and ReadOnly that of a fork.
	Login    string
	ReadOnly bool
	// LinksTo replaces the server's own address in paging links.
	LinksTo string

	mutex    sync.Mutex
	comments []comment
	writes   []string
}

type comment struct {
	ID   int               `json:"id"`
	Body string            `json:"body"`
	User map[string]string `json:"user"`
}

// New serves until the test ends.
func New(t testing.TB) *API {
	api, routes := &API{}, http.NewServeMux()
	routes.HandleFunc("POST /graphql", api.viewer)
	routes.HandleFunc("GET "+comments, api.list)
	routes.HandleFunc("POST "+comments, api.write)
	routes.HandleFunc("PATCH /repos/example/shop/issues/comments/{id}", api.write)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		api.mutex.Lock()
		defer api.mutex.Unlock()
		if r.Header.Get("Authorization") != "Bearer "+token {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	api.Env = map[string]string{
		"GITHUB_API_URL": server.URL, "GITHUB_GRAPHQL_URL": server.URL + "/graphql", "GITHUB_REPOSITORY": "example/shop", "GITHUB_TOKEN": token,
	}
	return api
}

// Add puts a comment at the end of the thread.
func (a *API) Add(login, body string) {
	a.comments = append(a.comments, comment{len(a.comments) + 1, body, map[string]string{"login": login}})
}

// Bodies returns the thread.
func (a *API) Bodies() []string {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	var bodies []string
	for _, c := range a.comments {
		bodies = append(bodies, c.Body)
	}
	return bodies
}

// Writes returns the method of each request that changed the thread.
func (a *API) Writes() []string {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return slices.Clone(a.writes)
}

func (a *API) viewer(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprintf(w, `{"data": {"viewer": {"login": %q}}}`, cmp.Or(a.Login, Bot))
}

func (a *API) list(w http.ResponseWriter, r *http.Request) {
	size, _ := strconv.Atoi(cmp.Or(r.FormValue("per_page"), "30"))
	page, _ := strconv.Atoi(cmp.Or(r.FormValue("page"), "1"))
	if page*size < len(a.comments) {
		server := cmp.Or(a.LinksTo, a.Env["GITHUB_API_URL"])
		w.Header().Set("Link", fmt.Sprintf(`<%s%s?per_page=%d&page=%d>; rel="next"`, server, comments, size, page+1))
	}
	_ = json.NewEncoder(w).Encode(a.comments[(page-1)*size : min(page*size, len(a.comments))])
}

func (a *API) write(w http.ResponseWriter, r *http.Request) {
	const longestBody = 65_536
	var sent comment
	err := json.NewDecoder(r.Body).Decode(&sent)
	id, _ := strconv.Atoi(r.PathValue("id"))
	switch {
	case a.ReadOnly:
		w.WriteHeader(http.StatusForbidden)
		return
	case err != nil || utf8.RuneCountInString(sent.Body) > longestBody:
		w.WriteHeader(http.StatusUnprocessableEntity)
		return
	case id > 0:
		a.comments[id-1].Body = sent.Body
	default:
		a.Add(cmp.Or(a.Login, Bot), sent.Body)
		w.WriteHeader(http.StatusCreated)
	}
	a.writes = append(a.writes, r.Method)
}
