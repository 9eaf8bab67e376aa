v = LOAD 'visits' USING org.apache.hadoop.zebra.pig.TableLoader();
p = FOREACH v GENERATE SIZE(UPPER(CONCAT(country, '-', SUBSTRING(url, 20, 24)))) AS n;
z = FOREACH (GROUP p ALL) GENERATE COUNT_STAR(p), SUM(p.n);
DUMP z;
