import com.zaxxer.hikari.HikariDataSource;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.*;
import java.util.concurrent.LinkedBlockingQueue;
import org.quartz.*;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.utils.ConnectionProvider;
import org.quartz.utils.DBConnectionManager;

/** Sent "COUNT INSTANT", it plans that many jobs, and answers with the moment at which each was entered. */
public class QuartzWorker {
  static final LinkedBlockingQueue<Instant> entered = new LinkedBlockingQueue<>();

  public static class Nothing implements Job {
    public void execute(JobExecutionContext context) {
      entered.add(Instant.now());
    }
  }

  public static void main(String[] arguments) throws Exception {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(arguments[0]);
    pool.setMaximumPoolSize(27);
    try (Connection connection = pool.getConnection()) {
      byte[] tables = Scheduler.class.getResourceAsStream("/org/quartz/impl/jdbcjobstore/tables_postgres.sql").readAllBytes();
      connection.createStatement().execute(new String(tables));
    }
    DBConnectionManager.getInstance().addConnectionProvider("pool", new ConnectionProvider() {
      public Connection getConnection() throws SQLException { return pool.getConnection(); }
      public void shutdown() {}
      public void initialize() {}
    });

    Properties settings = new Properties();
    Map.of(
      "scheduler.instanceId", "AUTO",
      "scheduler.batchTriggerAcquisitionMaxCount", "24",
      "threadPool.threadCount", "24",
      "jobStore.class", "org.quartz.impl.jdbcjobstore.JobStoreTX",
      "jobStore.driverDelegateClass", "org.quartz.impl.jdbcjobstore.PostgreSQLDelegate",
      "jobStore.dataSource", "pool",
      "jobStore.isClustered", "true",
      "jobStore.acquireTriggersWithinLock", "true",
      "jobStore.misfireThreshold", "600000"
    ).forEach((key, value) -> settings.put("org.quartz." + key, value));
    Scheduler scheduler = new StdSchedulerFactory(settings).getScheduler();
    scheduler.start();
    System.out.println("\"ready\"");

    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; ) {
      String[] words = line.split(" ");
      int count = Integer.parseInt(words[0]);
      Date instant = new Date(Long.parseLong(words[1]));
      Map<JobDetail, Set<? extends Trigger>> jobs = new HashMap<>();
      for (int made = 0; made < count; made++) {
        jobs.put(JobBuilder.newJob(Nothing.class).build(), Set.of(TriggerBuilder.newTrigger().startAt(instant).build()));
      }
      scheduler.scheduleJobs(jobs, true);
      if (new Date().after(instant)) throw new IllegalStateException("Planning the jobs took until after their time.");
      List<Double> times = new ArrayList<>();
      while (times.size() < count) {
        Instant at = entered.take();
        times.add(at.getEpochSecond() * 1000.0 + at.getNano() / 1e6);
      }
      System.out.println(times);
    }
  }
}
