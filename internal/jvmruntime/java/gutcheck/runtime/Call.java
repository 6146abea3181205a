package gutcheck.runtime;

import java.lang.reflect.ParameterizedType;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** One call of a guarded function, or one evaluation of a switch, which has no arguments. */
final class Call implements BiFunction<String, Object, Object> {
    private final Turn turn;
    private final Trace trace;
    private final Render render;
    private final Object[] arguments;
    private final boolean on;
    private final long number;
    /** The arguments as they were on entry; null for all but the first few calls. */
    private final String described;
    private boolean returnsNothing;

    Call(Turn turn, int guard, Object[] arguments, Render render, boolean limited) {
        this.turn = turn;
        this.trace = turn.trace(guard);
        this.render = render;
        this.arguments = arguments;
        this.on = turn.guard == guard;
        this.number = trace.enter(on && limited && turn.limited);
        this.described = arguments != null && !on && Trace.isDescribed(number) ? render.list(arguments) : null;
    }

    @Override
    public Object apply(String verb, Object operand) {
        switch (verb) {
            case "on":
                return on;
            case "skips":
                return skips((Class<?>) operand);
            case "wrong":
                return wrong(operand, false);
            case "wrong path":
                return wrong(operand, true);
            case "nullable":
                // Only the compiler knew that the result may be absent, and a test for that is then sound.
                trace.returned(number, null);
                return null;
            case "returned":
                returned(operand);
                return null;
            case "threw":
                threw((Throwable) operand);
                return null;
            default:
                throw new IllegalArgumentException(verb);
        }
    }

    /** Serves a function that returns nothing. Its low value is an error of the type that it throws itself. */
    private boolean skips(Class<?> thrown) {
        returnsNothing = true;
        if (described != null) {
            trace.called(described, "");
        }
        if (on && turn.value.equals("low")) {
            Throwable error = Errors.like(Shape.parse(turn.sample, loader(thrown)).raw, thrown);
            trace.gutted("throw " + error.getClass().getSimpleName(), false);
            Errors.<RuntimeException>raise(error);
        }
        return on;
    }

    /** The token is an anonymous subclass that names the declared type, or null if the source declares none. */
    private Object wrong(Object token, boolean path) {
        Shape declared = OwnWork.attempt(() -> declaredType(token), Shape.UNKNOWN);
        Shape shape = declared.refine(Shape.parse(turn.sample, loader(token == null ? null : token.getClass())));
        Shape wanted = path ? shape.asPath() : shape;
        Wrong builder = new Wrong(!turn.value.equals("low"), turn.small);
        Object value;
        if (turn.value.equals("identity") && arguments.length > 0) {
            value = arguments[0];
        } else if (turn.value.equals("empty")) {
            value = OwnWork.attempt(() -> Presence.absent(wanted), null);
        } else {
            value = builder.build(wanted);
        }
        if (number == 1) {
            trace.gutted(render.wrong(value), builder.usedStandIn());
        }
        return value;
    }

    private static Shape declaredType(Object token) {
        if (token == null) {
            return Shape.UNKNOWN;
        }
        ParameterizedType named = (ParameterizedType) token.getClass().getGenericSuperclass();
        return Shape.of(named.getActualTypeArguments()[0], Collections.emptyMap());
    }

    private static ClassLoader loader(Class<?> near) {
        ClassLoader loader = near == null ? null : near.getClassLoader();
        return loader != null ? loader : Thread.currentThread().getContextClassLoader();
    }

    private void returned(Object result) {
        if (result != null && result.getClass() == CompletableFuture.class) {
            CompletableFuture<?> future = (CompletableFuture<?>) result;
            future.whenComplete((value, error) -> {
                if (error != null) {
                    threw(error);
                } else {
                    settled(future);
                }
            });
        } else {
            settled(result);
        }
    }

    private void settled(Object result) {
        trace.returned(number, result);
        if (described != null) {
            trace.called(described, render.value(result));
        }
    }

    private void threw(Throwable error) {
        trace.threw(error, returnsNothing);
        if (described != null && !returnsNothing) {
            trace.called(described, "");
        }
    }
}
