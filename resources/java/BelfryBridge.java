import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.util.*;
import java.util.function.Function;
import javax.management.*;
import javax.management.remote.*;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/**
 * Carries out one jms, jmx or ejb job. It runs from source on a JDK 11 or later, with the provider's jars on the
 * classpath, and reads its request from standard input as form-encoded pairs. On failure, the last line on
 * standard error is the cause.
 */
public class BelfryBridge {
  static final Map<String, String> request = new HashMap<>();

  public static void main(String[] unused) {
    try {
      for (String pair : new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("&")) {
        String[] parts = pair.split("=", 2);
        request.put(decode(parts[0]), decode(parts[1]));
      }
      switch (request.get("kind")) {
        case "jms": sendMessage(); break;
        case "jmx": callMBean(); break;
        default: callBean();
      }
    } catch (Throwable thrown) {
      Throwable failure = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
      failure.printStackTrace();
      System.err.println(describe(failure));
      System.exit(1);
    }
    // Providers leave threads running.
    System.exit(0);
  }

  /** JMS is reached by reflection, so that one file serves both javax.jms and jakarta.jms. */
  static void sendMessage() throws Exception {
    InitialContext jndi = jndi();
    Object factory = jndi.lookup(request.get("connectionFactory"));
    String api = jmsPackageOf(factory);
    Object connection = request.containsKey("user")
        ? jms(api + "ConnectionFactory", factory, "createConnection", request.get("user"), request.get("password"))
        : jms(api + "ConnectionFactory", factory, "createConnection");
    try {
      // In a transaction, so that the job is done only once the broker has the message.
      Object session = jms(api + "Connection", connection, "createSession", true, 0);
      String kind = request.containsKey("queue") ? "queue" : "topic";
      String name = request.get(kind);
      Object destination;
      try {
        destination = jndi.lookup(name);
      } catch (NamingException notBound) {
        destination = jms(api + "Session", session, kind.equals("queue") ? "createQueue" : "createTopic", name);
      }
      Object message = jms(api + "Session", session, "createTextMessage", request.get("text"));
      for (Map.Entry<String, String> property : under("property.").entrySet()) {
        jms(api + "Message", message, "setStringProperty", property.getKey(), property.getValue());
      }
      jms(api + "MessageProducer", jms(api + "Session", session, "createProducer", destination), "send", message);
      jms(api + "Session", session, "commit");
      System.out.println("Sent " + jms(api + "Message", message, "getJMSMessageID") + " to " + kind + " " + name);
    } finally {
      try {
        jms(api + "Connection", connection, "close");
      } catch (InvocationTargetException ignored) {
        // Whether the message went is already settled.
      }
    }
  }

  static String jmsPackageOf(Object factory) {
    for (String api : List.of("jakarta.jms.", "javax.jms.")) {
      try {
        if (Class.forName(api + "ConnectionFactory").isInstance(factory)) return api;
      } catch (ClassNotFoundException absent) {
        // The provider uses the other package.
      }
    }
    throw new IllegalArgumentException(request.get("connectionFactory") + " is not a JMS connection factory");
  }

