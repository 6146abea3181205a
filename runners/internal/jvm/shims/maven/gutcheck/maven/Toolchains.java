package gutcheck.maven;

import java.nio.file.Paths;
import javax.inject.Inject;
import javax.inject.Named;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;

/** Notes the JDK that a module has chosen. Maven 4 tells that only while a plugin runs. */
@Named("gutcheck-toolchains")
public final class Toolchains implements MojoExecutionListener {
    private static final String KEY = "gutcheck.java";

    private final ToolchainManager toolchains;

    /** Takes Maven's own component. */
    @Inject
    public Toolchains(ToolchainManager toolchains) {
        this.toolchains = toolchains;
    }

    /** Returns the java program that Surefire would start. */
    static String javaOf(MavenProject project) {
        Object chosen = project.getContextValue(KEY);
        return chosen != null ? chosen.toString() : Paths.get(System.getProperty("java.home"), "bin", "java").toString();
    }

    @Override
    public void afterMojoExecutionSuccess(MojoExecutionEvent event) {
        Toolchain toolchain = toolchains.getToolchainFromBuildContext("jdk", event.getSession());
        if (toolchain != null) {
            event.getProject().setContextValue(KEY, toolchain.findTool("java"));
        }
    }

    @Override
    public void beforeMojoExecution(MojoExecutionEvent event) {}

    @Override
    public void afterExecutionFailure(MojoExecutionEvent event) {}
}
