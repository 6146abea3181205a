package gutcheck.runtime;

import java.util.function.BiFunction;

/**
 * The door through which stubs enter. Stubs are compiled without this package, so the two share only JDK types:
 * a guard's id and arguments go in, and a {@link Call} comes out. The id of an old body is negated: it is hit only
 * when it is on, and its calls are not limited, since no run showed how many to expect.
 */
public final class Guards implements BiFunction<Integer, Object[], BiFunction<String, Object, Object>> {
    private static volatile Turn turn;

    private final Render render;

    /** Joins the turn of the driver in this process, or else the run that the guard protocol names. */
    public Guards(String stateFolder, boolean kotlin) {
        render = new Render(kotlin);
        synchronized (Guards.class) {
            if (turn == null) {
                turn = RunFolder.turn(stateFolder);
            }
        }
    }

    /** Makes all guards of this process follow a new turn. */
    public static synchronized void begin(Turn next) {
        turn = next;
    }

    @Override
    public BiFunction<String, Object, Object> apply(Integer guard, Object[] arguments) {
        Turn current = turn;
        if (current == null || guard < 0 && -guard != current.guard || OwnWork.isUnderWay()) {
            return null;
        }
        return new Call(current, Math.abs(guard), arguments, render, guard > 0);
    }
}
