package gutcheck.driver;

import gutcheck.runtime.Guards;
import gutcheck.runtime.Json;
import gutcheck.runtime.Turn;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.concurrent.TimeoutException;

/** Reports what happens as it happens, so that a kill loses nothing, and moves the guards from test to test. */
final class Events {
    private static final int MAX_MESSAGE = 2000;
    private static final int MAX_CAUSES = 8;

    private final OutputStream out = new FileOutputStream(FileDescriptor.out);
    private final File runFolder = new File(System.getenv("GUTCHECK_RUN"));
    private Request request;
    private long started;
    private String running;
    /** Whether a test ran out of time or memory, and may have left a thread behind. */
    private boolean spent;

    void ready() {
        emit("done", "");
    }

    void begin(Request next) throws IOException {
        request = next;
        // The processes that tests start read the mutant from the run folder.
        write("mutant", request.one("mutant"));
        write("samples.json", "{\"default\":" + Json.quote(request.one("sample")) + "}");
        turn(request.one("sample"));
    }

    /** The name is the runner's own. The class is that of the instance, and the owner declares the method. */
    void found(String key, String name, String className, String owner, String method) {
        emit("test", member("key", key) + member("name", name) + ",\"detail\":{\"class\":" + Json.quote(className)
                + member("owner", owner) + member("method", method) + "}");
    }

    void started(String key) {
        forwardChildren();
        running = key;
        emit("begin", member("key", key));
        turn(request.one(request.has("sample " + key) ? "sample " + key : "sample"));
        started = System.nanoTime();
    }

    /** Reports a test that passed, if the failure is null. */
    void ended(String key, Throwable failure) {
        end(key, failure == null ? "passed" : status(failure), failure == null ? "" : describe(failure));
    }

    void skipped(String key, String reason) {
        end(key, "skipped", reason == null ? "" : reason);
    }

    /** Reports that a group of tests begins or ends, so that what its set-up reaches belongs to none of them. */
    void group() {
        emit("group", "");
    }

    void broken(Throwable failure) {
        if (running != null) {
            ended(running, failure);
        } else {
            spent |= status(failure).equals("timeout");
            emit("broken", member("message", describe(failure)));
        }
    }

    void done() {
        forwardChildren();
        emit("finish", "");
        emit("done", ",\"spent\":" + spent);
    }

    private void end(String key, String status, String message) {
        long nanos = started == 0 ? 0 : System.nanoTime() - started;
        started = 0;
        running = null;
        spent |= status.equals("timeout");
        forwardChildren();
        emit("end", member("key", key) + member("status", status) + member("message", message)
                + ",\"milliseconds\":" + nanos / 1e6);
        turn(request.one("sample"));
    }

    private void turn(String sample) {
        Guards.begin(new Turn(request.one("mutant"), sample, true, members -> emit("hit", ",\"detail\":{" + members + "}")));
    }

    /** A test that ran out of time or memory says nothing of the value that it was given. */
    private static String status(Throwable failure) {
        Throwable cause = failure;
        for (int i = 0; cause != null && i < MAX_CAUSES; i++, cause = cause.getCause()) {
            String type = cause.getClass().getSimpleName();
            String message = message(cause);
            if (cause instanceof OutOfMemoryError || type.equals("TestTimedOutException")
                    || type.equals("UncompletedCoroutinesError")
                    || cause instanceof TimeoutException && message.contains(" timed out after ")
                    || message.matches("(?s)(.* ==> )?execution (timed out after|exceeded timeout of) \\d[^<>]*")) {
                return "timeout";
            }
        }
        return failure instanceof AssertionError ? "failed" : "crashed";
    }

    private static String describe(Throwable failure) {
        String text = failure instanceof AssertionError ? message(failure).trim() : "";
        Throwable cause = text.isEmpty() ? failure : null;
        for (int i = 0; cause != null && i < MAX_CAUSES; i++, cause = cause.getCause()) {
            text += (i == 0 ? "" : "\nCaused by: ") + cause.getClass().getName()
                    + (message(cause).isEmpty() ? "" : ": " + message(cause));
        }
        return text.substring(0, Math.min(text.length(), MAX_MESSAGE));
    }

    private static String message(Throwable failure) {
        try {
            return failure.getMessage() == null ? "" : failure.getMessage();
        } catch (RuntimeException gutted) {
            return "";
        }
    }

    private void forwardChildren() {
        File[] files = runFolder.listFiles((folder, name) -> name.startsWith("hits-"));
        for (File file : files == null ? new File[0] : files) {
            try {
                for (String hit : Files.readAllLines(file.toPath())) {
                    emit("hit", ",\"detail\":" + hit);
                }
                Files.delete(file.toPath());
            } catch (IOException unreadable) {
                // A missing hit is no evidence, which is the safe side.
            }
        }
    }

    private void write(String name, String content) throws IOException {
        try (OutputStream file = new FileOutputStream(new File(runFolder, name))) {
            file.write(content.getBytes(StandardCharsets.UTF_8));
        }
    }

    private static String member(String name, String value) {
        return ",\"" + name + "\":" + Json.quote(value);
    }

    /** Starts on a new line, since a test's child may share this output. */
    private synchronized void emit(String event, String members) {
        try {
            out.write(("\n{\"gutcheck\":\"" + event + "\"" + members + "}\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
