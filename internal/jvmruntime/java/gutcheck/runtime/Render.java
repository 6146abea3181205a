package gutcheck.runtime;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;

/** Writes values as source text, for receipts. It never calls a project's toString, which may have effects. */
final class Render {
    private static final int MAX_LENGTH = 200;
    private static final int MAX_DEPTH = 3;
    private static final int MAX_PARTS = 8;
    private static final String MORE = "...";

    private final boolean kotlin;

    Render(boolean kotlin) {
        this.kotlin = kotlin;
    }

    String value(Object value) {
        return list(new Object[] {value});
    }

    /** Returns "" for a value that cannot be shown without using it up, such as a stream or a function. */
    String wrong(Object value) {
        String text = value(value);
        return text.equals(MORE) ? "" : text;
    }

    String list(Object[] values) {
        return cut(OwnWork.attempt(() -> joined(Arrays.asList(values), 0), MORE));
    }

    private static String cut(String text) {
        return text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) + MORE : text;
    }

    private String joined(Iterable<?> values, int depth) throws ReflectiveOperationException {
        StringJoiner text = new StringJoiner(", ");
        int count = 0;
        for (Object value : values) {
            if (depth > MAX_DEPTH || count++ == MAX_PARTS) {
                return text.add(MORE).toString();
            }
            text.add(text(value, depth + 1));
        }
        return text.toString();
    }

    private String text(Object value, int depth) throws ReflectiveOperationException {
        if (value == null) {
            return "null";
        }
        if (value instanceof Enum) {
            return ((Enum<?>) value).getDeclaringClass().getSimpleName() + "." + ((Enum<?>) value).name();
        }
        Class<?> type = value.getClass();
        if (type.getName().equals("kotlin.Unit")) {
            return "Unit";
        }
        if (type.isArray()) {
            return array(value, depth);
        }
        if (Reflect.isPlatform(type)) {
            String container = container(value, depth);
            return container != null ? container : scalar(value);
        }
        if (type.isSynthetic() || type.isAnonymousClass() || Proxy.isProxyClass(type)) {
            return MORE;
        }
        List<Object> parts = new ArrayList<>();
        for (Field field : Reflect.fields(type)) {
            if (!field.isSynthetic() && !Modifier.isTransient(field.getModifiers())) {
                parts.add(field.get(value));
            }
        }
        if (type.getName().equals("kotlin.Result")) {
            return call(Presence.isAbsent(value) ? "Result.failure" : "Result.success", parts, depth);
        }
        return call((kotlin ? "" : "new ") + type.getSimpleName(), parts, depth);
    }

    private String array(Object array, int depth) throws ReflectiveOperationException {
        List<Object> elements = new ArrayList<>();
        for (int i = 0; i < Array.getLength(array) && i <= MAX_PARTS; i++) {
            elements.add(Array.get(array, i));
        }
        Class<?> element = array.getClass().getComponentType();
        if (kotlin) {
            return call(element.isPrimitive() ? element.getName() + "ArrayOf" : "arrayOf", elements, depth);
        }
        return "new " + element.getSimpleName() + "[] {" + joined(elements, depth) + "}";
    }

    private String container(Object value, int depth) throws ReflectiveOperationException {
        if (value instanceof Collection) {
            String name = value instanceof Set ? kotlin ? "setOf" : "Set.of" : kotlin ? "listOf" : "List.of";
            return call(name, (Collection<?>) value, depth);
        } else if (value instanceof Map) {
            return call(kotlin ? "mapOf" : "Map.of", ((Map<?, ?>) value).entrySet(), depth);
        } else if (value instanceof Map.Entry) {
            Map.Entry<?, ?> entry = (Map.Entry<?, ?>) value;
            return text(entry.getKey(), depth) + (kotlin ? " to " : ", ") + text(entry.getValue(), depth);
        } else if (value instanceof Optional) {
            Object held = ((Optional<?>) value).orElse(null);
            return held == null ? "Optional.empty()" : call("Optional.of", Collections.singleton(held), depth);
        } else if (value instanceof CompletableFuture && ((CompletableFuture<?>) value).isDone()) {
            return call("completedFuture", Collections.singleton(((CompletableFuture<?>) value).join()), depth);
        }
        return null;
    }

    private String scalar(Object value) {
        if (value instanceof CharSequence) {
            String quoted = Json.quote(cut(value.toString()));
            return kotlin ? quoted.replace("$", "\\$") : quoted;
        } else if (value instanceof Character) {
            String quoted = Json.quote(value.toString());
            return "'" + quoted.substring(1, quoted.length() - 1).replace("'", "\\'") + "'";
        } else if (value instanceof Long || value instanceof Float) {
            return value + (value instanceof Long ? "L" : "f");
        } else if (value instanceof BigDecimal) {
            return (kotlin ? "" : "new ") + "BigDecimal(\"" + value + "\")";
        } else if (value instanceof Number || value instanceof Boolean) {
            return value.toString();
        }
        if (value instanceof Path) {
            return "Path.of(" + Json.quote(value.toString()) + ")";
        }
        String name = value.getClass().getSimpleName();
        if (value.getClass().getName().startsWith("java.time.")) {
            return name + ".parse(\"" + value + "\")";
        }
        return value instanceof Comparable ? name + "(" + Json.quote(value.toString()) + ")" : MORE;
    }

    private String call(String name, Iterable<?> arguments, int depth) throws ReflectiveOperationException {
        return name + "(" + joined(arguments, depth) + ")";
    }
}
