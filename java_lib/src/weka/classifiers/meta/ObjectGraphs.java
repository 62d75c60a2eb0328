package weka.classifiers.meta;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidClassException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Predicate;
import java.util.zip.GZIPInputStream;

import weka.core.Instances;
import weka.core.SerializedObject;
import weka.core.WekaPackageClassLoaderManager;

/** Writes, reads and searches fitted models through Java's serialisation. */
public final class ObjectGraphs {
  /** Serialisation recurses once for each link, and a wide perceptron or a deep tree overflows an ordinary stack. */
  private static final long STACK_BYTES = 256L << 20;

  private ObjectGraphs() {}

  /** One stream that holds the objects in turn. */
  public static byte[] write(Object[] objects) throws Throwable {
    return onDeepStack(() -> {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ObjectOutputStream output = new ObjectOutputStream(bytes)) {
        for (Object object : objects) {
          output.writeObject(object);
        }
      }
      return bytes.toByteArray();
    });
  }

  /** The first object of a stream. No class is loaded before {@code allowed} has accepted its name. */
  public static Object read(byte[] bytes, Predicate<String> allowed) throws Throwable {
    return onDeepStack(() -> new CheckedInput(new ByteArrayInputStream(bytes), allowed).readObject());
  }

  /** Every object of a kind within a model, however deeply it is nested. Data sets are not searched. */
  static <T> List<T> find(Object model, Class<T> kind) throws Throwable {
    List<T> found = new ArrayList<>();
    return onDeepStack(() -> {
      new ObjectOutputStream(new ByteArrayOutputStream()) {
        {
          enableReplaceObject(true);
        }

        @Override
        protected Object replaceObject(Object object) {
          if (kind.isInstance(object)) {
            found.add(kind.cast(object));
          }
          return object instanceof Serializable && !(object instanceof Instances) ? object : "";
        }
      }.writeObject(model);
      return found;
    });
  }

  private static <T> T onDeepStack(Callable<T> work) throws Throwable {
    FutureTask<T> task = new FutureTask<>(work);
    Thread thread = new Thread(null, task, "serialisation", STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
    try {
      return task.get();
    } catch (ExecutionException error) {
      throw error.getCause();
    }
  }

  private static final class CheckedInput extends ObjectInputStream {
    private final Predicate<String> allowed;

    CheckedInput(InputStream input, Predicate<String> allowed) throws IOException {
      super(input);
      this.allowed = allowed;
      enableResolveObject(true);
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass description) throws IOException, ClassNotFoundException {
      String name = description.getName();
      if (name.matches("\\[+[ZBCSIJFD]")) {
        return Class.forName(name);
      }
      String element = name.replaceFirst("^\\[+L(.*);$", "$1");
      if (!allowed.test(element)) {
        throw new InvalidClassException(element, "not on the allow-list");
      }
      ClassLoader loader = WekaPackageClassLoaderManager.getWekaPackageClassLoaderManager().getLoaderForClass(element);
      return Class.forName(name, false, loader);
    }

    @Override
    protected Class<?> resolveProxyClass(String[] interfaces) throws IOException {
      throw new InvalidClassException("a proxy", "not on the allow-list");
    }

    /**
     * A SerializedObject would later open its content unchecked. WEKA keeps long labels in them, so each is opened
     * here, with no class allowed, and replaced by a new one with the same text.
     */
    @Override
    protected Object resolveObject(Object object) throws IOException {
      if (!(object instanceof SerializedObject)) {
        return object;
      }
      try {
        boolean compressed = (Boolean) field(object, "m_isCompressed");
        InputStream content = new ByteArrayInputStream((byte[]) field(object, "m_storedObjectArray"));
        Object text = new CheckedInput(compressed ? new GZIPInputStream(content) : content, name -> false).readObject();
        return new SerializedObject((String) text, compressed);
      } catch (Exception error) {
        throw new InvalidObjectException("a nested serialised object holds something other than text");
      }
    }

    private static Object field(Object object, String name) throws ReflectiveOperationException {
      Field field = SerializedObject.class.getDeclaredField(name);
      field.setAccessible(true);
      return field.get(object);
    }
  }
}
