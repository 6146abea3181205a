package gutcheck.maven;

import java.util.regex.Pattern;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** Removes, from the model in memory, whatever judges or reformats source: guards would fail it. */
final class Gates {
    private static final Pattern PLUGINS = Pattern.compile(".*(checkstyle|spotless|enforcer|pmd|spotbugs|findbugs|jacoco"
            + "|cobertura|clover|kover|rat-plugin|license|format|fmt-maven|impsort|sortpom|prettier|ktlint|ktfmt|detekt"
            + "|animal-sniffer|forbiddenapis|modernizer|editorconfig|rewrite-maven|japicmp|revapi|git-?(build-)?hook).*");
    private static final Pattern ARGUMENTS = Pattern.compile("(?s)-Xplugin:ErrorProne.*|-Werror\\b|-Xep\\S*");

    private Gates() {}

    static void remove(MavenProject project) {
        project.getProperties().setProperty("maven.compiler.failOnWarning", "false");
        for (Plugin plugin : project.getBuildPlugins()) {
            for (PluginExecution execution : plugin.getExecutions()) {
                if (PLUGINS.matcher(plugin.getArtifactId()).matches()) {
                    execution.setPhase("none");
                } else if (plugin.getArtifactId().matches("maven-compiler-plugin|kotlin-maven-plugin")
                        && execution.getConfiguration() != null) {
                    execution.setConfiguration(allowWarnings((Xpp3Dom) execution.getConfiguration()));
                }
            }
        }
    }

    private static Xpp3Dom allowWarnings(Xpp3Dom element) {
        for (int i = element.getChildCount() - 1; i >= 0; i--) {
            Xpp3Dom child = allowWarnings(element.getChild(i));
            String value = child.getValue() == null ? "" : child.getValue();
            String rest = ARGUMENTS.matcher(value).replaceAll("").trim();
            if (child.getName().matches("failOnWarning|_?Werror") || rest.isEmpty() && !value.trim().isEmpty()) {
                element.removeChild(i);
            } else if (!rest.equals(value.trim())) {
                child.setValue(rest);
            }
        }
        return element;
    }
}
