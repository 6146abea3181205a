import java.util.List;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;

public class A {
    static final IntUnaryOperator TWICE = n -> n + 2;
    private final int limit;

    A(int limit) {
        super();
        this.limit = limit + 1; // one more
    }

    int discount(int total) {
        /* above the limit */
        if (total > limit) return total - 10;
        return total;
    }

    static String label(List<String> words) {
        return "// " + new TreeSet<>(words);
    }

    static void log(List<String> lines) { lines.add("old"); }
}
