v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
p = FOREACH v GENERATE ROUND(SQRT(size) * LOG(size + 1) + ABS(revenue - 5.0)) AS x;
z = FOREACH (GROUP p ALL) GENERATE COUNT_STAR(p), SUM(p.x);
DUMP z;
