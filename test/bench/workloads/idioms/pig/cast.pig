v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
p = FOREACH v GENERATE (long)CONCAT((chararray)status, (chararray)size) AS x;
z = FOREACH (GROUP p ALL) GENERATE COUNT_STAR(p), SUM(p.x);
DUMP z;
