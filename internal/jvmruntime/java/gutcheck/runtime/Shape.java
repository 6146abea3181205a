package gutcheck.runtime;

import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** A class with its type arguments, declared or seen. As text, it is the sample of the guard protocol. */
final class Shape {
    static final Shape UNKNOWN = new Shape(null);
    /** The results had different types, so no one value is sure to fit every caller. */
    static final Shape MIXED = new Shape(null);
    /** A string that names a file. */
    static final Shape PATH_TEXT = new Shape(String.class, new Shape(Path.class));

    final Class<?> raw;
    /** For an array, its element. */
    private final List<Shape> arguments;

    Shape(Class<?> raw, Shape... arguments) {
        this(raw, Arrays.asList(arguments));
    }

    Shape(Class<?> raw, List<Shape> arguments) {
        this.raw = raw;
        this.arguments = arguments;
    }

    static Shape of(Type type, Map<Type, Shape> variables) {
        if (type instanceof Class) {
            Class<?> raw = (Class<?>) type;
            return raw.isArray() ? new Shape(raw, of(raw.getComponentType(), variables)) : new Shape(raw);
        }
        if (type instanceof ParameterizedType) {
            List<Shape> arguments = new ArrayList<>();
            for (Type argument : ((ParameterizedType) type).getActualTypeArguments()) {
                arguments.add(of(argument, variables));
            }
            return new Shape((Class<?>) ((ParameterizedType) type).getRawType(), arguments);
        }
        if (type instanceof GenericArrayType) {
            Shape element = of(((GenericArrayType) type).getGenericComponentType(), variables);
            return element.raw == null ? UNKNOWN : new Shape(Array.newInstance(element.raw, 0).getClass(), element);
        }
        if (type instanceof WildcardType) {
            Type bound = ((WildcardType) type).getUpperBounds()[0];
            return bound == Object.class ? UNKNOWN : of(bound, variables);
        }
        return variables.getOrDefault(type, UNKNOWN);
    }

    /** Reads what toString wrote. */
    static Shape parse(String text, ClassLoader loader) {
        return text.isEmpty() ? UNKNOWN : OwnWork.attempt(
                () -> read(Arrays.asList(text.split("(?<=[()])|(?=[()])")).iterator(), loader), UNKNOWN);
    }

    private static Shape read(Iterator<String> tokens, ClassLoader loader) {
        String name = tokens.next();
        if (name.equals(")")) {
            return null;
        }
        tokens.next();
        List<Shape> arguments = new ArrayList<>();
        for (Shape argument = read(tokens, loader); argument != null; argument = read(tokens, loader)) {
            arguments.add(argument);
        }
        if (name.equals("!")) {
            return MIXED;
        }
        Class<?> raw = name.equals("?") ? null : OwnWork.attempt(() -> Class.forName(name, false, loader), null);
        return raw == null ? UNKNOWN : new Shape(raw, arguments);
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner("", (this == MIXED ? "!" : raw == null ? "?" : raw.getName()) + "(", ")");
        for (Shape argument : arguments) {
            text.add(argument.toString());
        }
        return text.toString();
    }

    boolean is(Class<?> type) {
        return raw != null && type.isAssignableFrom(raw);
    }

    boolean isNamed(String name) {
        return raw != null && raw.getName().equals(name);
    }

    Shape argument(int index) {
        return index < arguments.size() ? arguments.get(index) : UNKNOWN;
    }

    /** Marks a string, or the strings in a container, as names of files. */
    Shape asPath() {
        if (raw == String.class) {
            return PATH_TEXT;
        }
        return arguments.size() == 1 ? new Shape(raw, arguments.get(0).asPath()) : this;
    }

    /** Fills what this declared type leaves open from a type that was seen. */
    Shape refine(Shape seen) {
        if (raw == null || raw == Object.class && seen.raw != null) {
            return seen;
        }
        if (!seen.is(raw)) {
            return this;
        }
        boolean open = Modifier.isAbstract(raw.getModifiers()) && !raw.isArray() && !Containers.isContainer(raw);
        if (seen.raw != raw && (open || !Reflect.isPlatform(raw)) && !seen.raw.isEnum()) {
            return seen;
        }
        List<Shape> refined = new ArrayList<>();
        for (int i = 0; i < Math.max(arguments.size(), seen.arguments.size()); i++) {
            refined.add(argument(i).refine(seen.argument(i)));
        }
        return new Shape(seen.raw.isEnum() ? seen.raw : raw, refined);
    }

    /** Returns what two results have in common. */
    Shape common(Shape other) {
        if (this == UNKNOWN || other == UNKNOWN) {
            return this == UNKNOWN ? other : this;
        }
        if (raw != other.raw || raw == null) {
            return MIXED;
        }
        List<Shape> shared = new ArrayList<>();
        for (int i = 0; i < Math.max(arguments.size(), other.arguments.size()); i++) {
            shared.add(argument(i).common(other.argument(i)));
        }
        return new Shape(raw, shared);
    }

    /** Returns what the type variables of the class and of its supertypes stand for. */
    Map<Type, Shape> variables() {
        Map<Type, Shape> variables = new HashMap<>();
        TypeVariable<?>[] own = raw.getTypeParameters();
        for (int i = 0; i < own.length; i++) {
            variables.put(own[i], argument(i));
        }
        List<Type> supertypes = new ArrayList<>(Arrays.asList(raw.getGenericInterfaces()));
        if (raw.getGenericSuperclass() != null) {
            supertypes.add(raw.getGenericSuperclass());
        }
        for (Type supertype : supertypes) {
            variables.putAll(of(supertype, variables).variables());
        }
        return variables;
    }
}
