package gutcheck_stub;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.function.BiFunction;

/** One call of a guarded function. It only forwards to gutcheck's run-time, which the build does not see. */
public final class Guard {
    private static final String STATE = "GUTCHECK_STATE";
    private static final String SOURCES = "GUTCHECK_SOURCES";
    private static final String ENTRY = "gutcheck.runtime.Guards";
    private static final BiFunction<Integer, Object[], BiFunction<String, Object, Object>> RUNTIME = load();

    private final BiFunction<String, Object, Object> call;

    /** An anonymous subclass carries a result's type, with its type arguments, to the run-time. */
    public static class Type<T> {
        /** Takes nothing, since the type argument says it all. */
        public Type() {}
    }

    /** Records that a function was entered. */
    public Guard(int id, Object[] arguments) {
        call = RUNTIME == null ? null : RUNTIME.apply(id, arguments);
    }

    /** Whether a line mutant is on. */
    public static boolean flips(int id) {
        return new Guard(id, null).on();
    }

    /** Whether an old body is on, by its own switch or that of all. A negative id is hit only when it is on. */
    public static boolean runsOld(int id, int all) {
        return flips(-id) || flips(-all);
    }

    /** Whether to return a wrong value. */
    public boolean on() {
        return Boolean.TRUE.equals(tell("on", null));
    }

    /** Whether to skip a body that returns nothing. The low value is thrown from here. */
    public boolean skips(Class<?> thrown) {
        return Boolean.TRUE.equals(tell("skips", thrown));
    }

    /** Builds the wrong value; with no type, from the one that was seen. */
    @SuppressWarnings("unchecked")
    public <T> T wrong(Type<T> type, boolean path) {
        return (T) tell(path ? "wrong path" : "wrong", type);
    }

    /** Records a result. */
    public <T> T saw(T result) {
        tell("returned", result);
        return result;
    }

    /** Records an exception. */
    public void threw(Throwable error) {
        tell("threw", error);
    }

    private Object tell(String verb, Object operand) {
        return call == null ? null : call.apply(verb, operand);
    }

    @SuppressWarnings("unchecked")
    private static BiFunction<Integer, Object[], BiFunction<String, Object, Object>> load() {
        try {
            ClassLoader system = ClassLoader.getSystemClassLoader();
            boolean provided = system.getResource(ENTRY.replace('.', '/') + ".class") != null;
            ClassLoader loader = provided ? system : new URLClassLoader(new URL[] {compiled().toURI().toURL()}, system);
            return (BiFunction<Integer, Object[], BiFunction<String, Object, Object>>)
                    loader.loadClass(ENTRY).getConstructor(String.class, boolean.class).newInstance(STATE, false);
        } catch (Exception failure) {
            System.err.println("gutcheck: the guards are off: " + failure);
            return null;
        }
    }

    /** Compiles the run-time for the first process that needs it. */
    private static File compiled() throws Exception {
        File classes = new File(STATE, "jvm-runtime-" + System.getProperty("java.specification.version"));
        if (!classes.exists()) {
            File draft = Files.createTempDirectory(new File(STATE).toPath(), "jvm-draft").toFile();
            File javac = new File(System.getProperty("java.home").replaceFirst("[/\\\\]jre$", ""), "bin/javac");
            Process process = new ProcessBuilder(javac.getPath(), "-d", draft.getPath(), "-cp", SOURCES,
                    new File(SOURCES, ENTRY.replace('.', '/') + ".java").getPath())
                    .redirectErrorStream(true).redirectOutput(new File(draft, "javac.log")).start();
            if (process.waitFor() != 0 || !draft.renameTo(classes)) {
                return draft;
            }
        }
        return classes;
    }
}
