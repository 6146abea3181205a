package jvm

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/proc"
	"gutcheck/internal/source"
	"gutcheck/internal/store"
	"gutcheck/internal/trial"
)

func treeOf(t *testing.T, files map[string]string) *source.Tree {
	root := t.TempDir()
	var paths []string
	for name, content := range files {
		require.NoError(t, store.Write(filepath.Join(root, name), []byte(content)))
		paths = append(paths, name)
	}
	return source.NewTree(root, paths)
}

func needUnix(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("lays out a Unix machine")
	}
}

func TestDetect(t *testing.T) {
	tree := treeOf(t, map[string]string{
		"shop/pom.xml": "<module>core</module><module>../lib/pom.xml</module><!-- <module>demo</module> -->", "shop/core/pom.xml": "",
		"lib/pom.xml": "", "shop/demo/pom.xml": "", "shop/src/it/sample/pom.xml": "",
		"both/pom.xml": "", "both/gradlew": "", "both/build.gradle": "",
		"app/settings.gradle.kts": "", "app/ui/build.gradle.kts": "", "app/buildSrc/settings.gradle": "",
	})
	assert.Equal(t, []string{"shop/demo", "shop"}, Maven{}.Detect(tree, false))
	assert.Contains(t, Maven{}.Detect(tree, true), "both")
	assert.Equal(t, []string{"app", "both"}, Gradle{}.Detect(tree, false))
}

func TestLocate(t *testing.T) {
	needUnix(t)
	tree := treeOf(t, map[string]string{
		"jdk/bin/java": "", "bare/pom.xml": "",
		"wrapped/gradlew": "script", "wrapped/gradle/wrapper/gradle-wrapper.properties": "distributionUrl=gradle-8.5-bin.zip\n",
	})
	t.Setenv("PATH", "")
	t.Setenv("JAVA_HOME", tree.Abs("jdk"))
	_, err := Gradle{}.Locate(t.Context(), tree, "wrapped")
	require.ErrorContains(t, err, "install a JDK")

	require.NoError(t, os.Chmod(tree.Abs("jdk/bin/java"), 0o755))
	_, err = Maven{}.Locate(t.Context(), tree, "bare")
	require.ErrorContains(t, err, "mvn is not on PATH")

	found, err := Gradle{}.Locate(t.Context(), tree, "wrapped")
	require.NoError(t, err)
	assert.Contains(t, found.Version, "gradle-8.5")
	assert.Equal(t, "script", string(found.Planted["gradlew"]))
	assert.Equal(t, []string{"sh", "./gradlew"}, gradle.command(tree.Abs("wrapped")))
}

func TestPlantedProjectsUseWhatTheMachineHas(t *testing.T) {
	needUnix(t)
	home := treeOf(t, map[string]string{
		".m2/repository/junit/junit/4.12/junit-4.12.jar":                                               "",
		".m2/repository/org/apache/maven/plugins/maven-compiler-plugin/3.8.1/plugin.jar":               "",
		".m2/repository/org/apache/maven/plugins/maven-compiler-plugin/3.11.0/plugin.jar":              "",
		".gradle/caches/modules-2/files-2.1/junit/junit/4.13/hash/junit-4.13.jar":                      "",
		".gradle/caches/modules-2/files-2.1/org.hamcrest/hamcrest-core/1.3/hash/hamcrest-core-1.3.jar": "",
		"named/pom.xml": "<version>3.8.1</version>",
	})
	t.Setenv("HOME", home.Root)
	t.Setenv("GRADLE_USER_HOME", "")
	files := map[string][]byte{}
	plantMaven(files, home, ".")
	assert.Regexp(t, `(?s)junit</artifactId><version>4\.12<.*compiler-plugin</artifactId><version>3\.11\.0<`, string(files["pom.xml"]))
	assert.Contains(t, string(files["src/test/java/PlantedTest.java"]), "import org.junit.Test;")
	plantMaven(files, home, "named")
	assert.Contains(t, string(files["pom.xml"]), "<version>3.8.1<")
	plantGradle(files)
	assert.Regexp(t, `(?s)files\('.*junit-4\.13\.jar'.*useJUnit\(\)`, string(files["build.gradle"]))
}

