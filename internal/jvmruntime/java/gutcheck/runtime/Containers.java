package gutcheck.runtime;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.Spliterator;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The wrong values of types that hold other objects. Those with any number of elements hold one, or none. */
final class Containers {
    /** The most specific first. */
    private static final List<Class<?>> INTERFACES = Arrays.asList(
            List.class, SortedSet.class, Set.class, Deque.class, Queue.class, Collection.class, SortedMap.class,
            Map.class, Map.Entry.class, Iterator.class, Stream.class, IntStream.class, LongStream.class,
            DoubleStream.class, Future.class);
    private static final List<Class<?>> IMPLEMENTATIONS = Arrays.asList(
            ArrayList.class, LinkedHashSet.class, TreeSet.class, LinkedList.class, LinkedBlockingDeque.class,
            LinkedHashMap.class, TreeMap.class, ConcurrentHashMap.class);

    private Containers() {}

    static Class<?> interfaceOf(Class<?> type) {
        return INTERFACES.stream().filter(known -> known.isAssignableFrom(type)).findFirst().orElse(null);
    }

    static boolean isContainer(Class<?> type) {
        return type == Iterable.class || Reflect.isPlatform(type) && interfaceOf(type) != null;
    }

    /** Returns null for any other type. */
    static Object of(Shape shape, Wrong wrong) throws ReflectiveOperationException {
        Class<?> type = shape.raw;
        if (type.isArray()) {
            List<Object> elements = elements(shape.argument(0).raw == null ? new Shape(type.getComponentType())
                    : shape.argument(0), wrong);
            Object array = Array.newInstance(type.getComponentType(), elements.size());
            for (int i = 0; i < elements.size(); i++) {
                Array.set(array, i, elements.get(i));
            }
            return array;
        }
        if (!Reflect.isPlatform(type)) {
            return ofLibrary(shape, wrong);
        }
        if (shape.is(Map.class)) {
            return map(shape, wrong);
        }
        if (shape.is(Collection.class) || type == Iterable.class) {
            return collection(shape, wrong);
        }
        Object holder = holder(shape, wrong);
        return holder != null ? holder : sequence(shape, wrong);
    }

    private static List<Object> elements(Shape element, Wrong wrong) {
        List<Object> elements = new ArrayList<>();
        if (wrong.high && !wrong.isTooDeep()) {
            elements.add(wrong.build(element));
        }
        return elements;
    }

    private static Object holder(Shape shape, Wrong wrong) {
        Class<?> type = shape.raw;
        if (type == Optional.class) {
            return Optional.ofNullable(wrong.build(shape.argument(0)));
        } else if (type == CompletableFuture.class || type == CompletionStage.class || type == Future.class) {
            return CompletableFuture.completedFuture(wrong.build(shape.argument(0)));
        } else if (type == AtomicReference.class) {
            return new AtomicReference<>(wrong.build(shape.argument(0)));
        } else if (type == Map.Entry.class || type == AbstractMap.SimpleEntry.class) {
            return new AbstractMap.SimpleEntry<>(wrong.build(shape.argument(0)), wrong.build(shape.argument(1)));
        }
        return null;
    }

    private static Object sequence(Shape shape, Wrong wrong) {
        Class<?> type = shape.raw;
        if (type == Stream.class) {
            return elements(shape.argument(0), wrong).stream();
        } else if (type == Iterator.class || type == ListIterator.class) {
            return elements(shape.argument(0), wrong).listIterator();
        } else if (type == Spliterator.class) {
            return elements(shape.argument(0), wrong).spliterator();
        } else if (type == Enumeration.class) {
            return Collections.enumeration(elements(shape.argument(0), wrong));
        } else if (type == IntStream.class) {
            return IntStream.of((int[]) wrong.build(new Shape(int[].class)));
        } else if (type == LongStream.class) {
            return LongStream.of((long[]) wrong.build(new Shape(long[].class)));
        }
        return type == DoubleStream.class ? DoubleStream.of((double[]) wrong.build(new Shape(double[].class))) : null;
    }