  static Object jms(String type, Object target, String name, Object... arguments) throws Exception {
    for (Method method : Class.forName(type).getMethods()) {
      if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
        return method.invoke(target, arguments);
      }
    }
    throw new NoSuchMethodException(type + "." + name);
  }

  static void callMBean() throws Exception {
    Map<String, Object> environment = new HashMap<>(under("jndi."));
    if (request.containsKey("user")) {
      String[] login = {request.get("user"), request.getOrDefault("password", "")};
      environment.put(JMXConnector.CREDENTIALS, login);
    }
    // Not closed: an operation may stop the server, and exiting closes it anyway.
    MBeanServerConnection server =
        JMXConnectorFactory.connect(new JMXServiceURL(request.get("url")), environment).getMBeanServerConnection();
    ObjectName mbean = new ObjectName(request.get("mbean"));
    if (request.containsKey("attribute")) {
      Object value = server.getAttribute(mbean, request.get("attribute"));
      show(value);
      if (value instanceof Number) System.out.println("::belfry metric " + request.get("attribute") + "=" + value);
      return;
    }
    String name = request.get("operation");
    Set<List<String>> overloads = new HashSet<>();
    for (MBeanOperationInfo operation : server.getMBeanInfo(mbean).getOperations()) {
      List<String> types = new ArrayList<>();
      for (MBeanParameterInfo parameter : operation.getSignature()) types.add(parameter.getType());
      if (operation.getName().equals(name)) overloads.add(types);
    }
    List<String> types = choose(name, overloads);
    show(server.invoke(mbean, name, argumentsAs(types), types.toArray(new String[0])));
  }

  static void callBean() throws Exception {
    Object bean = jndi().lookup(request.get("name"));
    String name = request.get("method");
    // An EJB 2 name is bound to the bean's home, which creates it.
    if (methodsOf(bean, name).isEmpty() && methodsOf(bean, "create").containsKey(List.of())) {
      bean = methodsOf(bean, "create").get(List.of()).invoke(bean);
    }
    Map<List<String>, Method> overloads = methodsOf(bean, name);
    List<String> types = choose(name, overloads.keySet());
    show(overloads.get(types).invoke(bean, argumentsAs(types)));
  }

  static Map<List<String>, Method> methodsOf(Object bean, String name) {
    Map<List<String>, Method> found = new HashMap<>();
    for (Class<?> type = bean.getClass(); type != null; type = type.getSuperclass()) {
      for (Class<?> contract : type.getInterfaces()) {
        for (Method method : contract.getMethods()) {
          List<String> types = new ArrayList<>();
          for (Class<?> parameter : method.getParameterTypes()) types.add(parameter.getName());
          if (method.getName().equals(name)) found.put(types, method);
        }
      }
    }
    return found;
  }

  /** The one overload that the arguments fit. It never guesses between two. */
  static List<String> choose(String name, Set<List<String>> overloads) {
    if (overloads.isEmpty()) throw new IllegalArgumentException("There is no method or operation " + name);
    List<List<String>> fitting = new ArrayList<>();
    for (List<String> types : overloads) {
      try {
        if (types.size() == under("argument.").size() && argumentsAs(types) != null) fitting.add(types);
      } catch (RuntimeException doesNotFit) {
        // Another overload may.
      }
    }
    if (fitting.size() == 1) return fitting.get(0);
    String fault = fitting.isEmpty() ? "fit no form" : "fit more than one form";
    throw new IllegalArgumentException("The arguments " + fault + " of " + name + ", which takes " + overloads);
  }

  static Object[] argumentsAs(List<String> types) {
    Object[] arguments = new Object[types.size()];
    for (int index = 0; index < arguments.length; index++) {
      arguments[index] = readerOf(types.get(index)).apply(request.get("argument." + index));
    }
    return arguments;
  }

  static Function<String, Object> readerOf(String type) {
    switch (type.substring(type.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
      case "string": case "object": return text -> text;
      case "int": case "integer": return Integer::valueOf;
      case "long": return Long::valueOf;
      case "short": return Short::valueOf;
      case "double": return Double::valueOf;
      case "float": return Float::valueOf;
      case "bigdecimal": return BigDecimal::new;
      case "localdate": return LocalDate::parse;
      case "instant": return Instant::parse;
      case "boolean": return text -> Optional.ofNullable(Map.of("true", true, "false", false).get(text)).orElseThrow();
      default: throw new IllegalArgumentException("Text cannot be passed as " + type);
    }
  }

  static InitialContext jndi() throws NamingException {
    return new InitialContext(new Hashtable<>(under("jndi.")));
  }

  static Map<String, String> under(String prefix) {
    Map<String, String> found = new HashMap<>();
    request.forEach((key, value) -> {
      if (key.startsWith(prefix)) found.put(key.substring(prefix.length()), value);
    });
    return found;
  }

  static void show(Object result) {
    if (result == null) return;
    String listed = Arrays.deepToString(new Object[] {result});
    System.out.println(listed.substring(1, listed.length() - 1));
  }

  static String describe(Throwable failure) {
    String text = failure.toString();
    Throwable root = failure;
    for (int depth = 0; root.getCause() != null && depth < 20; depth++) root = root.getCause();
    return (text.contains(root.toString()) ? text : text + ", caused by " + root).replaceAll("\\s+", " ");
  }

  static String decode(String text) {
    return URLDecoder.decode(text, StandardCharsets.UTF_8);
  }
}
