package gutcheck.maven;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Dependency;
import org.apache.maven.model.Plugin;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;

/** A module's test class path, with the parts of JUnit that Surefire would add to it. */
final class ClassPath {
    private final RepositorySystem repositories;
    private final MavenSession session;
    private final MavenProject project;
    private final List<String> entries = new ArrayList<>();
    private final Map<String, String> versions = new HashMap<>();

    ClassPath(RepositorySystem repositories, MavenSession session, MavenProject project) {
        this.repositories = repositories;
        this.session = session;
        this.project = project;
    }

    List<String> build(Plugin plugin, Surefire surefire)
            throws DependencyResolutionRequiredException, ArtifactResolutionException {
        List<String> excluded = surefire.list("classpathDependencyExcludes", "maven.test.dependency.excludes");
        // The last plugin to run left a filter for the scope that it needed.
        project.setArtifactFilter(artifact -> !excluded.contains(artifact.getGroupId() + ":" + artifact.getArtifactId()));
        entries.add(surefire.classes());
        entries.addAll(project.getTestClasspathElements());
        for (String element : surefire.list("additionalClasspathElements", "maven.test.additionalClasspath")) {
            entries.add(surefire.path(element));
        }
        for (Artifact artifact : project.getArtifacts()) {
            versions.put(artifact.getArtifactId(), artifact.getBaseVersion());
        }
        for (Dependency engine : plugin.getDependencies()) {
            if (engine.getArtifactId().matches("junit-.*-engine")) {
                add(engine.getGroupId(), engine.getArtifactId(), engine.getVersion());
            }
        }
        add("org.junit.jupiter", "junit-jupiter-engine", versions.get("junit-jupiter-api"));
        add("org.junit.platform", "junit-platform-engine", versions.get("junit-platform-commons"));
        add("org.junit.platform", "junit-platform-launcher", versions.get("junit-platform-engine"));
        return entries;
    }

    /** Does nothing for an artifact that is there already, or with no version. */
    private void add(String group, String name, String version) throws ArtifactResolutionException {
        if (version == null || versions.putIfAbsent(name, version) != null) {
            return;
        }
        ArtifactRequest request = new ArtifactRequest(
                new DefaultArtifact(group, name, "jar", version), project.getRemoteProjectRepositories(), null);
        entries.add(repositories.resolveArtifact(session.getRepositorySession(), request).getArtifact().getFile().getPath());
    }
}
