package gutcheck.driver;

import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/**
 * Loads the project's own classes anew, so that no static state carries over, while libraries stay warm.
 * The project is on the class path as well, which serves its resources.
 */
final class ProjectLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    ProjectLoader(List<String> entries) throws MalformedURLException {
        super(new URL[0], getSystemClassLoader());
        for (String entry : entries) {
            addURL(new File(entry).toURI().toURL());
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            boolean own = findResource(name.replace('.', '/') + ".class") != null;
            return own ? findClass(name) : getParent().loadClass(name);
        }
    }

    @Override
    public Enumeration<URL> findResources(String name) {
        return Collections.emptyEnumeration();
    }
}
