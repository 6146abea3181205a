package gutcheck.runtime;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Builds the high or the low value of a type. */
final class Wrong {
    static final String TEXT = "gutcheck-wrong";

    private static final int MAX_DEPTH = 5;
    private static final int MAX_OBJECTS = 2000;
    private static final Pattern PATH_NAME =
            Pattern.compile("(path|dir|directory|directories|folder|root|home|cwd|(^|_)location|(^|[^o])file)s?(_*names?)?(_*$|_+(for|of|from)(_|$))");

    final boolean high;

    private final Scalars scalars;
    private int depth;
    private int objects;
    private boolean standIn;

    Wrong(boolean high, boolean small) {
        this(high, small ? Scalars.small(high) : Scalars.huge(high));
    }

    private Wrong(boolean high, Scalars scalars) {
        this.high = high;
        this.scalars = scalars;
    }

    /** Whether the value, or an element of it, is a null in place of a type that could not be built. */
    boolean usedStandIn() {
        return standIn;
    }

    Object build(Shape shape) {
        Object value = part(shape);
        standIn |= value == null && !shape.is(Void.class);
        return value;
    }

    boolean isTooDeep() {
        return depth >= MAX_DEPTH || objects > MAX_OBJECTS;
    }

    private Object part(Shape shape) {
        if (shape.raw == null) {
            return null;
        }
        depth++;
        try {
            return OwnWork.attempt(() -> value(shape), null);
        } finally {
            depth--;
        }
    }

    private Object value(Shape shape) throws ReflectiveOperationException {
        Class<?> type = shape.raw;
        Object value = scalars.of(shape);
        if (value == null) {
            value = Containers.of(shape, this);
        }
        if (value != null || depth > MAX_DEPTH || ++objects > MAX_OBJECTS) {
            return value;
        }
        if (type.isEnum()) {
            Object[] members = type.getEnumConstants();
            return members[high ? 0 : members.length - 1];
        }
        if (shape.isNamed("kotlin.Unit")) {
            return Presence.absent(shape);
        }
        if (Modifier.isAbstract(type.getModifiers())) {
            return implementation(shape);
        }
        if (shape.is(Throwable.class)) {
            return Errors.construct(type);
        }
        if (Reflect.isPlatform(type)) {
            // Locks and the like, so that an object that holds one works. They have no wrong value.
            standIn |= depth == 1;
            return type.getConstructor().newInstance();
        }
        return Reflect.isRecord(type) ? record(shape) : object(shape);
    }

    private Object implementation(Shape shape) {
        List<Class<?>> variants = Reflect.variants(shape.raw);
        if (!variants.isEmpty()) {
            return part(new Shape(variants.get(high ? 0 : variants.size() - 1), shape.argument(0), shape.argument(1)));
        }
        if (!shape.raw.isInterface()) {
            return null;
        }
        Map<Type, Shape> variables = shape.variables();
        return Proxy.newProxyInstance(shape.raw.getClassLoader(), new Class<?>[] {shape.raw},
                (proxy, method, arguments) -> answer(proxy, method, arguments, variables));
    }

    private Object answer(Object proxy, Method method, Object[] arguments, Map<Type, Shape> variables) {
        if (method.getDeclaringClass() != Object.class) {
            return new Wrong(high, scalars).build(Shape.of(method.getGenericReturnType(), variables));
        }
        if (method.getName().equals("equals")) {
            return proxy == arguments[0];
        }
        return method.getName().equals("hashCode") ? (Object) System.identityHashCode(proxy) : TEXT;
    }

    /** A record's fields cannot be set, so its constructor has to accept the values: milder ones are tried in turn. */
    private Object record(Shape shape) throws ReflectiveOperationException {
        List<Field> fields = Reflect.fields(shape.raw);
        Constructor<?> constructor =
                shape.raw.getDeclaredConstructor(fields.stream().map(Field::getType).toArray(Class<?>[]::new));
        constructor.setAccessible(true);
        InvocationTargetException refusal = null;
        for (Scalars milder : new Scalars[] {scalars, Scalars.small(high), Scalars.mild(high)}) {
            Wrong builder = new Wrong(high, milder);
            builder.depth = depth;
            builder.objects = objects;
            try {
                return constructor.newInstance(fields.stream().map(field -> builder.field(field, shape)).toArray());
            } catch (InvocationTargetException refused) {
                refusal = refused;
            } finally {
                objects = builder.objects;
            }
        }
        throw refusal;
    }

    private Object object(Shape shape) throws ReflectiveOperationException {
        Object object = Reflect.allocate(shape.raw);
        for (Field field : Reflect.fields(shape.raw)) {
            // Kotlin's Result erases the type of its one field.
            field.set(object, shape.isNamed("kotlin.Result") ? build(shape.argument(0)) : field(field, shape));
        }
        return object;
    }

    private Object field(Field field, Shape owner) {
        Shape shape = Shape.of(field.getGenericType(), owner.variables());
        boolean before = standIn;
        String words = field.getName().replaceAll("[A-Z][a-z]+", "_$0_").toLowerCase(java.util.Locale.ROOT);
        Object value = part(PATH_NAME.matcher(words).find() ? shape.asPath() : shape);
        // One field that could not be built still leaves an object of the right type.
        standIn = before;
        return value;
    }
}
