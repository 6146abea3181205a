package python

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

// shop has a migration that calls rate, a runner that its tests need, and a test that empties the database.
const shop = cart + `
-- manage.py --
import os, sys
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "wrong")
from django.core.management import execute_from_command_line
execute_from_command_line(sys.argv)
-- scripts/test.sh --
python manage.py test --settings=settings --exclude-tag slow --parallel 2 --keepdb --failfast
-- settings.py --
import json, os
SECRET_KEY = "x"
INSTALLED_APPS = ["shop"]
TEST_RUNNER = "runner.Runner"
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
DATABASES = {"default": json.loads(os.environ["SHOP_DATABASE"])}
-- runner.py --
from django.test import override_settings
from django.test.runner import DiscoverRunner
class Runner(DiscoverRunner):
    def run_tests(self, *args, **options):
        with override_settings(OWN_RUNNER=True):
            return super().run_tests(*args, **options)
-- shop/models.py --
from django.db import models
class Rate(models.Model):
    value = models.IntegerField()
-- shop/migrations/__init__.py --
-- shop/migrations/0001_initial.py --
import os
from django.db import migrations, models
from shop.cart import rate
def fill(apps, editor):
    with open(os.environ["SHOP_LOG"], "a") as log: log.write("migrated\n")
    apps.get_model("shop", "Rate").objects.create(value=rate())
class Migration(migrations.Migration):
    operations = [
        migrations.CreateModel("Rate", [("id", models.AutoField(primary_key=True)), ("value", models.IntegerField())]),
        migrations.RunPython(fill),
    ]
-- shop/test_commits.py --
from django.test import TransactionTestCase
from .cart import total
from .models import Rate
class Commits(TransactionTestCase):
    def test_adds(self):
        self.assertEqual(Rate.objects.create(value=total(1)).pk, 2)
        self.assertEqual(Rate.objects.filter(value__lt=9).count(), 2)
-- shop/test_plain.py --
from django.test import SimpleTestCase
class Plain(SimpleTestCase):
    def test_needs_no_database(self): pass
-- shop/tests.py --
from django.conf import settings
from django.test import TestCase, tag
from .cart import total
from .models import Rate
class Rates(TestCase):
    @classmethod
    def setUpTestData(cls): cls.own = Rate.objects.create(value=total(1))
    def test_migrated(self): self.assertEqual((Rate.objects.get(pk=1).value, settings.OWN_RUNNER), (5, True))
    def test_own(self): self.assertEqual(Rate.objects.get(pk=self.own.pk).value, 2)
    @tag("slow")
    def test_left_out(self): pass
`

var shopFiles = []string{"shop/test_commits.py", "shop/test_plain.py", "shop/tests.py"}

// startShop also returns how to count the times that the database was migrated.
func startShop(t *testing.T, runner Runner, archive, database string) (*session, func() int) {
	t.Helper()
	log := filepath.Join(t.TempDir(), "log")
	workspace := workspaceOf(t, archive, "SHOP_DATABASE="+database, "SHOP_LOG="+log)
	python := filepath.Join(fixture.Venv(t, fixture.Django...), "bin", "python")
	workspace.Tree = source.NewTree(workspace.Tree.Root, workspace.Tree.Paths) // with no interpreter chosen
	source.Cached(workspace.Tree, interpreterKey{runner, "."}, func() interpreter { return interpreter{path: python} })
	return startWith(t, runner, workspace), func() int {
		content, _ := os.ReadFile(log)
		return strings.Count(string(content), "\n")
	}
}

