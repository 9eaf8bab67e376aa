v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
p = FOREACH v GENERATE SIZE(REPLACE(LOWER(TRIM(query)), ' ', '')) + INDEXOF(url, '/', 20) AS n;
z = FOREACH (GROUP p ALL) GENERATE COUNT_STAR(p), COUNT(p.n);
DUMP z;
