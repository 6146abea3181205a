import gutcheck.runtime.Guards;
import gutcheck.runtime.Turn;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.*;
import java.util.concurrent.CompletableFuture;
import java.util.function.*;
import java.util.stream.*;

/** Prints "NAME: HIGH | LOW" for several types, as a stub would ask for them. */
public class Values {
    static class Type<T> {}
    enum Size { S, M, L }
    record Line(String item, List<Integer> counts) {}
    record Age(int years) { Age { if (years < 0 || years > 150) throw new IllegalArgumentException(); } }
    record Box<T>(T content) {}
    static class Node { final long id; Node next; String homeDir; Node() { throw new IllegalStateException(); } { id = 1; } }
    sealed interface Shape permits Circle, Square {}
    record Circle(short radius) implements Shape {}
    record Square(byte side) implements Shape {}
    abstract static class Unbuildable {}

    static final Guards GUARDS = new Guards("", false);
    static final List<String> HITS = new ArrayList<>();

    public static <T> void main(String[] arguments) {
        show("decimal", new Type<BigDecimal>() {});
        show("date", new Type<LocalDate>() {});
        show("path", new Type<Path>() {});
        show("enum", new Type<EnumSet<Size>>() {});
        show("array", new Type<double[]>() {});
        show("nested", new Type<Map<Size, ? extends Line>>() {});
        show("optional", new Type<Optional<String>>() {});
        show("future", new Type<CompletableFuture<Boolean>>() {});
        show("validated", new Type<Age>() {});
        show("sealed", new Type<Shape>() {});
        show("variant seen", new Type<Shape>() {}, new Square((byte) 1));
        show("generic seen", new Type<Box<T>>() {}, new Box<>(List.of(1L)));
        show("path seen", new Type<String>() {}, "/var/cache");
        show("mixed", new Type<T>() {}, 1, "one");
        show("unbuildable", new Type<Unbuildable>() {});
        use("stream", new Type<Stream<Size>>() {}, stream -> stream.collect(Collectors.toList()));
        use("function", new Type<Function<String, List<Integer>>>() {}, function -> function.apply(""));
        use("object", new Type<Node>() {}, node -> node.id + " " + node.next.id + " " + node.homeDir);
    }

    static void show(String name, Type<?> type, Object... seen) {
        begin("0 - 0", "");
        Arrays.stream(seen).forEach(result -> call("returned", result));
        String sample = last("\"sample\":\"(.*)\"");
        System.out.println(name + ": " + Stream.of("high", "low").map(value -> {
            begin("1 " + value + " 0", sample);
            call("wrong", type);
            return last("\"wrong\":\"(.*)\",").replace("\\\"", "\"") + (last("\"standIn\":(true)").isEmpty() ? "" : " (stand-in)");
        }).collect(Collectors.joining(" | ")));
    }

    @SuppressWarnings("unchecked")
    static <T> void use(String name, Type<T> type, Function<T, Object> read) {
        System.out.println(name + ": " + Stream.of("high", "low").map(value -> {
            begin("1 " + value + " 0", "");
            return read.apply((T) call("wrong", type)).toString();
        }).collect(Collectors.joining(" | ")));
    }

    static void begin(String mutant, String sample) {
        HITS.clear();
        Guards.begin(new Turn(mutant, sample, true, HITS::add));
    }

    static Object call(String verb, Object operand) {
        return GUARDS.apply(1, new Object[0]).apply(verb, operand);
    }

    static String last(String pattern) {
        return HITS.stream().map(java.util.regex.Pattern.compile(pattern)::matcher).filter(matcher -> matcher.find())
                .map(matcher -> matcher.group(1)).reduce("", (earlier, later) -> later);
    }
}
