v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
d = DISTINCT v;
z = FOREACH (GROUP d ALL) GENERATE COUNT_STAR(d);
DUMP z;
