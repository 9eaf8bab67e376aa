v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
r = FOREACH (GROUP v BY country) { e = FILTER v BY status >= 400; GENERATE group, COUNT(e), COUNT(v); };
DUMP r;
