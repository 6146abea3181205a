package gutcheck.driver;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One job: a line of JSON, of which only the lists of strings are read, by their names. */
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
        List<String> list = null;
        String name = "";
        for (int at = 0; at < line.length(); at++) {
            if (line.charAt(at) == '[') {
                request.values.put(name, list = new ArrayList<>());
            } else if (line.charAt(at) == ']') {
                list = null;
            } else if (line.charAt(at) == '"') {
                StringBuilder text = new StringBuilder();
                at = unquote(line, at + 1, text);
                name = text.toString();
                if (list != null) {
                    list.add(name);
                }
            }
        }
        return request;
    }

    /** Appends the text of a JSON string, and returns the place of its closing quote. */
    private static int unquote(String line, int at, StringBuilder text) {
        for (; line.charAt(at) != '"'; at++) {
            if (line.charAt(at) != '\\') {
                text.append(line.charAt(at));
            } else if (line.charAt(++at) == 'u') {
                text.append((char) Integer.parseInt(line.substring(at + 1, at + 5), 16));
                at += 4;
            } else {
                text.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(line.charAt(at))));
            }
        }
        return at;
    }

    boolean has(String name) {
        return !all(name).isEmpty();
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
