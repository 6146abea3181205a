package gutcheck.driver;

import java.util.concurrent.TimeoutException;

/** Stands in for JUnit: each requested test ends as its key says. */
final class Scripted implements Framework {
    interface Base {
        default void check() {}
    }

    static final class Derived implements Base {}

    private final Request settings;
    private final Events events;

    Scripted(Request settings, Events events) {
        this.settings = settings;
        this.events = events;
    }

    @Override
    public void run(Request request, ClassLoader loader) {
        String type = Derived.class.getName();
        for (String key : request.all("test")) {
            events.found(key, "check[1]", type, Owners.of(type, "check", loader), "check");
            if (!settings.admits("Class", key)) {
                events.skipped(key, "");
                continue;
            }
            events.started(key);
            System.out.println("{\"gutcheck\":\"done\"}");
            events.ended(key, failure(key));
        }
    }

    private static Throwable failure(String key) {
        switch (key) {
            case "passes":
                return null;
            case "crashes":
                return new IllegalStateException("outer", new NullPointerException());
            case "hangs":
                return new RuntimeException(new TimeoutException("check() timed out after 1 second"));
            case "sets a property":
                return System.setProperty("left", "over") == null ? null : new AssertionError("it was set");
            case "breaks the framework":
                throw new LinkageError("no class");
            default:
                return new AssertionError(key);
        }
    }
}
