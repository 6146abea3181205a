package gutcheck.runtime;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The guard protocol, for a process with no driver: a test's child, or the user's own test command. */
final class RunFolder {
    private RunFolder() {}

    /** Returns null when no run is under way. */
    static Turn turn(String stateFolder) {
        return OwnWork.attempt(() -> open(stateFolder), null);
    }

    private static Turn open(String stateFolder) throws IOException {
        String named = System.getenv("GUTCHECK_RUN");
        Path folder = Paths.get(named != null ? named : read(Paths.get(stateFolder, "current")));
        String test = Json.quote(System.getenv().getOrDefault("GUTCHECK_TEST", ""));
        String samples = read(folder.resolve("samples.json"));
        String own = member(samples, test);
        Path hits = folder.resolve("hits-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".jsonl");
        return new Turn(read(folder.resolve("mutant")), own.isEmpty() ? member(samples, "\"default\"") : own, false,
                members -> append(hits, "{\"test\":" + test + "," + members + "}\n"));
    }

    /** A sample is a string that needs no escapes, so no JSON parser is needed. */
    private static String member(String json, String quotedName) {
        Matcher matcher = Pattern.compile(Pattern.quote(quotedName) + ":\"([^\"]*)\"").matcher(json);
        return matcher.find() ? matcher.group(1) : "";
    }

    private static String read(Path file) throws IOException {
        return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    }

    /** Uses a stream, since a channel refuses to write for a thread that was interrupted. */
    private static void append(Path file, String line) {
        try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
            out.write(line.getBytes(StandardCharsets.UTF_8));
        } catch (IOException runIsOver) {
            // A missing hit is no evidence, which is the safe side.
        }
    }
}
