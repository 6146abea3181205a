package gutcheck.driver;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;

/** Runs tests on request, one request at a time. Requests come on standard input; events leave on standard output. */
public final class Main {
    private final Events events = new Events();
    private final Properties properties = (Properties) System.getProperties().clone();
    private final Locale locale = Locale.getDefault();
    private final TimeZone zone = TimeZone.getDefault();

    private Main() {}

    /** Serves requests until the input ends. */
    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(System.err);
        new Main().serve(input);
        // Tests may have left threads and shutdown hooks that would never end.
        Runtime.getRuntime().halt(0);
    }

    private void serve(BufferedReader input) throws IOException, ReflectiveOperationException {
        Request settings = Request.read(input);
        Framework framework = (Framework) Class.forName("gutcheck.driver." + settings.one("framework"))
                .getDeclaredConstructor(Request.class, Events.class).newInstance(settings, events);
        events.ready();
        ClassLoader loader = ClassLoader.getSystemClassLoader();
        for (Request request = Request.read(input); request != null; request = Request.read(input)) {
            if (request.one("reload").equals("true")) {
                loader = new ProjectLoader(settings.all("project"));
                restoreDefaults();
            }
            Thread.currentThread().setContextClassLoader(loader);
            events.begin(request);
            try {
                framework.run(request, loader);
            } catch (Exception | Error failure) {
                events.broken(failure);
            }
            // A test may leave its thread interrupted.
            Thread.interrupted();
            events.done();
        }
    }

    private void restoreDefaults() {
        System.setProperties((Properties) properties.clone());
        Locale.setDefault(locale);
        TimeZone.setDefault(zone);
    }
}
