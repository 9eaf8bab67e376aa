v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
SPLIT v INTO a IF status == 200, b OTHERWISE;
x = FOREACH a GENERATE device, size;
y = FOREACH b GENERATE device, -size AS size;
w = UNION x, y;
r = FOREACH (GROUP w BY device) GENERATE group, SUM(w.size);
DUMP r;
