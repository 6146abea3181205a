package gutcheck.runtime;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/** Learns the type of a result, for a function whose declared type is generic, abstract or missing. */
final class Samples {
    private static final int MAX_DEPTH = 4;
    private static final Pattern PATH = Pattern.compile("(\\.{0,2}/|[A-Za-z]:\\\\)[^\n]*");

    private Samples() {}

    static Shape of(Object value) throws ReflectiveOperationException {
        return of(value, 0);
    }

    private static Shape of(Object value, int depth) throws ReflectiveOperationException {
        if (value == null || depth > MAX_DEPTH) {
            return Shape.UNKNOWN;
        }
        if (value instanceof String) {
            return PATH.matcher((String) value).matches() ? Shape.PATH_TEXT : new Shape(String.class);
        }
        if (value instanceof Enum) {
            return new Shape(((Enum<?>) value).getDeclaringClass());
        }
        Class<?> type = nameable(value.getClass());
        if (type == null) {
            return Shape.UNKNOWN;
        }
        List<Shape> arguments = new ArrayList<>();
        for (Object part : parts(value, type)) {
            arguments.add(of(part, depth + 1));
        }
        return new Shape(type, arguments);
    }

    /** Returns the nearest type that another process can load and that callers may know. */
    private static Class<?> nameable(Class<?> type) {
        if (type.isSynthetic() || Proxy.isProxyClass(type) || type.getName().contains("MockitoMock")) {
            return null;
        }
        boolean hidden = !Modifier.isPublic(type.getModifiers()) && !type.isArray();
        Class<?> container = Containers.interfaceOf(type);
        if (container != null && (hidden || type.getName().startsWith("kotlin."))) {
            return container;
        }
        if (type.isAnonymousClass() || hidden && Reflect.isPlatform(type)) {
            boolean byInterface = type.getInterfaces().length > 0 && type.getSuperclass() == Object.class;
            return byInterface ? type.getInterfaces()[0] : nameable(type.getSuperclass());
        }
        return type;
    }

    /** Returns a value for each type argument, or null in its place. */
    private static Object[] parts(Object value, Class<?> type) throws ReflectiveOperationException {
        if (value instanceof Object[]) {
            return new Object[] {((Object[]) value).length > 0 ? ((Object[]) value)[0] : null};
        }
        if (value instanceof Optional) {
            return new Object[] {((Optional<?>) value).orElse(null)};
        }
        if (value.getClass() == CompletableFuture.class) {
            return new Object[] {((CompletableFuture<?>) value).getNow(null)};
        }
        // Only the JDK's containers are read: any other may be lazy, or a mock that counts calls.
        if (Reflect.isPlatform(value.getClass())) {
            return platformParts(value);
        }
        List<Field> fields = Reflect.fields(type);
        Type[] variables = type.getTypeParameters();
        Object[] parts = new Object[variables.length];
        for (int i = 0; i < variables.length; i++) {
            for (Field field : fields) {
                parts[i] = parts[i] != null ? parts[i] : held(field, value, variables[i]);
            }
        }
        return parts;
    }

    private static Object[] platformParts(Object value) {
        if (value instanceof Map.Entry) {
            return new Object[] {((Map.Entry<?, ?>) value).getKey(), ((Map.Entry<?, ?>) value).getValue()};
        }
        if (value instanceof Map && !((Map<?, ?>) value).isEmpty()) {
            return platformParts(((Map<?, ?>) value).entrySet().iterator().next());
        }
        if (value instanceof Collection && !((Collection<?>) value).isEmpty()) {
            return new Object[] {((Collection<?>) value).iterator().next()};
        }
        return new Object[0];
    }

    /** Returns a value of the type variable from a field of type T or, say, List of T. */
    private static Object held(Field field, Object owner, Type variable) throws ReflectiveOperationException {
        Type type = field.getGenericType();
        Object value = field.get(owner);
        if (type.equals(variable)) {
            return value;
        }
        if (value == null || !(type instanceof ParameterizedType)) {
            return null;
        }
        Object[] parts = platformParts(Reflect.isPlatform(value.getClass()) ? value : null);
        Type[] arguments = ((ParameterizedType) type).getActualTypeArguments();
        for (int i = 0; i < Math.min(parts.length, arguments.length); i++) {
            if (arguments[i].equals(variable)) {
                return parts[i];
            }
        }
        return null;
    }
}
