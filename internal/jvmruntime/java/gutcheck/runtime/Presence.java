package gutcheck.runtime;

import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** Tells a result that is there from null, nothing and an error result. */
final class Presence {
    private static final Object[] EMPTY = {
        Optional.empty(), OptionalInt.empty(), OptionalLong.empty(), OptionalDouble.empty(),
    };

    private Presence() {}

    static boolean isAbsent(Object result) {
        if (result == null) {
            return true;
        }
        for (Object empty : EMPTY) {
            if (empty.equals(result)) {
                return true;
            }
        }
        if (result.getClass() == CompletableFuture.class) {
            return isAbsent(((CompletableFuture<?>) result).getNow(null));
        }
        String type = result.getClass().getName();
        if (type.equals("kotlin.Result")) {
            return isAbsent(OwnWork.attempt(() -> Reflect.fields(result.getClass()).get(0).get(result), null));
        }
        return type.equals("kotlin.Unit") || type.equals("kotlin.Result$Failure");
    }

    /** Returns the way in which a type says "no result". */
    static Object absent(Shape shape) throws ReflectiveOperationException {
        for (Object empty : EMPTY) {
            if (shape.raw == empty.getClass()) {
                return empty;
            }
        }
        if (shape.raw != null && shape.raw != Object.class && shape.raw.isAssignableFrom(CompletableFuture.class)) {
            return CompletableFuture.completedFuture(absent(shape.argument(0)));
        }
        if (shape.isNamed("kotlin.Result")) {
            Object result = Reflect.allocate(shape.raw);
            Reflect.fields(shape.raw).get(0).set(result, absent(shape.argument(0)));
            return result;
        }
        return shape.isNamed("kotlin.Unit") ? shape.raw.getField("INSTANCE").get(null) : null;
    }

    static String kind(Object result) {
        if (result instanceof Number) {
            return "number";
        }
        if (result instanceof Boolean) {
            return "boolean";
        }
        return result instanceof CharSequence ? "text" : "other";
    }
}
