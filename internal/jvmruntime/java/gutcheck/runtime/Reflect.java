package gutcheck.runtime;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** Reflection that the run-time needs, written so that it compiles on Java 8. */
final class Reflect {
    private Reflect() {}

    static boolean isPlatform(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader == ClassLoader.getSystemClassLoader().getParent();
    }

    static boolean isRecord(Class<?> type) {
        return type.getSuperclass() != null && type.getSuperclass().getName().equals("java.lang.Record");
    }

    /** Returns the instance fields that a class and its superclasses outside the JDK declare, opened. */
    static List<Field> fields(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        if (type == null || isPlatform(type)) {
            return fields;
        }
        fields.addAll(fields(type.getSuperclass()));
        for (Field field : type.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers())) {
                field.setAccessible(true);
                fields.add(field);
            }
        }
        return fields;
    }

    /** Makes an object with no constructor but that of its nearest superclass in the JDK, as serialization does. */
    static Object allocate(Class<?> type) throws ReflectiveOperationException {
        Class<?> base = type;
        while (!isPlatform(base)) {
            base = base.getSuperclass();
        }
        Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
        Object maker = factory.getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                .invoke(factory.getMethod("getReflectionFactory").invoke(null), type, base.getDeclaredConstructor());
        return ((Constructor<?>) maker).newInstance();
    }

    /** Returns the subclasses of a sealed type. Kotlin records them only for Java 17, so nested ones count too. */
    static List<Class<?>> variants(Class<?> type) {
        Class<?>[] permitted =
                OwnWork.attempt(() -> (Class<?>[]) Class.class.getMethod("getPermittedSubclasses").invoke(type), null);
        List<Class<?>> variants = new ArrayList<>();
        if (permitted == null && type.isInterface()) {
            return variants;
        }
        for (Class<?> variant : permitted != null ? permitted : type.getDeclaredClasses()) {
            if (type.isAssignableFrom(variant)) {
                variants.add(variant);
            }
        }
        return variants;
    }
}
