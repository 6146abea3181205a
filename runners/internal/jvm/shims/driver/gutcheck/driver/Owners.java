package gutcheck.driver;

import java.lang.reflect.Method;

/** Finds where an inherited test is written. */
final class Owners {
    private Owners() {}

    /** Returns the name of the class that declares a method, or the given name if that is not known. */
    static String of(String className, String method, ClassLoader loader) {
        try {
            Class<?> owner = declaring(Class.forName(className, false, loader), method);
            return owner == null ? className : owner.getName();
        } catch (ClassNotFoundException | LinkageError unknown) {
            return className;
        }
    }

    private static Class<?> declaring(Class<?> type, String name) {
        if (type == null) {
            return null;
        }
        for (Method method : type.getDeclaredMethods()) {
            if (method.getName().equals(name) && !method.isBridge()) {
                return type;
            }
        }
        Class<?> owner = declaring(type.getSuperclass(), name);
        for (Class<?> implemented : type.getInterfaces()) {
            owner = owner != null ? owner : declaring(implemented, name);
        }
        return owner;
    }
}