func TestSuiteSelectsClassesAsTheBuildDoes(t *testing.T) {
	for _, c := range []struct {
		include, exclude []string
		class            string
		want             bool
	}{
		{nil, nil, "a.Any$Thing", true},
		{[]string{"**/*Test"}, []string{"**/*$*"}, "CartTest", true},
		{[]string{"**/*Test"}, []string{"**/*$*"}, "a.Cart$InnerTest", false},
		{[]string{"**/*Test"}, nil, "a.CartIT", false},
		{[]string{"*Spec.java"}, nil, "a.b.CartSpec", true},
		{[]string{"a.b.*Test#one"}, nil, "a.b.CartTest", true},
		{[]string{"%regex[.*(Cat|Dog)Test.*]"}, nil, "a.DogTest", true},
		{[]string{"!Slow*"}, nil, "a.SlowTest", false},
		{nil, []string{"a/slow/**"}, "a.slow.deep.CartTest", false},
		{nil, []string{"**/Cart*.class"}, "a.CartTest", false},
	} {
		assert.Equal(t, c.want, (&suite{IncludeFiles: c.include, ExcludeFiles: c.exclude}).selects(c.class), c)
	}
	byName := regexp.MustCompile("^" + namePatterns([]string{"Cart*Test"})[0] + "$")
	assert.True(t, byName.MatchString("a.CartUnitTest$Nested.adds"))
	assert.False(t, byName.MatchString("a.MyCartTest.adds"))
}

func TestTheProjectsJVMOptionsWin(t *testing.T) {
	options := (&suite{ArgLine: `-XX:+UseG1GC -Da="b c" '-Dd=C:\e'`, Properties: []string{"f=g h"}}).jvmOptions("/tmp", "")
	assert.Equal(t, []string{"-XX:+UseG1GC", "-Da=b c", `-Dd=C:\e`, "-Df=g h"}, options[len(options)-4:])
	assert.NotContains(t, options, "-XX:+UseSerialGC")
}

func TestADaemonStaysOnlyWhereTheUsersWould(t *testing.T) {
	tree := treeOf(t, map[string]string{"off/gradle.properties": "org.gradle.daemon = false\n", "on/gradle.properties": "#org.gradle.daemon=false\n"})
	t.Setenv("GRADLE_USER_HOME", tree.Abs("home"))
	options := func(project string, env ...string) []string {
		return daemonOptions(&proc.Launcher{Env: append([]string{}, env...)}, tree.Abs(project), "own")
	}
	assert.Contains(t, options("on"), "-Dorg.gradle.daemon.registry.base="+filepath.Join("own", "daemons"))
	assert.NotContains(t, options("on"), "--no-daemon")
	assert.Contains(t, options("off"), "--no-daemon")
	assert.Contains(t, options("on", "CI=true"), "--no-daemon")
	assert.Contains(t, options("on", "GRADLE_OPTS=-Xmx1g -Dorg.gradle.daemon=false"), "--no-daemon")
}

func TestCompileErrors(t *testing.T) {
	root := treeOf(t, map[string]string{"a b/A.java": "\n\té = bad;\n", "a b/B.kt": "val é = bad"}).Root
	for output, want := range map[string]trial.Place{
		"[ERROR] " + root + "/a b/A.java:[2,13] cannot find symbol":               {File: "a b/A.java", Line: 2, Column: 7},
		root + "/a b/A.java:2: error: cannot find symbol\n\té = bad;\n     ^\n":   {File: "a b/A.java", Line: 2, Column: 7},
		"e: file://" + root + "/a%20b/B.kt:1:9 Unresolved reference 'bad'.":       {File: "a b/B.kt", Line: 1, Column: 10},
		"[ERROR] " + root + "/a b/B.kt: (1, 9) Unresolved reference\nw: x.kt:1:1": {File: "a b/B.kt", Line: 1, Column: 10},
	} {
		assert.Equal(t, []trial.Place{want}, compileErrors(output, root), output)
	}
}
