package gutcheck.maven;

import gutcheck.runtime.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.StringJoiner;
import javax.inject.Inject;
import javax.inject.Named;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.resolution.ArtifactResolutionException;

/** A core extension that takes the gates out of one build, and then writes down how Surefire would run the tests. */
@Named("gutcheck")
public final class Extension extends AbstractMavenLifecycleParticipant {
    private final RepositorySystem repositories;

    /** Takes Maven's own component. */
    @Inject
    public Extension(RepositorySystem repositories) {
        this.repositories = repositories;
    }

    @Override
    public void afterProjectsRead(MavenSession session) {
        session.getProjects().forEach(Gates::remove);
    }

    @Override
    public void afterSessionEnd(MavenSession session) throws MavenExecutionException {
        if (session.getResult().hasExceptions()) {
            return;
        }
        try {
            for (MavenProject project : session.getProjects()) {
                describe(session, project);
            }
        } catch (IOException | DependencyResolutionRequiredException | ArtifactResolutionException failure) {
            throw new MavenExecutionException("gutcheck: " + failure.getMessage(), failure);
        }
    }

    private void describe(MavenSession session, MavenProject project)
            throws IOException, DependencyResolutionRequiredException, ArtifactResolutionException {
        Plugin plugin = project.getPlugin("org.apache.maven.plugins:maven-surefire-plugin");
        if (plugin == null) {
            return;
        }
        session.setCurrentProject(project);
        String java = Toolchains.javaOf(project);
        for (PluginExecution execution : plugin.getExecutions()) {
            Surefire surefire = new Surefire(session, project, execution);
            if (surefire.runs()) {
                StringJoiner suite = new StringJoiner(",", "{", "}\n");
                surefire.describe(java, new ClassPath(repositories, session, project).build(plugin, surefire))
                        .forEach((name, value) -> suite.add(Json.quote(name) + ":" + json(value)));
                Files.write(Files.createTempFile(Paths.get(session.getUserProperties().getProperty("gutcheck.suites")),
                        "suite", ".json"), suite.toString().getBytes(StandardCharsets.UTF_8));
            }
        }
    }

    private static String json(Object value) {
        if (value instanceof String) {
            return Json.quote((String) value);
        }
        StringJoiner list = new StringJoiner(",", "[", "]");
        ((Iterable<?>) value).forEach(element -> list.add(json(element)));
        return list.toString();
    }
}
