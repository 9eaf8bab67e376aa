package zebra;

import java.util.List;
import java.util.concurrent.Future;
import org.apache.spark.FutureAction;

/** Waits for a Spark job, and tells zebra how it ended once none of its tasks can still write a file. */
class Job extends Thread {
  private final Driver driver;
  private final RunningTasks running;
  private final int number;
  /** A map stage's FutureAction, or a Future of fetched chunks. */
  private final Object future;

  Job(Driver driver, RunningTasks running, int number, Object future) {
    this.driver = driver;
    this.running = running;
    this.number = number;
    this.future = future;
    setDaemon(true);
  }

  @Override
  public void run() {
    String failure = "";
    try {
      if (future instanceof FutureAction) ((FutureAction) future).get();
      else sendChunks((List) ((Future) future).get());
    } catch (Throwable thrown) {
      failure = reasonOf(thrown);
    }
    running.awaitNone(String.valueOf(number));
    driver.send(Frame.ofText(Frame.ENDED, new int[] {number, driver.cores()}, failure));
  }

  /** A future wraps Spark's account of the failure in one of its own. */
  private static String reasonOf(Throwable thrown) {
    Throwable cause = thrown.getCause() == null ? thrown : thrown.getCause();
    return cause.getMessage() == null ? cause.toString() : cause.getMessage();
  }

  private void sendChunks(List chunks) {
    for (Object chunk : chunks) driver.send(new Frame(Frame.CHUNK, new int[] {number}, (byte[]) chunk));
  }
}
