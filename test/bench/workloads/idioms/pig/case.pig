v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
p = FOREACH v GENERATE (CASE WHEN size < 1000 THEN 'small' WHEN size < 100000 THEN 'mid' ELSE 'big' END) AS k, revenue * 1.2 AS r;
r = FOREACH (GROUP p BY k) GENERATE group, SUM(p.r);
DUMP r;
