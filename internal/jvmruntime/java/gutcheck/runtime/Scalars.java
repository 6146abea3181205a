package gutcheck.runtime;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAccessor;
import java.util.Currency;
import java.util.Date;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/** The wrong values of the JDK's types that hold no other objects. */
final class Scalars {
    private final boolean high;
    private final int number;
    private final String text;

    private Scalars(boolean high, int number, String text) {
        this.high = high;
        this.number = number;
        this.text = text;
    }

    static Scalars huge(boolean high) {
        return new Scalars(high, high ? 987654321 : -987654321, high ? Wrong.TEXT : "");
    }

    static Scalars small(boolean high) {
        return new Scalars(high, high ? 7 : -7, high ? Wrong.TEXT : "");
    }

    /** For a constructor that refuses negative numbers and empty text. */
    static Scalars mild(boolean high) {
        return new Scalars(high, high ? 7 : 1, high ? Wrong.TEXT : "a");
    }

    /** Returns null for any other type. */
    Object of(Shape shape) throws ReflectiveOperationException {
        Class<?> type = shape.raw;
        if (!Reflect.isPlatform(type)) {
            return null;
        }
        Object value = primitive(type);
        value = value != null ? value : number(type);
        value = value != null ? value : text(type, shape.argument(0).is(Path.class));
        value = value != null ? value : time(type);
        return value != null ? value : name(type);
    }

    private Object primitive(Class<?> type) {
        if (type == int.class || type == Integer.class || type == Number.class) {
            return number;
        } else if (type == boolean.class || type == Boolean.class) {
            return high;
        } else if (type == long.class || type == Long.class) {
            return (long) number;
        } else if (type == double.class || type == Double.class) {
            return (double) number;
        } else if (type == float.class || type == Float.class) {
            return (float) number;
        } else if (type == short.class || type == Short.class) {
            return (short) Math.max(Short.MIN_VALUE, Math.min(Short.MAX_VALUE, number));
        } else if (type == byte.class || type == Byte.class) {
            return (byte) Math.max(Byte.MIN_VALUE, Math.min(Byte.MAX_VALUE, number));
        } else if (type == char.class || type == Character.class) {
            return high ? Character.MAX_VALUE : Character.MIN_VALUE;
        }
        return null;
    }

    private Object number(Class<?> type) {
        if (type == BigDecimal.class) {
            return BigDecimal.valueOf(number);
        } else if (type == BigInteger.class) {
            return BigInteger.valueOf(number);
        } else if (type == OptionalInt.class) {
            return OptionalInt.of(number);
        } else if (type == OptionalLong.class) {
            return OptionalLong.of(number);
        } else if (type == OptionalDouble.class) {
            return OptionalDouble.of(number);
        } else if (type == AtomicInteger.class) {
            return new AtomicInteger(number);
        } else if (type == AtomicLong.class) {
            return new AtomicLong(number);
        }
        return type == AtomicBoolean.class ? new AtomicBoolean(high) : null;
    }

    private Object text(Class<?> type, boolean path) {
        if (type == String.class || type == CharSequence.class || type == Object.class) {
            return path ? fileName() : text;
        } else if (type == StringBuilder.class) {
            return new StringBuilder(text);
        } else if (type == StringBuffer.class) {
            return new StringBuffer(text);
        } else if (type == char[].class) {
            return text.toCharArray();
        } else if (type == byte[].class) {
            return text.getBytes(StandardCharsets.UTF_8);
        } else if (type == ByteBuffer.class) {
            return ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8));
        } else if (type == InputStream.class) {
            return new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
        } else if (type == Reader.class) {
            return new StringReader(text);
        }
        return type == Pattern.class ? Pattern.compile(text) : null;
    }

    private Object time(Class<?> type) throws ReflectiveOperationException {
        if (type != Date.class && !type.getName().startsWith("java.time.") || type.isEnum()) {
            return null;
        }
        // Far on each side of the present, so that "is after now" fails for one of the two.
        Instant instant = Instant.parse(high ? "2987-12-31T23:59:59Z" : "1001-01-01T00:00:01Z");
        OffsetDateTime moment = instant.atOffset(ZoneOffset.UTC);
        if (type == Date.class) {
            return Date.from(instant);
        } else if (type == Duration.class) {
            return Duration.ofSeconds(number);
        } else if (type == Period.class) {
            return Period.ofDays(number);
        } else if (type == Clock.class) {
            return Clock.fixed(instant, ZoneOffset.UTC);
        } else if (type == ZoneId.class || type == ZoneOffset.class) {
            return high ? ZoneOffset.MAX : ZoneOffset.MIN;
        } else if (type == Temporal.class || type == TemporalAccessor.class) {
            return moment;
        }
        return type.getMethod("from", TemporalAccessor.class).invoke(null, moment);
    }

    private Object name(Class<?> type) throws ReflectiveOperationException {
        if (type == Path.class) {
            return Paths.get(fileName());
        } else if (type == File.class) {
            return new File(fileName());
        } else if (type == URI.class) {
            return URI.create(fileName());
        } else if (type == URL.class) {
            return URL.class.getConstructor(String.class).newInstance("file:" + fileName());
        } else if (type == UUID.class) {
            return new UUID(number, number);
        } else if (type == Locale.class) {
            return Locale.forLanguageTag(high ? "zu" : "aa");
        } else if (type == Currency.class) {
            return Currency.getInstance(high ? "XXX" : "XTS");
        }
        return type == Charset.class ? high ? StandardCharsets.UTF_16LE : StandardCharsets.UTF_16BE : null;
    }

    /** Never empty: a clean-up would delete the working directory. */
    private String fileName() {
        return Wrong.TEXT + (high ? "-high" : "-low");
    }
}
