package zebra;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;

/** Spark ends a job without waiting for the tasks that it kills: speculative copies, or all of them on a failure. */
public class RunningTasks extends SparkListener {
  private static final String GROUP = "spark.jobGroup.id";
  /** An executor that does not answer, or an event that Spark dropped, must not hold up the run for good. */
  private static final long PATIENCE_MS = 30000;

  private final Map groupOfJob = new HashMap();
  private final Map groupOfStage = new HashMap();
  private final Map groupOfTask = new HashMap();
  private final Set endedGroups = new HashSet();

  @Override
  public synchronized void onJobStart(SparkListenerJobStart event) {
    groupOfJob.put(event.jobId(), event.properties().getProperty(GROUP));
  }

  @Override
  public synchronized void onStageSubmitted(SparkListenerStageSubmitted event) {
    groupOfStage.put(event.stageInfo().stageId(), event.properties().getProperty(GROUP));
  }

  @Override
  public synchronized void onTaskStart(SparkListenerTaskStart event) {
    groupOfTask.put(event.taskInfo().taskId(), groupOfStage.get(event.stageId()));
  }

  @Override
  public synchronized void onTaskEnd(SparkListenerTaskEnd event) {
    groupOfTask.remove(event.taskInfo().taskId());
    notifyAll();
  }

  @Override
  public synchronized void onJobEnd(SparkListenerJobEnd event) {
    endedGroups.add(groupOfJob.remove(event.jobId()));
    notifyAll();
  }

  /** The cluster has ended the application. Exiting waits for this thread, so another must do it. */
  @Override
  public void onApplicationEnd(SparkListenerApplicationEnd event) {
    new Thread() {
      @Override
      public void run() {
        System.exit(0);
      }
    }.start();
  }

  synchronized void awaitNone(String group) {
    long deadline = System.currentTimeMillis() + PATIENCE_MS;
    try {
      while ((!endedGroups.contains(group) || groupOfTask.containsValue(group)) && System.currentTimeMillis() < deadline) {
        wait(1000);
      }
    } catch (InterruptedException stopping) {
      return;
    }
    endedGroups.remove(group);
    groupOfStage.values().removeAll(java.util.Collections.singleton(group));
  }
}
