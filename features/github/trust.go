package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gutcheck/internal/git"
)

// TrustCheckout lets this process's git read a checkout that is another user's, as it is in a container job. Git's refusal
// guards against running the checkout's code, which is what the job is for. Before 2.38 only a global file can lift it.
func TrustCheckout(ctx context.Context, dir string) (undo func(), err error) {
	if _, err := git.Open(ctx, dir); err == nil || !strings.Contains(err.Error(), "safe.directory") {
		return func() {}, nil
	}
	const variable = "GIT_CONFIG_GLOBAL"
	earlier := []string{os.Getenv(variable)}
	if earlier[0] == "" {
		earlier = []string{cmp.Or(os.Getenv("XDG_CONFIG_HOME"), "~/.config") + "/git/config", "~/.gitconfig"}
	}
	settings := "[safe]\ndirectory = *\n[include]\n"
	for _, path := range earlier {
		settings += fmt.Sprintf("path = %q\n", filepath.ToSlash(path))
	}
	file, err := os.CreateTemp("", "gutcheck-gitconfig-")
	if err != nil {
		return nil, err
	}
	_, err = file.WriteString(settings)
	return func() { _ = os.Remove(file.Name()) }, errors.Join(err, file.Close(), os.Setenv(variable, file.Name()))
}
