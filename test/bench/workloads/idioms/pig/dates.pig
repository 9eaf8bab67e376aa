v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
p = FOREACH v GENERATE GetHour(ToDate(ts)) AS h;
r = FOREACH (GROUP p BY h) GENERATE group, COUNT(p);
DUMP r;
