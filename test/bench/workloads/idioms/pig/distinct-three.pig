v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
d = DISTINCT (FOREACH v GENERATE country, device, size);
z = FOREACH (GROUP d ALL) GENERATE COUNT_STAR(d);
DUMP z;
