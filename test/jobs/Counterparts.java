import java.net.InetAddress;
import java.net.ServerSocket;
import java.lang.management.ManagementFactory;
import java.rmi.Remote;
import java.rmi.RemoteException;
import java.rmi.registry.LocateRegistry;
import java.rmi.registry.Registry;
import java.rmi.server.RMIServerSocketFactory;
import java.rmi.server.UnicastRemoteObject;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Map;
import javax.jms.*;
import javax.management.remote.*;
import javax.management.remote.rmi.RMIConnectorServer;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerService;

/** An ActiveMQ broker that prints what it receives, this JVM's MBeans behind a password, and a remote object. */
public class Counterparts {
  public interface Ledger extends Remote {
    String close(LocalDate day, int book) throws RemoteException;
  }

  static final Ledger LEDGER = (day, book) -> {
    if (book == 0) throw new java.lang.IllegalStateException("The book is locked");
    return "closed " + day.getDayOfWeek() + " " + (book + 1);
  };
  public static class Thrower {
    static void descend(int depth) {
      if (depth > 0) descend(depth - 1);
      throw new java.lang.IllegalStateException("The book is locked", new java.io.IOException("Disk full"));
    }

    public static void main(String[] arguments) {
      descend(300);
    }
  }

  static final RMIServerSocketFactory LOOPBACK = port -> new ServerSocket(port, 0, InetAddress.getLoopbackAddress());

  public static void main(String[] ports) throws Exception {
    System.setProperty("java.rmi.server.hostname", "127.0.0.1");
    Registry registry = LocateRegistry.createRegistry(Integer.parseInt(ports[0]), null, LOOPBACK);
    registry.bind("Ledger", UnicastRemoteObject.exportObject(LEDGER, 0, null, LOOPBACK));

    JMXAuthenticator login = given -> {
      if (!Arrays.equals((String[]) given, new String[] {"ops", "jmx-pw"})) throw new SecurityException("Wrong password");
      return new javax.security.auth.Subject();
    };
    JMXConnectorServerFactory.newJMXConnectorServer(
        new JMXServiceURL("service:jmx:rmi://127.0.0.1/jndi/rmi://127.0.0.1:" + ports[0] + "/jmxrmi"),
        Map.of(JMXConnectorServer.AUTHENTICATOR, login, RMIConnectorServer.RMI_SERVER_SOCKET_FACTORY_ATTRIBUTE, LOOPBACK),
        ManagementFactory.getPlatformMBeanServer()).start();

    BrokerService broker = new BrokerService();
    broker.setPersistent(false);
    broker.setUseJmx(false);
    broker.addConnector("tcp://127.0.0.1:" + ports[1]);
    broker.start();
    Connection connection = new ActiveMQConnectionFactory("vm://localhost").createConnection();
    Session session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
    for (Destination destination : new Destination[] {session.createQueue("orders"), session.createTopic("news")}) {
      session.createConsumer(destination).setMessageListener(Counterparts::print);
    }
    connection.start();
    System.out.println("ready");
  }

  static void print(Message message) {
    try {
      String line = message.getJMSDestination() + " " + ((TextMessage) message).getText() + " " + message.getStringProperty("day");
      System.out.writeBytes((line + "\n").getBytes(java.nio.charset.StandardCharsets.UTF_8));
    } catch (JMSException failure) {
      failure.printStackTrace();
    }
  }

  public static class Echo {
    public static void main(String[] arguments) {
      System.out.println(String.join("|", arguments) + " " + System.getProperty("mode") + " " + System.getenv("BELFRY_TASK"));
      System.exit(arguments.length == 0 ? 4 : 0);
    }
  }
}
