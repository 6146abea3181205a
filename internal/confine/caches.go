package confine

import (
	"cmp"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"strings"

	"gutcheck/internal/gobuild"
	"gutcheck/internal/store"
)

// cache is a folder of the user's that a build tool must write to. Builds may; among the tests, only that tool itself.
type cache struct {
	path string
	tool *tool
}

// tool tells a build tool's own process from the tests that it starts.
type tool struct {
	// program is the name of its executable. For one that runs on Java, main matches one of the arguments.
	program string
	main    *regexp.Regexp
	// hostsTests is set if tests may run inside its process, so that it loses its cache while a mutant is on.
	hostsTests bool
}

var (
	goTool    = &tool{program: "go"}
	cargoTool = &tool{program: "cargo"}
	uvTool    = &tool{program: "uv"}
	mavenTool = &tool{program: "java", hostsTests: true, main: regexp.MustCompile(`^org\.(codehaus\.plexus\.classworlds|apache\.maven\.wrapper)\.`)}
	// gradleWorker runs the tests, so it gets only a scratch folder.
	gradleWorker = &tool{program: "java", main: regexp.MustCompile(`\.GradleWorkerMain$`)}
	gradleTool   = &tool{program: "java", main: regexp.MustCompile(`^org\.gradle\.(launcher|wrapper)\.|/gradle-(wrapper|gradle-cli-main[^/]*)\.jar$`)}
)

func getenvWith(added map[string]string) func(string) string {
	return func(name string) string { return cmp.Or(added[name], os.Getenv(name)) }
}

// toolFolders holds, by the variable that names it, where each tool keeps its things when HOME is the real one.
func toolFolders(getenv func(string) string) map[string]string {
	home, _ := os.UserHomeDir()
	caches, err := os.UserCacheDir()
	if err != nil || home == "" {
		return nil
	}
	config, _ := os.UserConfigDir()
	goEnv := gobuild.WithSaved(getenv)
	goPath := cmp.Or(goEnv("GOPATH"), filepath.Join(home, "go"))
	goCache := filepath.Join(caches, "go-build")
	if !store.Writable(caches) && !store.Writable(goCache) { // as in an agent's sandbox
		goCache = filepath.Join(store.CacheDir(), "go-build")
	}
	return map[string]string{
		"GOENV":            cmp.Or(getenv("GOENV"), filepath.Join(config, "go", "env")),
		"GOPATH":           goPath,
		"GOCACHE":          cmp.Or(goEnv("GOCACHE"), goCache),
		"GOMODCACHE":       cmp.Or(goEnv("GOMODCACHE"), filepath.Join(filepath.SplitList(goPath)[0], "pkg", "mod")),
		"CARGO_HOME":       cmp.Or(getenv("CARGO_HOME"), filepath.Join(home, ".cargo")),
		"RUSTUP_HOME":      cmp.Or(getenv("RUSTUP_HOME"), filepath.Join(home, ".rustup")),
		"GRADLE_USER_HOME": cmp.Or(getenv("GRADLE_USER_HOME"), filepath.Join(javaHome(), ".gradle")),
		"UV_CACHE_DIR":     cmp.Or(getenv("UV_CACHE_DIR"), filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache")), "uv")),
	}
}

// javaHome is the home folder as Java finds it, which does not ask HOME.
func javaHome() string {
	if account, err := user.Current(); err == nil && account.HomeDir != "" {
		return account.HomeDir
	}
	return os.Getenv("HOME")
}

// findCaches lists the caches that exist, and makes those of the tools that the repository uses: they could not.
func findCaches(places Places, getenv func(string) string) []cache {
	var caches []cache
	add := func(by *tool, used bool, paths ...string) {
		for _, path := range paths {
			if filepath.IsAbs(path) && (exists(path) || used && os.MkdirAll(path, 0o755) == nil) {
				caches = append(caches, cache{resolve(path), by})
			}
		}
	}
	folders := toolFolders(getenv)
	if folders == nil {
		return nil
	}
	home, _ := os.UserHomeDir()
	userCache, _ := os.UserCacheDir()
	usesGo, usesGradle := places.Uses("go.mod"), places.Uses("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
	add(goTool, usesGo, folders["GOCACHE"], folders["GOMODCACHE"], filepath.Join(filepath.SplitList(folders["GOPATH"])[0], "pkg", "sumdb"))
	add(cargoTool, places.Uses("Cargo.toml"), folders["CARGO_HOME"])
	add(uvTool, false, folders["UV_CACHE_DIR"])
	add(gradleTool, usesGradle, folders["GRADLE_USER_HOME"])
	add(gradleWorker, usesGradle, filepath.Join(folders["GRADLE_USER_HOME"], "workers"))
	add(gradleTool, false, filepath.Join(javaHome(), ".konan"), filepath.Join(javaHome(), ".android"), filepath.Join(javaHome(), ".kotlin"))
	add(mavenTool, places.Uses("pom.xml"), append(mavenRepositories(places.Repo, getenv), filepath.Join(javaHome(), ".m2"))...)
	add(mavenTool, false, filepath.Join(home, ".m2"), getenv("MAVEN_USER_HOME"))
	add(nil, false, getenv("SCCACHE_DIR"), getenv("CCACHE_DIR"), filepath.Join(userCache, "sccache"), filepath.Join(userCache, "ccache"))
	add(nil, places.Uses("pom.xml") || usesGradle, places.Shared)
	return caches
}

var (
	xmlComment      = regexp.MustCompile(`(?s)<!--.*?-->`)
	mavenRepository = regexp.MustCompile(`<localRepository>\s*([^<]+?)\s*</|-Dmaven\.repo\.local=([^\s"']+)`)
)

// mavenRepositories lists the places to which the user has moved Maven's downloads.
func mavenRepositories(repo string, getenv func(string) string) []string {
	settings, _ := os.ReadFile(filepath.Join(javaHome(), ".m2", "settings.xml"))
	options, _ := os.ReadFile(filepath.Join(repo, ".mvn", "maven.config"))
	said := strings.Join([]string{xmlComment.ReplaceAllString(string(settings), ""), string(options), getenv("MAVEN_OPTS"), getenv("MAVEN_ARGS")}, "\n")
	var paths []string
	for _, match := range mavenRepository.FindAllStringSubmatch(said, -1) {
		if path := strings.ReplaceAll(match[1]+match[2], "${user.home}", javaHome()); !within(path, repo) {
			paths = append(paths, path)
		}
	}
	return paths
}
