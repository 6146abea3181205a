package gutcheck.maven;

import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** The settings of one execution of Surefire. */
final class Surefire {
    private static final Pattern PLACEHOLDER = Pattern.compile("[$@]\\{([^}]*)}");

    private final MavenSession session;
    private final MavenProject project;
    private final PluginExecution execution;
    private final Xpp3Dom configuration;

    Surefire(MavenSession session, MavenProject project, PluginExecution execution) {
        this.session = session;
        this.project = project;
        this.execution = execution;
        this.configuration =
                execution.getConfiguration() == null ? new Xpp3Dom("configuration") : (Xpp3Dom) execution.getConfiguration();
    }

    /** Whether "mvn test" would run it. */
    boolean runs() {
        return execution.getGoals().contains("test") && (execution.getPhase() == null || execution.getPhase().equals("test"))
                && !Boolean.parseBoolean(text("skip", "maven.test.skip", ""))
                && !Boolean.parseBoolean(text("skipTests", "skipTests", "")) && new File(classes()).isDirectory();
    }

    String classes() {
        return path(text("testClassesDirectory", "", project.getBuild().getTestOutputDirectory()));
    }

    Map<String, Object> describe(String java, List<String> classPath) throws IOException {
        Map<String, Object> suite = new LinkedHashMap<>();
        suite.put("name", project.getArtifactId() + ":" + execution.getId());
        suite.put("module", project.getBasedir().getPath());
        suite.put("workingDir", path(text("workingDirectory", "", "")));
        suite.put("java", text("jvm", "jvm", java));
        suite.put("classPath", classPath);
        suite.put("classDirs", Collections.singleton(classes()));
        suite.put("jvmArgs", text("enableAssertions", "enableAssertions", "true").equals("true")
                ? Collections.singleton("-ea") : Collections.emptyList());
        suite.put("argLine", text("argLine", "argLine", ""));
        suite.put("properties", systemProperties());
        suite.put("environment", pairs(configuration.getChild("environmentVariables")));
        suite.put("parameters", parameters());
        suite.put("includeFiles", patterns("includes", "**/Test*", "**/*Test", "**/*Tests", "**/*TestCase"));
        suite.put("excludeFiles", patterns("excludes", "**/*$*"));
        suite.put("includeTags", list("groups", "groups"));
        suite.put("excludeTags", list("excludedGroups", "excludedGroups"));
        suite.put("includeEngines", list("includeJUnit5Engines", "surefire.includeJUnit5Engines"));
        suite.put("excludeEngines", list("excludeJUnit5Engines", "surefire.excludeJUnit5Engines"));
        return suite;
    }

    private List<String> systemProperties() throws IOException {
        List<String> pairs = new ArrayList<>();
        String file = text("systemPropertiesFile", "surefire.systemPropertiesFile", "");
        if (!file.isEmpty() && new File(path(file)).isFile()) {
            pairs.addAll(parse(String.join("\n", Files.readAllLines(new File(path(file)).toPath()))));
        }
        pairs.addAll(pairs(configuration.getChild("systemProperties")));
        pairs.addAll(pairs(configuration.getChild("systemPropertyVariables")));
        session.getUserProperties().forEach((name, value) -> pairs.add(name + "=" + value));
        pairs.removeIf(pair -> pair.startsWith("gutcheck.") || pair.startsWith("maven.ext.class.path="));
        pairs.add("basedir=" + project.getBasedir());
        pairs.add("localRepository=" + localRepository());
        return pairs;
    }

    private List<String> parameters() throws IOException {
        for (String pair : pairs(configuration.getChild("properties"))) {
            if (pair.startsWith("configurationParameters=")) {
                return parse(pair.substring(pair.indexOf('=') + 1));
            }
        }
        return Collections.emptyList();
    }

    private static List<String> parse(String text) throws IOException {
        Properties properties = new Properties();
        properties.load(new StringReader(text));
        List<String> pairs = new ArrayList<>();
        properties.forEach((name, value) -> pairs.add(name + "=" + value));
        return pairs;
    }

    private List<String> patterns(String name, String... defaults) throws IOException {
        List<String> patterns = list(name, "surefire." + name);
        String file = text(name + "File", "surefire." + name + "File", "");
        if (!file.isEmpty()) {
            patterns.addAll(Files.readAllLines(new File(path(file)).toPath()));
            patterns.removeIf(line -> line.trim().isEmpty() || line.startsWith("#"));
        }
        return patterns.isEmpty() ? Arrays.asList(defaults) : patterns;
    }

    /** Reads a list that is written as child elements, or with commas. */
    List<String> list(String name, String property) {
        List<String> texts = new ArrayList<>(Collections.singleton(text(name, property, "")));
        for (Xpp3Dom child : children(configuration.getChild(name))) {
            texts.add(expand(child.getValue()));
        }
        List<String> items = new ArrayList<>();
        for (String text : texts) {
            items.addAll(Arrays.asList(text.startsWith("%regex") ? new String[] {text} : text.split("\\s*,\\s*")));
        }
        items.removeIf(String::isEmpty);
        return items;
    }

    /** Reads a map, in which an entry is an element of its own name or one with a name and a value. */
    private List<String> pairs(Xpp3Dom element) {
        List<String> pairs = new ArrayList<>();
        for (Xpp3Dom child : children(element)) {
            boolean named = child.getChild("name") != null && child.getChild("value") != null;
            pairs.add(named ? child.getChild("name").getValue() + "=" + expand(child.getChild("value").getValue())
                    : child.getName() + "=" + expand(child.getValue()));
        }
        return pairs;
    }

    private static Xpp3Dom[] children(Xpp3Dom element) {
        return element == null ? new Xpp3Dom[0] : element.getChildren();
    }

    private String text(String name, String property, String otherwise) {
        Xpp3Dom element = configuration.getChild(name);
        String text = expand(element != null ? element.getValue() : property(property));
        return text.isEmpty() ? otherwise : text;
    }

    /** Fills in the properties that plugins set during the build. Those of a coverage agent that never ran are empty. */
    private String expand(String text) {
        StringBuffer expanded = new StringBuffer();
        Matcher matcher = PLACEHOLDER.matcher(text == null ? "" : text);
        while (matcher.find()) {
            String value = PLACEHOLDER.matcher(property(matcher.group(1))).replaceAll("");
            matcher.appendReplacement(expanded, Matcher.quoteReplacement(value));
        }
        return matcher.appendTail(expanded).toString().trim();
    }

    private String property(String name) {
        if (name.equals("settings.localRepository")) {
            return localRepository();
        }
        if (name.equals("surefire.forkNumber")) {
            return "1";
        }
        return session.getUserProperties().getProperty(name,
                session.getSystemProperties().getProperty(name, project.getProperties().getProperty(name, "")));
    }

    private String localRepository() {
        return session.getRequest().getLocalRepositoryPath().getPath();
    }

    String path(String relative) {
        return project.getBasedir().toPath().resolve(relative).toString();
    }
}