    @SuppressWarnings("unchecked")
    private static Object collection(Shape shape, Wrong wrong) throws ReflectiveOperationException {
        Collection<Object> collection = (Collection<Object>) empty(shape);
        collection.addAll(elements(shape.argument(0), wrong));
        return collection;
    }

    @SuppressWarnings("unchecked")
    private static Object map(Shape shape, Wrong wrong) throws ReflectiveOperationException {
        Shape typed = shape.raw == Properties.class
                ? new Shape(shape.raw, new Shape(String.class), new Shape(String.class)) : shape;
        Map<Object, Object> map = (Map<Object, Object>) empty(typed);
        for (Object key : elements(typed.argument(0), wrong)) {
            map.put(key, wrong.build(typed.argument(1)));
        }
        return map;
    }

    private static Object empty(Shape shape) throws ReflectiveOperationException {
        if (shape.raw == EnumSet.class) {
            return EnumSet.class.getMethod("noneOf", Class.class).invoke(null, shape.argument(0).raw);
        }
        if (shape.raw == EnumMap.class) {
            return EnumMap.class.getConstructor(Class.class).newInstance(shape.argument(0).raw);
        }
        Class<?> type = IMPLEMENTATIONS.stream().filter(shape.raw::isAssignableFrom).findFirst().orElse(shape.raw);
        return type.getConstructor().newInstance();
    }

    /** Serves the containers of Kotlin, Reactor and Guava, whose fields say nothing of their elements. */
    private static Object ofLibrary(Shape shape, Wrong wrong) throws ReflectiveOperationException {
        Class<?> type = shape.raw;
        Shape element = shape.argument(0);
        switch (type.getName()) {
            case "kotlin.sequences.Sequence":
                List<Object> elements = elements(element, wrong);
                return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) ->
                        method.getName().equals("iterator") ? elements.iterator() : method.invoke(elements, arguments));
            case "kotlinx.coroutines.flow.Flow":
                return call(type, "kotlinx.coroutines.flow.FlowKt", "asFlow", Iterable.class, elements(element, wrong));
            case "kotlinx.coroutines.flow.StateFlow":
            case "kotlinx.coroutines.flow.MutableStateFlow":
                return call(type, "kotlinx.coroutines.flow.StateFlowKt", "MutableStateFlow", Object.class,
                        wrong.build(element));
            case "kotlinx.coroutines.Deferred":
                return call(type, "kotlinx.coroutines.CompletableDeferredKt", "CompletableDeferred", Object.class,
                        wrong.build(element));
            case "kotlin.Lazy":
                return call(type, "kotlin.LazyKt", "lazyOf", Object.class, wrong.build(element));
            case "reactor.core.publisher.Mono":
                return call(type, type.getName(), "justOrEmpty", Object.class, wrong.build(element));
            case "reactor.core.publisher.Flux":
                return call(type, type.getName(), "fromIterable", Iterable.class, elements(element, wrong));
            default:
                return copied(shape, wrong);
        }
    }

    private static Object copied(Shape shape, Wrong wrong) throws ReflectiveOperationException {
        Class<?> source = shape.is(Map.class) ? Map.class : Collection.class;
        if (!shape.is(source)) {
            return null;
        }
        for (Method method : shape.raw.getMethods()) {
            if (method.getName().equals("copyOf") && Modifier.isStatic(method.getModifiers())
                    && Arrays.equals(method.getParameterTypes(), new Class<?>[] {source})
                    && shape.raw.isAssignableFrom(method.getReturnType())) {
                return method.invoke(null, of(new Shape(source, shape.argument(0), shape.argument(1)), wrong));
            }
        }
        return null;
    }

    private static Object call(Class<?> near, String owner, String name, Class<?> parameter, Object argument)
            throws ReflectiveOperationException {
        Method method = Class.forName(owner, true, near.getClassLoader()).getMethod(name, parameter);
        method.setAccessible(true);
        return method.invoke(null, argument);
    }
}
