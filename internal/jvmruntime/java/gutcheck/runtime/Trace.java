package gutcheck.runtime;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** What one guard saw in one turn. It reports only what is new. */
final class Trace {
    private static final int DESCRIBED_CALLS = 4;
    private static final int SAMPLED_CALLS = 64;
    private static final long BUSY_CALLS = 10_000;
    /** A hundred times what a guard that was not busy can have seen. */
    private static final long MOST_CALLS = 100 * BUSY_CALLS;

    private final int guard;
    private final Consumer<String> sink;
    private final AtomicLong calls = new AtomicLong();
    private final Set<String> reported = ConcurrentHashMap.newKeySet();
    private Shape seen;

    Trace(int guard, Consumer<String> sink) {
        this.guard = guard;
        this.sink = sink;
    }

    /** Counts a call and returns its number. It ends a mutant's endless loop by throwing. */
    long enter(boolean limited) {
        long number = calls.incrementAndGet();
        if (number == 1) {
            report("\"loading\":" + isLoadingClass());
        } else if (number == BUSY_CALLS) {
            reportSample();
        } else if (limited && number > MOST_CALLS) {
            report("\"endless\":true");
            throw new OutOfCalls();
        }
        return number;
    }

    static boolean isDescribed(long call) {
        return call <= DESCRIBED_CALLS;
    }

    void called(String arguments, String result) {
        report("\"calls\":[{\"args\":" + Json.quote(arguments) + ",\"result\":" + Json.quote(result) + "}]");
    }

    void returned(long call, Object result) {
        if (Presence.isAbsent(result)) {
            report("\"absent\":true");
        } else if (call <= SAMPLED_CALLS || seen == null) {
            report("\"present\":true,\"kind\":\"" + Presence.kind(result) + "\"");
            sample(result);
        }
    }

    /** With keep set, the type of the error becomes the sample: the low value of a function that only throws. */
    void threw(Throwable error, boolean keep) {
        report("\"threw\":true");
        if (keep && seen == null) {
            sample(error);
        }
    }

    void gutted(String wrong, boolean standIn) {
        report("\"wrong\":" + Json.quote(wrong) + ",\"standIn\":" + standIn);
    }

    private void sample(Object result) {
        Shape shape = OwnWork.attempt(() -> Samples.of(result), Shape.UNKNOWN);
        synchronized (this) {
            seen = seen == null ? shape : seen.common(shape);
        }
        reportSample();
    }

    private synchronized void reportSample() {
        String sample = Turn.sample(seen == null ? "" : seen.toString(), calls.get() >= BUSY_CALLS);
        // A later sample replaces an earlier one only beside "present".
        boolean present = seen != null && !seen.is(Throwable.class);
        report("\"present\":" + present + ",\"sample\":" + Json.quote(sample));
    }

    private void report(String members) {
        if (!reported.contains(members) && reported.add(members)) {
            sink.accept("\"guard\":" + guard + "," + members);
        }
    }

    /** A class is set up once, so later tests depend on such a call without making it. */
    private static boolean isLoadingClass() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (frame.getMethodName().equals("<clinit>")) {
                return true;
            }
        }
        return false;
    }

    /** Thrown only under a driver, which reports the test as timed out. */
    private static final class OutOfCalls extends Error {
        private static final long serialVersionUID = 1L;

        OutOfCalls() {
            super("gutcheck ended an endless loop");
        }
    }
}
