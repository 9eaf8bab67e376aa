import java.net.InetSocketAddress;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.TUGIBasedProcessor;
import org.apache.hadoop.hive.thrift.TUGIContainingTransport;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** Hive's own handler on a loopback socket. Its stock launcher listens on every interface, without authentication. */
public class LoopbackMetastore {
  public static void main(String[] args) throws Exception {
    HiveConf conf = new HiveConf();
    HiveMetaStore.HMSHandler handler = new HiveMetaStore.HMSHandler("metastore", conf, false);
    TUGIBasedProcessor processor = new TUGIBasedProcessor(HiveMetaStore.newRetryingHMSHandler(handler, conf));
    TServerSocket socket = new TServerSocket(new InetSocketAddress(args[0], Integer.parseInt(args[1])));
    TThreadPoolServer.Args options = new TThreadPoolServer.Args(socket);
    options.processor(processor);
    options.transportFactory(new TUGIContainingTransport.Factory());
    System.out.println("metastore is listening");
    new TThreadPoolServer(options).serve();
  }
}
