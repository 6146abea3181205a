@file:Suppress("UNCHECKED_CAST")

package gutcheck_stub

// Everything from the JDK is imported by name, since common code of a Multiplatform project has no default imports for it.
import java.io.File
import java.lang.Class
import java.lang.ClassLoader
import java.lang.ProcessBuilder
import java.lang.System
import java.net.URLClassLoader
import java.nio.file.Files
import java.util.function.BiFunction
import kotlin.jvm.java
import kotlin.jvm.javaObjectType
import kotlin.reflect.KClass

/** An anonymous subclass carries a result's type, with its type arguments, to the run-time. */
public open class Type<out T>

/** The result of today's body, whose inferred type the old body has to take. */
public class Today<T>(public val skipped: Boolean, public val result: T?) {
    /** Runs the old body if today's was skipped. */
    public inline fun or(old: () -> T): T = if (skipped) old() else result as T
}

/** One call of a guarded function. It only forwards to gutcheck's run-time, which the build does not see. */
public class Guard(id: Int, arguments: Array<out Any?>?) {
    private val call: BiFunction<String, Any?, Any?>? = runtime?.apply(id, arguments)

    /** Whether to return a wrong value. */
    public fun on(): Boolean = tell("on", null) == true

    /** Whether to skip a body that returns nothing. The low value is thrown from here. */
    public fun skips(thrown: KClass<*>?): Boolean = tell("skips", thrown?.java) == true

    /** Builds the wrong value; with no type, from the one that was seen. */
    public fun <T> wrong(type: Type<T>?, path: Boolean): T = tell(if (path) "wrong path" else "wrong", type) as T

    /** Runs a body or returns a wrong value in its place. */
    public inline fun <T> around(type: () -> Type<T>?, path: Boolean, body: () -> T): T {
        if (on()) return wrong(type(), path)
        try {
            return body().also { tell("returned", it) }
        } catch (error: Throwable) {
            tell("threw", error)
            throw error
        }
    }

    /** Does the same for a body whose type is left to the compiler. */
    public inline fun <reified T> inferred(path: Boolean, body: () -> T): T {
        if (null is T) tell("nullable", null)
        return around({ object : Type<T>() {} }, path, body)
    }

    /** Does the same where that type may be a type parameter, which cannot be reified. */
    public inline fun <T> sampled(path: Boolean, body: () -> T): T {
        tell("nullable", null)
        return around({ null }, path, body)
    }

    /** Passes a fact or a question to the run-time. */
    public fun tell(verb: String, operand: Any?): Any? = call?.apply(verb, operand)

    public companion object {
        private const val STATE = "GUTCHECK_STATE"
        private const val SOURCES = "GUTCHECK_SOURCES"
        private const val ENTRY = "gutcheck.runtime.Guards"
        private val runtime = load()

        /** Records that a function was entered. */
        public fun enter(id: Int, vararg arguments: Any?): Guard = Guard(id, arguments)

        /** Ends a block that has returned by then. */
        public fun unreachable(): Nothing = throw AssertionError()

        /** Whether a line mutant is on. */
        public fun flips(id: Int): Boolean = Guard(id, null).on()

        /** Whether an old body is on, by its own switch or that of all. A negative id is hit only when it is on. */
        public fun runsOld(id: Int, all: Int): Boolean = flips(-id) || flips(-all)

        /** Runs today's body unless the old one is on. */
        public inline fun <T> unless(old: Boolean, body: () -> T): Today<T> = Today(old, if (old) null else body())

        /** What a property holds when its constructor is skipped. */
        public inline fun <reified T> unset(): T = zero(T::class)

        /** The value that the JVM gives a field of a type. */
        public fun <T> zero(type: KClass<*>): T =
            listOf<Any>(false, 0, 0L, 0.0, 0f, 0.toShort(), 0.toByte(), '\u0000')
                .find { it::class.javaObjectType == type.javaObjectType } as T

        private fun load(): BiFunction<Int, Array<out Any?>?, BiFunction<String, Any?, Any?>?>? =
            try {
                val system = ClassLoader.getSystemClassLoader()
                val provided = system.getResource(ENTRY.replace('.', '/') + ".class") != null
                val loader = if (provided) system else URLClassLoader(arrayOf(compiled().toURI().toURL()), system)
                Class.forName(ENTRY, true, loader).getConstructor(String::class.java, Boolean::class.java)
                    .newInstance(STATE, true) as BiFunction<Int, Array<out Any?>?, BiFunction<String, Any?, Any?>?>
            } catch (failure: Exception) {
                System.err.println("gutcheck: the guards are off: $failure")
                null
            }

        /** Compiles the run-time for the first process that needs it. */
        private fun compiled(): File {
            val classes = File(STATE, "jvm-runtime-" + System.getProperty("java.specification.version"))
            if (classes.exists()) return classes
            val draft = Files.createTempDirectory(File(STATE).toPath(), "jvm-draft").toFile()
            val javac = File(System.getProperty("java.home").orEmpty().removeSuffix(File.separator + "jre"), "bin/javac")
            val entry = File(SOURCES, ENTRY.replace('.', '/') + ".java")
            val process = ProcessBuilder(javac.path, "-d", draft.path, "-cp", SOURCES, entry.path)
                .redirectErrorStream(true).redirectOutput(File(draft, "javac.log")).start()
            return if (process.waitFor() == 0 && draft.renameTo(classes)) classes else draft
        }
    }
}
