v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
w = LOAD 'visits_sorted' USING org.apache.hadoop.zebra.pig.TableLoader();
j = JOIN v BY ts, w BY ts;
z = FOREACH (GROUP j ALL) GENERATE COUNT_STAR(j), SUM(j.w::size);
DUMP z;
