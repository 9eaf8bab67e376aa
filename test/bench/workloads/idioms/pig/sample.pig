v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
s = SAMPLE v 0.01;
f = FILTER s BY SIZE(url) + SIZE(query) > 1000;
DUMP f;
