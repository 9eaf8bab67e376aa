v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
r = FOREACH (GROUP v BY ts / 60000L) GENERATE COUNT(v) AS n;
z = FOREACH (GROUP r ALL) GENERATE COUNT_STAR(r), MAX(r.n);
DUMP z;
