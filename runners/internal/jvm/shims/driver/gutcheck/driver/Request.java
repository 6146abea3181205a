package gutcheck.driver;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One line of input: names and values, written as a URL's query. */
final class Request {
    private final Map<String, List<String>> values = new HashMap<>();

    private Request() {}

    /** Returns null at the end of the input. */
    static Request read(BufferedReader input) throws IOException {
        String line = input.readLine();
        if (line == null) {
            return null;
        }
        Request request = new Request();
        for (String pair : line.split("&")) {
            String[] halves = pair.split("=", 2);
            request.values.computeIfAbsent(URLDecoder.decode(halves[0], "UTF-8"), name -> new ArrayList<>())
                    .add(URLDecoder.decode(halves[1], "UTF-8"));
        }
        return request;
    }

    boolean has(String name) {
        return values.containsKey(name);
    }

    List<String> all(String name) {
        return values.getOrDefault(name, Collections.emptyList());
    }

    String one(String name) {
        return has(name) ? all(name).get(0) : "";
    }

    /** Whether the build's filters by name let a test run. */
    boolean admits(String className, String method) {
        String name = className + "." + method;
        return (!has("includeName") || all("includeName").stream().anyMatch(name::matches))
                && all("excludeName").stream().noneMatch(name::matches);
    }
}
