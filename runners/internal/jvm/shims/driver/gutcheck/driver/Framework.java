package gutcheck.driver;

/** A test framework. Only the one that a project has is compiled; it takes the settings and the Events. */
interface Framework {
    /** Runs the request's classes, or its single tests. */
    void run(Request request, ClassLoader loader) throws ReflectiveOperationException;
}
