package task

import (
	"context"

	"gutcheck/internal/ambient"
	"gutcheck/internal/git"
	"gutcheck/internal/sandbox"
)

// Inputs identifies all that a verdict rests on and a Survey does not see: ignored files, installed packages, the
// environment, the runtime and linked dependencies. It is empty if the repository cannot be listed.
func Inputs(ctx context.Context, repo git.Repo) string {
	known, err := repo.Files(ctx)
	if err != nil {
		return ""
	}
	listing, err := sandbox.Scan(repo.Root, known)
	if err != nil {
		return ""
	}
	listing.Hash()
	return listing.Fingerprint(nil) + ambient.Of(listing.Tree, listing.Links()).String()
}
