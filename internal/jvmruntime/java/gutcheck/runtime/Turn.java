package gutcheck.runtime;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Consumer;

/** A stretch of time with one mutant and one test. Each guard reports anew in each turn. */
public final class Turn {
    /** Starts the sample of a guard that the unmutated run called very often. */
    private static final String BUSY = "*";

    final int guard;
    final String value;
    final boolean small;
    final String sample;
    /** Whether very many calls of the mutant mean an endless loop, and a driver is there to report that. */
    final boolean limited;

    private final Consumer<String> sink;
    private final ConcurrentMap<Integer, Trace> traces = new ConcurrentHashMap<>();

    /** Takes the protocol's mutant line and sample. The sink gets the members of each hit's JSON object. */
    public Turn(String mutant, String sample, boolean driven, Consumer<String> sink) {
        String[] words = mutant.trim().split(" ");
        this.guard = Integer.parseInt(words[0]);
        this.value = words[1];
        this.small = words[2].equals("1");
        boolean busy = sample.startsWith(BUSY);
        this.limited = driven && !busy;
        this.sample = busy ? sample.substring(BUSY.length()) : sample;
        this.sink = sink;
    }

    static String sample(String shape, boolean busy) {
        return busy ? BUSY + shape : shape;
    }

    Trace trace(int id) {
        Trace trace = traces.get(id);
        if (trace == null) {
            traces.putIfAbsent(id, new Trace(id, sink));
            trace = traces.get(id);
        }
        return trace;
    }
}
