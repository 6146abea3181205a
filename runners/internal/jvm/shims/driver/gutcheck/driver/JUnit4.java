package gutcheck.driver;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import junit.framework.TestCase;
import org.junit.Test;
import org.junit.experimental.categories.Category;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Drives JUnit 4, for a project without the Platform. A test's key is the class that runs it and its description. */
final class JUnit4 extends RunListener implements Framework {
    private final Request settings;
    private final Events events;
    private final Set<String> ended = new HashSet<>();
    private final Map<String, String> assumed = new HashMap<>();
    private final Map<String, Throwable> failures = new HashMap<>();
    private ClassLoader loader;
    private String running;
    private String current;

    JUnit4(Request settings, Events events) {
        this.settings = settings;
        this.events = events;
    }

    @Override
    public void run(Request request, ClassLoader currentLoader) throws ReflectiveOperationException {
        loader = currentLoader;
        ended.clear();
        assumed.clear();
        failures.clear();
        Set<String> classes = new LinkedHashSet<>(request.all("class"));
        request.all("test").forEach(key -> classes.add(key.substring(0, key.indexOf('/'))));
        for (String name : classes) {
            Class<?> type = Class.forName(name, false, loader);
            if (isTestClass(type)) {
                running = name;
                run(org.junit.runner.Request.aClass(type).getRunner(), request.all("test"));
            }
        }
    }

    private void run(Runner runner, List<String> keys) {
        Filter filter = new Filter() {
            @Override
            public boolean shouldRun(Description node) {
                if (!node.isTest()) {
                    return node.getChildren().stream().anyMatch(this::shouldRun);
                }
                return admits(node) && (keys.isEmpty() || keys.contains(key(node)));
            }

            @Override
            public String describe() {
                return "the requested tests";
            }
        };
        try {
            filter.apply(runner);
        } catch (NoTestsRemainException none) {
            return;
        }
        forEachOpenTest(runner.getDescription(), this::announce);
        JUnitCore core = new JUnitCore();
        core.addListener(this);
        events.group();
        core.run(runner);
    }

    private static boolean isTestClass(Class<?> type) {
        RunWith outer = type.getEnclosingClass() == null ? null : type.getEnclosingClass().getAnnotation(RunWith.class);
        boolean inner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
        if (Modifier.isAbstract(type.getModifiers()) || inner
                || outer != null && outer.value().getSimpleName().equals("Enclosed")) {
            return false;
        }
        return type.isAnnotationPresent(RunWith.class) || TestCase.class.isAssignableFrom(type)
                || Arrays.stream(type.getMethods()).anyMatch(method -> method.isAnnotationPresent(Test.class));
    }

    private boolean admits(Description test) {
        List<Class<?>> categories = new ArrayList<>();
        Class<?> type = load(test.getClassName());
        for (Category category : Arrays.asList(test.getAnnotation(Category.class), type.getAnnotation(Category.class))) {
            categories.addAll(Arrays.asList(category == null ? new Class<?>[0] : category.value()));
        }
        return (!settings.has("includeTag") || isAmong(categories, settings.all("includeTag")))
                && !isAmong(categories, settings.all("excludeTag")) && settings.admits(test.getClassName(), method(test));
    }

    private boolean isAmong(List<Class<?>> categories, List<String> names) {
        return names.stream().map(this::load)
                .anyMatch(named -> named != Object.class && categories.stream().anyMatch(named::isAssignableFrom));
    }

    /** Returns Object for a name that is no class, as some runners' descriptions have. */
    private Class<?> load(String name) {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException unknown) {
            return Object.class;
        }
    }

    @Override
    public void testStarted(Description test) {
        current = key(test);
        announce(test);
        events.started(current);
    }

    @Override
    public void testFailure(Failure failure) {
        if (key(failure.getDescription()).equals(current)) {
            failures.putIfAbsent(current, failure.getException());
        } else {
            forEachOpenTest(failure.getDescription(), test -> end(key(test), failure.getException()));
        }
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        if (key(failure.getDescription()).equals(current)) {
            assumed.put(current, failure.getMessage());
        } else {
            skip(failure.getDescription(), failure.getMessage());
        }
    }

    @Override
    public void testIgnored(Description node) {
        skip(node, "");
    }

    private void skip(Description node, String reason) {
        forEachOpenTest(node, test -> {
            assumed.put(key(test), reason);
            end(key(test), null);
        });
    }

    @Override
    public void testFinished(Description test) {
        end(key(test), failures.get(key(test)));
        current = null;
    }

    private void end(String key, Throwable failure) {
        ended.add(key);
        if (failure == null && assumed.containsKey(key)) {
            events.skipped(key, assumed.get(key));
        } else {
            events.ended(key, failure);
        }
    }

    private void forEachOpenTest(Description node, Consumer<Description> action) {
        if (node.getMethodName() != null && node.isTest() && !ended.contains(key(node))) {
            action.accept(node);
        }
        node.getChildren().forEach(child -> forEachOpenTest(child, action));
    }

    private void announce(Description test) {
        events.found(key(test), String.valueOf(test.getMethodName()), test.getClassName(),
                Owners.of(test.getClassName(), method(test), loader), method(test));
    }

    private String key(Description test) {
        return running + "/" + test.getDisplayName();
    }

    /** Drops what a parameterized runner adds to the method's name. */
    private static String method(Description test) {
        return test.getMethodName() == null ? "" : test.getMethodName().replaceFirst("(?s)\\[.*", "");
    }
}
