package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/internal/fixture"
)

func TestChangesThatAreNotReadAreNamed(t *testing.T) {
	const nested = "git init -q lib && echo 'exports.a = 1' >lib/a.js && git -C lib add . && git -C lib commit -qm a"
	const submodule = nested + " && git submodule -q add ./lib lib && git commit -qm lib"
	for name, test := range map[string]struct{ before, change, want string }{
		"another language":        {"true", "echo 'def a; end' >a.rb; echo words >notes.md", "a.rb"},
		"a nested repository":     {nested, "echo 'exports.a = 2' >lib/a.js", "lib/a.js"},
		"a submodule's new file":  {submodule, "echo 'exports.b = 2' >lib/b.js", "lib/b.js"},
		"a commit in a submodule": {submodule, "echo 'exports.a = 2' >lib/a.js; git -C lib commit -qam b", "lib/a.js"},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t, "claude", "")
			a.Shell(test.before)
			a.start()
			assert.Contains(t, a.want(0, "--since=HEAD"), "Nothing changed")
			a.Shell(test.change)
			for _, said := range []string{a.want(0, "--since=HEAD"), a.want(0, "gate", "check"), a.stop()} {
				assert.Regexp(t, `Changed but not checked[^:]*:\s+`+test.want+`\.`, said)
				assert.NotRegexp(t, "Nothing changed|No source", said)
			}
			a.Write("gutcheck.toml", "exclude = ['"+test.want+"']\n")
			assert.NotContains(t, a.want(0, "gate", "check")+a.want(0, "--since=HEAD"), test.want)
		})
	}
}

func TestAHookIsSilentWhereAllTheCodeIsInOtherLanguages(t *testing.T) {
	a, ruby := newAgent(t, "claude", ""), fixture.New(t, "commit: no\n-- base/a.rb --\n1\n-- a.rb --\n2\n")
	assert.Equal(t, "{}", a.stop("DIR", ruby.Dir))
}

func TestChangesOutsideASparseCheckoutAreNamed(t *testing.T) {
	s := newShop(t)
	s.Shell("mkdir lib; mv tax.* lib; git add -A; git commit -qm move; git tag moved")
	s.want(0, "gate", "open")
	s.Shell("sed -i.old 's|/ 5|/ 4|; s/20/25/' lib/*; rm lib/*.old; git commit -qam quarter; git sparse-checkout set none")
	for _, said := range []string{s.want(0, "--since=moved"), s.want(0, "gate", "check", "--strict")} {
		assert.Regexp(t, `outside\s+the\s+sparse\s+checkout:\s+lib/tax.mjs,\s+lib/tax.test.mjs\.`, said)
	}
}
