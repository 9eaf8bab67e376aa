v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
z = FOREACH (GROUP v ALL) GENERATE COUNT_STAR(v);
DUMP z;
