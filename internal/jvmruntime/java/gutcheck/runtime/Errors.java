package gutcheck.runtime;

import java.lang.reflect.Constructor;

/** Builds and throws the error that is a function's low value. */
final class Errors {
    private Errors() {}

    /**
     * Returns an error of the first type that can be built. A test that expects the function's own error must pass
     * under it, or that test would seem to check the side with no error too.
     */
    static Throwable like(Class<?>... types) {
        for (Class<?> type : types) {
            Throwable error = OwnWork.attempt(() -> (Throwable) construct(type), null);
            if (error != null) {
                return error;
            }
        }
        return new IllegalStateException(Wrong.TEXT);
    }

    static Object construct(Class<?> type) throws ReflectiveOperationException {
        if (type == null || !Throwable.class.isAssignableFrom(type)) {
            return null;
        }
        for (Constructor<?> constructor : type.getConstructors()) {
            if (constructor.getParameterCount() == 1 && constructor.getParameterTypes()[0] == String.class) {
                return OwnWork.attempt(() -> constructor.newInstance(Wrong.TEXT), Reflect.allocate(type));
            }
        }
        return Reflect.allocate(type);
    }

    /** Throws an error whether or not it is a checked one. */
    @SuppressWarnings("unchecked")
    static <E extends Throwable> void raise(Throwable error) throws E {
        throw (E) error;
    }
}