func checkShop(t *testing.T, database string) *session {
	t.Helper()
	s, migrations := startShop(t, Django, shop, database)
	files, err := s.TestFiles(t.Context())
	require.NoError(t, err)
	require.Equal(t, shopFiles, files)
	run(t, s, trial.Run{Files: []string{"shop/test_plain.py"}})
	assert.Zero(t, migrations())

	var tests map[string]trial.TestResult
	for _, fresh := range []bool{false, false, true} {
		var result trial.Result
		result, tests = run(t, s, trial.Run{Files: files, Fresh: fresh})
		require.Equal(t, map[string]trial.Status{
			"Commits::test_adds": trial.Passed, "Plain::test_needs_no_database": trial.Passed,
			"Rates::test_migrated": trial.Passed, "Rates::test_own": trial.Passed,
		}, statuses(tests), "%+v", result)
		assert.Contains(t, result.Shared["shop/tests.py"], 2, "the migration ran it")
	}
	for _, key := range []string{"Commits::test_adds", "Rates::test_own"} {
		assert.Equal(t, []trial.Status{trial.Passed, trial.Failed, trial.Passed}, rerunUnder(t, s, tests[key].ID, 1), key)
	}
	_, tests = run(t, s, trial.Run{Files: files, Mutant: trial.Mutant{Guard: 1, Value: source.High}})
	assert.Equal(t, trial.Failed, tests["Rates::test_own"].Status)
	assert.Equal(t, 1, migrations())
	assert.False(t, s.early.Load(), "no run spoilt the server")

	_, tests = run(t, s, trial.Run{Files: files, Mutant: trial.Mutant{Guard: 2, Value: source.High}})
	assert.Equal(t, trial.Failed, tests["Rates::test_migrated"].Status, "this mutant needs a database of its own")
	return s
}

func checkShopUnderPytest(t *testing.T, database string) {
	t.Helper()
	s, migrations := startShop(t, Pytest, shop+"-- pytest.ini --\n[pytest]\nDJANGO_SETTINGS_MODULE = settings\npython_files = test*.py\n", database)
	defer s.Close()
	files := []string{"shop/test_commits.py"}
	for _, c := range []struct {
		guard, migrations int
		want              trial.Status
	}{{0, 1, trial.Passed}, {1, 1, trial.Failed}, {0, 1, trial.Passed}, {2, 2, trial.Failed}} {
		result, tests := run(t, s, trial.Run{Files: files, Mutant: trial.Mutant{Guard: c.guard, Value: source.High}})
		assert.Equal(t, c.want, tests["Commits::test_adds"].Status, "%+v", result)
		assert.Equal(t, c.migrations, migrations())
		if c.guard == 0 {
			assert.Contains(t, result.Shared[files[0]], 2)
		}
	}
	ended := rerunUnder(t, s, trial.TestID{File: "shop/tests.py", Key: "Rates::test_own"}, 1)
	assert.Equal(t, []trial.Status{trial.Passed, trial.Failed, trial.Passed}, ended)
}

func TestPytestDjangoMakesItsDatabaseOnce(t *testing.T) {
	t.Parallel()
	checkShopUnderPytest(t, `{"ENGINE": "django.db.backends.sqlite3", "NAME": "real.sqlite3"}`)
}

func TestDjangoMakesItsDatabaseOnce(t *testing.T) {
	t.Parallel()
	checkShop(t, `{"ENGINE": "django.db.backends.sqlite3", "NAME": "real.sqlite3"}`)
}

func TestDjangoLeavesAloneAFileThatIsAlsoItsTestDatabase(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	write(t, folder, "real", "")
	file := filepath.ToSlash(filepath.Join(folder, "real"))
	checkShop(t, `{"ENGINE": "django.db.backends.sqlite3", "NAME": "`+file+`", "TEST": {"NAME": "`+file+`"}}`)
	content, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Empty(t, content)
}

func TestDjangoSaysWhyItDoesNotStart(t *testing.T) {
	t.Parallel()
	s, _ := startShop(t, Django, shop, `{"ENGINE": "missing_backend"}`)
	result, _ := run(t, s, trial.Run{Files: shopFiles})
	assert.Len(t, result.Broken, len(shopFiles))
	assert.Regexp(t, `^\S*ImproperlyConfigured: 'missing_backend'`, result.Broken["shop/tests.py"])
}
