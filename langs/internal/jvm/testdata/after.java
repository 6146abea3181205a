import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

public class A {
    static final IntUnaryOperator TWICE = n -> n * 2;
    private final int limit;

    A(int limit) {
        super();
        this.limit = limit;
    }

    public int discount(final int total) {
        if (total >= limit) return total - 10;
        else if (total < 0) // unrun
            throw new IllegalArgumentException(); // unrun
        return total; // unrun
    }

    static String label(List<String> words) {
        List<String> none = new ArrayList<>();
        none.forEach(word ->
            System.out.println(word)); // unrun
        words.removeIf(word -> word.length() > 5 && word.isEmpty());
        byte kind = switch (words.size()) {
            case 0 -> 0; // unrun
            default -> 1;
        };
        switch (kind) {
            case 0 -> none.clear(); // unrun
            default -> none.add("");
        }
        switch (kind) {
            case 1:
            case 2:
                break;
            default:
                none.clear(); // unrun
        }
        Object first = words.get(0);
        if (!(first instanceof String text))
            return ""; // unrun
        int number;
        outer:
        for (;;) { number = 1; break outer; }
        try {
            Integer.parseInt(text);
        } catch (NumberFormatException ignored) { // handler
        }
        return text.concat("" + number);
    }

    static void log(List<String> lines) {}

    public static void main(String[] args) {
        List<String> lines = new ArrayList<>();
        log(lines);
        int line = new Throwable().getStackTrace()[0].getLineNumber();
        System.out.println(List.of(TWICE.applyAsInt(5), new A(100).discount(100), label(new ArrayList<>(List.of("x"))), lines, line));
    }
}
