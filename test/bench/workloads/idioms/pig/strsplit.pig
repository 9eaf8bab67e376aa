v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
p = FOREACH v GENERATE STRSPLIT(url, '/').$3 AS s;
r = FOREACH (GROUP p BY s) GENERATE COUNT(p) AS n;
z = FOREACH (GROUP r ALL) GENERATE COUNT_STAR(r), MAX(r.n);
DUMP z;
