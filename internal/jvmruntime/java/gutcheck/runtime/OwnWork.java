package gutcheck.runtime;

import java.util.concurrent.Callable;

/** Marks the run-time's own work, so that project code that it happens to run is neither counted nor gutted. */
final class OwnWork {
    private static final ThreadLocal<Boolean> UNDER_WAY = new ThreadLocal<>();

    private OwnWork() {}

    static boolean isUnderWay() {
        return UNDER_WAY.get() != null;
    }

    /** Returns what the work gives, or the fallback if it throws: no fault of a guard may reach project code. */
    static <T> T attempt(Callable<T> work, T fallback) {
        Boolean outer = UNDER_WAY.get();
        UNDER_WAY.set(Boolean.TRUE);
        try {
            return work.call();
        } catch (Exception | LinkageError | AssertionError | StackOverflowError failure) {
            return fallback;
        } finally {
            UNDER_WAY.set(outer);
        }
    }
}
