v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
p = FOREACH v GENERATE ToString(ToDate(ts), 'yyyy-MM-dd HH') AS d;
r = FOREACH (GROUP p BY d) GENERATE group, COUNT(p);
DUMP r;
