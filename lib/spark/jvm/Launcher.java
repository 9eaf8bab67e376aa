import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.codehaus.janino.ClassLoaderIClassLoader;

/**
 * Compiles the other files of this folder against the user's own Spark, and starts the driver.
 * Spark carries the Janino compiler, so no JDK is needed. Janino has neither generics nor lambdas.
 */
public class Launcher {
  /** The arguments are the bundle's folder, an empty folder to work in, and the port that zebra listens on. */
  public static void main(String[] args) throws Exception {
    File bundle = new File(args[0]);
    File work = new File(args[1]);
    ClassLoader spark = Thread.currentThread().getContextClassLoader();
    File jar = zip(compile(new File(bundle, "spark"), new File(work, "classes"), spark), new File(work, "zebra.jar"));
    File archive = zip(bundle, new File(work, "zebra.zip"));
    ClassLoader loader = new URLClassLoader(new URL[] {jar.toURI().toURL()}, spark);
    Thread.currentThread().setContextClassLoader(loader);
    loader.loadClass("zebra.Driver")
        .getMethod("serve", new Class[] {File.class, File.class, String.class})
        .invoke(null, new Object[] {jar, archive, args[2]});
  }

  private static File compile(File sources, File classes, ClassLoader spark) throws Exception {
    List files = new ArrayList();
    for (File file : sources.listFiles()) {
      if (!file.getName().equals("Launcher.java")) files.add(file);
    }
    org.codehaus.janino.Compiler compiler = new org.codehaus.janino.Compiler();
    compiler.setIClassLoader(new ClassLoaderIClassLoader(spark));
    compiler.setDestinationDirectory(classes, true);
    compiler.setDebugSource(true);
    compiler.setDebugLines(true);
    compiler.compile((File[]) files.toArray(new File[0]));
    return classes;
  }

  private static File zip(File folder, File target) throws IOException {
    ZipOutputStream zip = new ZipOutputStream(new java.io.BufferedOutputStream(new FileOutputStream(target)));
    zip.setLevel(Deflater.NO_COMPRESSION);
    add(zip, folder, "");
    zip.close();
    return target;
  }

  private static void add(ZipOutputStream zip, File folder, String prefix) throws IOException {
    for (File file : folder.listFiles()) {
      if (file.isDirectory()) {
        add(zip, file, prefix + file.getName() + "/");
      } else if (!file.getName().endsWith("ts")) {
        zip.putNextEntry(new ZipEntry(prefix + file.getName()));
        Files.copy(file.toPath(), zip);
      }
    }
  }
}
