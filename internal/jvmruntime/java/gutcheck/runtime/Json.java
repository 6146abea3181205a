package gutcheck.runtime;

/** Writes JSON strings. */
public final class Json {
    private Json() {}

    /** Returns the text as a JSON string, which is also a Java string literal. */
    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            int escape = "\"\\\n\r\t".indexOf(c);
            if (escape >= 0) {
                quoted.append('\\').append("\"\\nrt".charAt(escape));
            } else if (c < ' ' || Character.isSurrogate(c)) {
                quoted.append("\\u").append(Integer.toHexString(0x10000 | c).substring(1));
            } else {
                quoted.append(c);
            }
        }
        return quoted.append('"').toString();
    }
}
