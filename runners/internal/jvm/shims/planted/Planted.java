/** The two functions of the self-check. */
public final class Planted {
    /** A test pins this result. */
    public static int add(int a, int b) {
        return a + b; // was: return a - b;
    }

    /** The test of this one compares it with itself. */
    public static int total(int price, int quantity) {
        return price * quantity; // was: return price + quantity;
    }
}
