package gutcheck.driver;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.platform.engine.Filter;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Drives the JUnit Platform, with only what every version since 1.0 has. A test's key is its unique id. */
final class Platform implements Framework, TestExecutionListener {
    private final Request settings;
    private final Events events;
    private final Set<String> ended = new HashSet<>();
    private ClassLoader loader;
    private Launcher launcher;
    private TestPlan plan;

    Platform(Request settings, Events events) {
        this.settings = settings;
        this.events = events;
    }

    @Override
    public void run(Request request, ClassLoader current) throws ReflectiveOperationException {
        if (loader != current) {
            loader = current;
            launcher = openLauncher();
        }
        LauncherDiscoveryRequestBuilder builder = LauncherDiscoveryRequestBuilder.request().filters(filters());
        for (String name : request.all("class")) {
            builder.selectors(DiscoverySelectors.selectClass(Class.forName(name, false, loader)));
        }
        for (String key : request.all("test")) {
            builder.selectors(DiscoverySelectors.selectUniqueId(key));
        }
        for (String parameter : settings.all("parameter")) {
            builder.configurationParameter(parameter.split("=", 2)[0], parameter.split("=", 2)[1]);
        }
        ended.clear();
        launcher.execute(builder.build(), this);
    }

    /** A session, where the version has them, finds the engines and sets up its listeners only once. */
    private static Launcher openLauncher() throws ReflectiveOperationException {
        try {
            Method open = LauncherFactory.class.getMethod("openSession");
            return (Launcher) open.getReturnType().getMethod("getLauncher").invoke(open.invoke(null));
        } catch (NoSuchMethodException older) {
            return LauncherFactory.create();
        }
    }

    private Filter<?>[] filters() {
        List<Filter<?>> filters = new ArrayList<>();
        if (settings.has("includeTag")) {
            filters.add(TagFilter.includeTags(settings.all("includeTag")));
        }
        if (settings.has("excludeTag")) {
            filters.add(TagFilter.excludeTags(settings.all("excludeTag")));
        }
        if (settings.has("includeEngine")) {
            filters.add(EngineFilter.includeEngines(settings.all("includeEngine")));
        }
        if (settings.has("excludeEngine")) {
            filters.add(EngineFilter.excludeEngines(settings.all("excludeEngine")));
        }
        filters.add((PostDiscoveryFilter) descriptor -> FilterResult.includedIf(admits(descriptor)));
        return filters.toArray(new Filter<?>[0]);
    }

    private boolean admits(TestDescriptor descriptor) {
        TestSource source = descriptor.getSource().orElse(null);
        return !(source instanceof MethodSource)
                || settings.admits(((MethodSource) source).getClassName(), ((MethodSource) source).getMethodName());
    }

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
        plan = started;
        plan.getRoots().forEach(root -> forEachOpenTest(root, this::announce));
    }

    @Override
    public void dynamicTestRegistered(TestIdentifier identifier) {
        if (identifier.isTest()) {
            announce(identifier);
        }
    }

    @Override
    public void executionStarted(TestIdentifier identifier) {
        if (identifier.isTest()) {
            events.started(identifier.getUniqueId());
        } else {
            events.group();
        }
    }

    @Override
    public void executionSkipped(TestIdentifier identifier, String reason) {
        forEachOpenTest(identifier, test -> end(test, TestExecutionResult.aborted(new Throwable(reason))));
    }

    @Override
    public void executionFinished(TestIdentifier identifier, TestExecutionResult result) {
        if (identifier.isTest()) {
            end(identifier, result);
            return;
        }
        events.group();
        if (result.getStatus() == TestExecutionResult.Status.SUCCESSFUL) {
            return;
        }
        if (plan.getChildren(identifier).isEmpty() && identifier.getSource().orElse(null) instanceof MethodSource) {
            // A parameterized test whose arguments failed has no invocation to carry the failure.
            announce(identifier);
            end(identifier, result);
        } else if (plan.getChildren(identifier).isEmpty()) {
            result.getThrowable().ifPresent(events::broken);
        }
        forEachOpenTest(identifier, test -> end(test, result));
    }

    private void end(TestIdentifier test, TestExecutionResult result) {
        ended.add(test.getUniqueId());
        if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            events.skipped(test.getUniqueId(), result.getThrowable().map(Throwable::getMessage).orElse(""));
        } else {
            boolean failed = result.getStatus() == TestExecutionResult.Status.FAILED;
            events.ended(test.getUniqueId(), failed ? result.getThrowable().orElseGet(AssertionError::new) : null);
        }
    }

    private void forEachOpenTest(TestIdentifier node, Consumer<TestIdentifier> action) {
        if (node.isTest() && !ended.contains(node.getUniqueId())) {
            action.accept(node);
        }
        new ArrayList<>(plan.getChildren(node)).forEach(child -> forEachOpenTest(child, action));
    }

    private void announce(TestIdentifier test) {
        MethodSource method = null;
        String className = "";
        String name = test.getDisplayName();
        // The outermost method is the one as written: a dynamic test may name any other as its source.
        for (Optional<TestIdentifier> node = Optional.of(test); node.isPresent(); node = plan.getParent(node.get())) {
            TestSource source = node.get().getSource().orElse(null);
            if (source instanceof MethodSource) {
                method = (MethodSource) source;
                className = method.getClassName();
            } else if (source instanceof ClassSource && className.isEmpty()) {
                className = ((ClassSource) source).getClassName();
            }
        }
        String methodName = method == null ? "" : method.getMethodName();
        events.found(test.getUniqueId(), name, className, Owners.of(className, methodName, loader), methodName);
    }
}
